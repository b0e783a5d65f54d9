import fs from "node:fs";
import path from "node:path";
import { quote } from "../../core/shell.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { NAME_SEPARATOR, withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { type JUnitCase, readJUnit } from "./formats/junit.ts";
import { NOT_OUR_PROJECT } from "./projects.ts";
import type { DetectedSuite, InstalledTools, ReportedTest, Runner } from "./runner.ts";
import { SourceFiles } from "./source-files.ts";
import { isPlainUnittest } from "./unittest.ts";

const PROJECT_FILES = ["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const OWN_CONFIGURATION = /^\[(tool[.:])?pytest[\].]/m;

/** Projects that configure pytest, and the nearest project around each test file. */
async function detect(tree: Tree): Promise<DetectedSuite[]> {
  const paths = [...(await tree.paths())];
  const manifests = paths.filter((file) => PROJECT_FILES.includes(path.posix.basename(file)));
  const projects = new Set(manifests.map((file) => path.posix.dirname(file)));
  const dirs = new Set<string>();
  for (const [file, text] of await tree.readAll(manifests)) {
    if (OWN_CONFIGURATION.test(text)) dirs.add(path.posix.dirname(file));
  }
  for (const file of paths.filter((candidate) => TEST_FILE.test(candidate))) {
    let dir = path.posix.dirname(file);
    while (dir !== "." && !projects.has(dir)) dir = path.posix.dirname(dir);
    dirs.add(dir);
  }
  const tests = paths.filter((file) => TEST_FILE.test(file) && !NOT_OUR_PROJECT.test(file));
  return [...dirs].map((dir) => ({
    dir,
    script: "pytest",
    adapt: (workspace) => unittestIn(workspace, dir, tests) ?? commandIn(workspace, dir),
  }));
}

/** Where pytest is not installed, tests that are all written for unittest do without it. */
function unittestIn(workspace: InstalledTools, dir: string, tests: readonly string[]): string | undefined {
  const python = workspace.which("python3", dir);
  const program = workspace.which("pytest", dir);
  if (!python || (program && (isBeside(program, python) || !isVirtual(python)))) return undefined;
  const sources = new SourceFiles();
  const textOf = (file: string): string => sources.read(path.join(workspace.root, file)) ?? "";
  const files = tests.filter((file) => isWithin(dir, file) && /\bdef test|\bpytest\b/.test(textOf(file)));
  if (files.length === 0 || !files.map(textOf).every(isPlainUnittest)) return undefined;
  // Discovery would pass over a folder that has no __init__.py.
  return [python, "-m", "unittest", ...files.map((file) => path.posix.relative(dir, file))]
    .map(quote)
    .join(" ");
}

const isBeside = (program: string, other: string): boolean => path.dirname(program) === path.dirname(other);
const isVirtual = (python: string): boolean => fs.existsSync(path.join(python, "../../pyvenv.cfg"));

/**
 * `python -m pytest` can import from the current folder, as many projects expect. It also keeps a pytest
 * from elsewhere on PATH, which lacks the project's packages, from standing in for a virtual environment's.
 */
function commandIn(workspace: InstalledTools, dir: string): string {
  const python = workspace.which("python3", dir);
  if (!python) return "pytest";
  const program = workspace.which("pytest", dir);
  if (!program || isBeside(program, python) || isVirtual(python)) return `${quote(python)} -m pytest`;
  // Installed as a tool, as pipx does it, pytest has an interpreter of its own beside it.
  const own = path.join(fs.realpathSync(program), "../python3");
  return fs.existsSync(own) ? `${quote(own)} -m pytest` : "pytest";
}

function toResult({ file, line, classname, name, status, message, ms }: JUnitCase): ReportedTest {
  // A file that could not be collected has no class name, and is named after its module.
  if (!classname) return { file, name: "", status, message };
  const module = file?.replace(/\.py$/, "").replaceAll("/", ".") ?? "";
  const group = classname.startsWith(module) ? classname.slice(module.length + 1) : classname;
  const fullName = group ? group + NAME_SEPARATOR + name : name;
  return { file, line: line === undefined ? undefined : line + 1, name: fullName, status, message, ms };
}

/** `-k` takes identifiers, so every case of a parametrised test runs. */
function keywords(names: readonly string[]): string {
  return names.map((name) => name.replace(/\[.*/s, "").split(NAME_SEPARATOR).at(-1)).join(" or ");
}

export const pytest: Runner = {
  name: "pytest",
  tests: (file) => /\.pyi?$/.test(file),
  install: "python3 -m pip install pytest",
  detect,
  matches: (program) => program === "pytest" || program === "py.test",

  arguments: (args, { report, files, names, bail }) => [
    ...withoutTargets(withoutFlags(args, ["-f", "--looponfail"]), files, ["-q", "-v", "-x", "-s"]),
    // Only the xunit1 family gives each test's file and line.
    ...words(`--junitxml=${report}`, "-o", "junit_family=xunit1"),
    // The report would spell out a project's forced colours as text, "#x1B[91m".
    ...words("--color=no"),
    ...words("--continue-on-collection-errors", `--maxfail=${bail ? 1 : 0}`),
    ...words(...(names ? ["-k", keywords(names)] : []), ...(files ?? [])),
  ],

  noTestsCode: 5,
  read: async (report, output) => ({
    tests: (await readJUnit(report)).map(toResult),
    crashed: /^(INTERNALERROR>|!+ (_pytest\.outcomes\.Exit|KeyboardInterrupt))/m.test(output),
  }),
};
