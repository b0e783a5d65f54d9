import fs from "node:fs";
import path from "node:path";
import { quote } from "../../core/shell.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { type BuildFlags, pytestFlags } from "../../projects/build-flags.ts";
import { readCiCommands } from "../../projects/ci-commands.ts";
import { NAME_SEPARATOR, withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { type JUnitCase, readJUnit } from "./formats/junit.ts";
import { findPythonProjects, PYTEST_FILE, pathsIn } from "./python-projects.ts";
import type { DetectedSuite, InstalledTools, ReportedTest, Runner, RunnerRequest } from "./runner.ts";
import { SourceFiles } from "./source-files.ts";
import { END_IF_STUCK, isPlainUnittest, unittestCommand } from "./unittest.ts";

/** The suites of the projects that configure pytest, or have files that it collects. */
async function detect(tree: Tree): Promise<DetectedSuite[]> {
  const projects = (await findPythonProjects(tree)).filter(({ usesPytest }) => usesPytest);
  const commands = projects.length > 0 ? await readCiCommands(tree) : [];
  const paths = [...(await tree.paths())];
  return projects.map(({ dir, pytestFiles, settings }) => {
    const holds = (target: string, file: string): boolean => isWithin(path.posix.join(dir, target), file);
    const calls = pytestFlags(commands, dir, (target) => paths.some((file) => holds(target, file)));
    const filesIn = (args: readonly string[]): string[] =>
      targetsIn(args).flatMap((target) => (target.endsWith(".py") ? path.posix.join(dir, target) : []));
    const withArguments = (args: readonly string[]): Pick<DetectedSuite, "script" | "adapt"> => ({
      script: ["pytest", ...args.map(quote)].join(" "),
      adapt: (workspace) =>
        unittestIn(workspace, dir, [...new Set([...pytestFiles, ...filesIn(args)])]) ??
        [commandIn(workspace, dir), ...args.map(quote)].join(" "),
    });
    const roots = pathsIn(settings, "testpaths");
    const collectsMore = ({ args }: BuildFlags): boolean =>
      args.some((arg) => arg.startsWith("--doctest")) ||
      targetsIn(args).some(
        (target) =>
          (target.endsWith(".py") && !PYTEST_FILE.test(target)) ||
          (roots && !roots.some((root) => isWithin(path.posix.join(root, ".").replace(/\/$/, ""), target))),
      );
    // Where CI has one call, and that takes in every test file, it is the project's own command.
    const [only, other] = calls;
    const targets = targetsIn(only?.args ?? []);
    const isTaken = (file: string): boolean => targets.some((target) => holds(target, file));
    const takesAll =
      pytestFiles.every((file) => isTaken(file) || isAside(path.posix.relative(dir, file))) &&
      (pytestFiles.length === 0 || pytestFiles.some(isTaken));
    if (only && !other && (takesAll || targets.length === 0)) return { dir, ...withArguments(only.args) };
    const variants = calls
      .filter(collectsMore)
      .map(({ args, needsServices }) => ({ ...withArguments(args), needsServices }));
    return { dir, ...withArguments([]), variants };
  });
}

/** Files in such folders often need packages that only their authors have, so where CI leaves them out, so do we. */
const isAside = (file: string): boolean =>
  /^(extras?|contrib|scripts|tools|examples?|samples?|demos?|docs?|perf|bench(marks?)?)\//.test(file);

const targetsIn = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith("-"));

/** Where pytest is not installed, tests that are all written for unittest do without it. */
function unittestIn(workspace: InstalledTools, dir: string, tests: readonly string[]): string | undefined {
  const python = workspace.which("python3", dir);
  const program = workspace.which("pytest", dir);
  if (!python || (program && (isBeside(program, python) || !isVirtual(python)))) return undefined;
  const sources = new SourceFiles();
  const textOf = (file: string): string => sources.read(path.join(workspace.root, file)) ?? "";
  const files = tests.filter((file) => /\bdef test|\bpytest\b/.test(textOf(file)));
  if (files.length === 0 || !files.map(textOf).every(isPlainUnittest)) return undefined;
  return unittestCommand(python, dir, files);
}

const isBeside = (program: string, other: string): boolean => path.dirname(program) === path.dirname(other);
const isVirtual = (python: string): boolean => fs.existsSync(path.join(python, "../../pyvenv.cfg"));

/**
 * `python -m pytest` can import from the current folder, as many projects expect. It also keeps a pytest
 * from elsewhere on PATH, which lacks the project's packages, from standing in for a virtual environment's.
 */
function commandIn(workspace: InstalledTools, dir: string): string {
  const python = pytestInterpreterIn(workspace, dir);
  return python ? `${quote(python)} -m pytest` : "pytest";
}

export function pytestInterpreterIn(workspace: InstalledTools, dir: string): string | undefined {
  const python = workspace.which("python3", dir);
  if (!python) return undefined;
  const program = workspace.which("pytest", dir);
  if (!program || isBeside(program, python) || isVirtual(python)) return python;
  // Installed as a tool, as pipx does it, pytest has an interpreter of its own beside it.
  const own = path.join(fs.realpathSync(program), "../python3");
  return fs.existsSync(own) ? own : undefined;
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

/** Rewriting assertions takes several times as long as compiling, so the workspace's hook keeps that code too. */
const KEEP_REWRITTEN = `
__tracebackhide__ = True
from _pytest import __version__ as version
from _pytest.assertion import rewrite
compiled = getattr(sys.modules.get("_proofmark_redirect"), "compiled", None)
rewrite_now = getattr(rewrite, "_rewrite_test", None)

def rewrite_once(fn, config):
    manner = (version, config.getini("enable_assertion_pass_hook"))
    return os.stat(fn), compiled(str(fn), fn.read_bytes(), manner, lambda: rewrite_now(fn, config)[1])

if compiled and rewrite_now and version.split(".")[0] in ("7", "8", "9"):
    rewrite._rewrite_test = rewrite_once
`;

/** Measuring coverage slows every test, and decides nothing unless it has a threshold. */
const SKIP_COVERAGE = `
import pytest

def sets_threshold(name):
    try:
        with open(name, "rb") as file:
            return b"fail_under" in file.read()
    except OSError:
        return False

@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    options = early_config.known_args_namespace
    if getattr(options, "cov_source", None) and not options.cov_fail_under:
        usual = [".coveragerc", ".coveragerc.toml", "setup.cfg", "tox.ini", "pyproject.toml"]
        if not any(map(sets_threshold, [options.cov_config, os.environ.get("COVERAGE_RCFILE", ""), *usual])):
            # Under --no-cov, pytest-cov fails every test that is marked no_cover.
            options.cov_source = []
    yield
`;

/** Hides our arguments from the tests. The workers of pytest-xdist load it too, and have none of them. */
const plugIn = ({ report, ownArguments, isWholeScript }: RunnerRequest): string => `
import os, sys
${END_IF_STUCK}
${KEEP_REWRITTEN}
${isWholeScript ? SKIP_COVERAGE : ""}
is_main = any(${JSON.stringify(report)} in argument for argument in sys.argv)
if is_main:
    with open(${JSON.stringify(ownArguments())}, "rb") as file:
        sys.argv[1:] = [os.fsdecode(argument) for argument in file.read().split(b"\\0")[:-1]]
sessions = []

def pytest_sessionfinish(session):
    sessions.append(session)

def pytest_unconfigure():
    if is_main and sessions:
        end_if_stuck(int(sessions[0].exitstatus))
`;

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

  prelude(request) {
    const { dir, name } = path.parse(request.provide("proofmark_plugin.py", plugIn(request)));
    // With -I or -E, Python would not find the plug-in.
    return `case " $* " in *" -"[IE]" "*) ;; *)
  export PYTHONPATH="\${PYTHONPATH:+$PYTHONPATH:}"${quote(dir)}
  set -- "$@" -p ${quote(name)}
esac`;
  },

  noTestsCode: 5,
  read: async (report, output) => ({
    tests: (await readJUnit(report)).map(toResult),
    crashed: /^(INTERNALERROR>|!+ (_pytest\.outcomes\.Exit|KeyboardInterrupt))/m.test(output),
  }),
};
