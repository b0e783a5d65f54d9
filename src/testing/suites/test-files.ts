import { posix } from "node:path";
import picomatch from "picomatch";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import type { TestExecutor } from "../executor.ts";
import { PYTEST_FILE, pathsIn } from "../runners/python-projects.ts";
import { hasRun } from "../runners/runner.ts";
import { runnerCallIn } from "./calls.ts";
import { commandsOf, suiteOfTask, tasksOf } from "./commands.ts";
import type { Suite } from "./suite.ts";

type TestFilesContext = Parameters<typeof loadImportGraph>[1] & { head: Tree; tests: TestExecutor };

interface CollectorInput {
  /** The words that choose files. */
  targets: ShellWord[];
  args: string[];
  /** Every file below the suite's folder, from that folder. */
  files: string[];
  /** The text of those of them whose paths match. */
  read(pattern: RegExp): Promise<string>;
}

const SWITCH = /^(--(test|recursive|exit|check-leaks|run|watch|ci|coverage)|-(q|v|x|s|race|short|cover))$/;
const SUBCOMMANDS: Record<string, string> = { vitest: "run", "go-test": "test" };
const NODE_DEFAULTS = /(^|\/)(test\/.*|test(-[^/]*)?|[^/]*[._-]test)\.[cm]?[jt]s$/;
/** A snapshot is named after the one test file that reads it. */
const SNAPSHOT = /__snapshots__\/([^/]+)\.snap$/;
const SCRIPT = /\.[cm]?js$/;

/** Which files each runner takes. Undefined where settings that are not read here have a say. */
const COLLECTORS: Record<string, (call: CollectorInput) => Promise<string[] | undefined>> = {
  vitest: byOwnSettings,
  jest: byOwnSettings,
  tape: async ({ targets, files }) => expand(targets, files),
  async "node:test"({ targets, files }) {
    if (targets.length > 0) return expand(targets, files);
    // Whether TypeScript is collected depends on Node's version.
    const found = files.filter((file) => NODE_DEFAULTS.test(file));
    return found.every((file) => SCRIPT.test(file)) ? found : undefined;
  },
  async mocha({ targets, args, files, read }) {
    const settings = await read(/^(\.mocharc\.\w+|test\/mocha\.opts|package\.json)$/);
    if (/\b(spec|ignore|exclude|recursive|extension)["']?\s*:|^--/m.test(settings)) return undefined;
    if (args.some((arg) => /^--(ignore|exclude|config|opts|spec|ext)/.test(arg))) return undefined;
    if (targets.length > 0) return expand(targets, files);
    return matching(files, `test/${args.includes("--recursive") ? "**/" : ""}*.{js,cjs,mjs}`);
  },
  async pytest({ targets, args, files, read }) {
    const settings = await read(
      /^(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$|conftest\.py$/,
    );
    const widens =
      /python_files|doctest|norecursedirs|--ignore(-glob)?(?![\w-])|--pyargs|collect_(ignore|file)|ignore_collect/;
    if (widens.test(`${settings} ${args.join(" ")}`) || args.includes("-c")) return undefined;
    const listed = pathsIn(settings, "testpaths");
    const roots = targets.length > 0 ? targets.map(({ value }) => value) : (listed ?? ["."]);
    if (roots.some((root) => /[*:]|\.py$/.test(root))) return undefined;
    return files.filter(
      (file) => PYTEST_FILE.test(file) && roots.some((root) => isWithin(plainPath(root), file)),
    );
  },
  async "go-test"({ targets, files }) {
    if (targets.map(({ value }) => value).join() !== "./...") return undefined;
    const others = files.filter((file) => file.endsWith("/go.mod")).map(posix.dirname);
    return files.filter(
      (file) =>
        file.endsWith("_test.go") &&
        !/(^|\/)([._]|testdata\/|vendor\/)/.test(file) &&
        !others.some((dir) => isWithin(dir, file)),
    );
  },
};

/**
 * The files that a suite's script hands to its runner, if that can be told. A runner that is given files runs
 * them whether or not the script would, so only these may be chosen.
 */
export async function listTestFiles(suite: Suite, tree: Tree): Promise<string[] | undefined> {
  const commands = commandsOf(suite);
  const [call, ...others] = commands.flatMap((words) => {
    const found = runnerCallIn(words);
    return found ? { name: found.runner.name, args: words.slice(found.at + 1) } : [];
  });
  const members = tasksOf(suite).map((task) => suiteOfTask(suite, task));
  const tested = members.filter((member) => commandsOf(member).some(runnerCallIn));
  if (tested.length > 0) {
    const lists = await Promise.all(tested.map((member) => listTestFiles(member, tree)));
    const isApart = tested.every((one) =>
      tested.every((other) => one === other || !isWithin(one.dir, other.dir)),
    );
    return !call && isApart && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }
  if (!call || others.length > 0 || commands.some(([program]) => program?.value === "cd")) return undefined;

  const args = call.args.slice(call.args[0]?.value === SUBCOMMANDS[call.name] ? 1 : 0);
  const paths = [...(await tree.paths())].filter((path) => isWithin(suite.dir, path));
  const files = paths.map((path) => (suite.dir === "." ? path : path.slice(suite.dir.length + 1)));
  const plain = args.filter(({ value }) => !value.startsWith("-"));
  const values = plain.filter((word) => mayTakeValue(args[args.indexOf(word) - 1]));
  const isAmbiguous = values.some(
    ({ value }) => value.includes("*") || files.some((file) => namesTests(value, file)),
  );
  if (isAmbiguous || args.some(({ text }) => /[$`]/.test(text))) return undefined;

  const found = await COLLECTORS[call.name]?.({
    targets: plain.filter((word) => !values.includes(word)),
    args: args.map(({ value }) => value),
    files,
    async read(pattern) {
      const texts = await tree.readAll(paths.filter((_, index) => pattern.test(files[index] ?? "")));
      return [...texts.values()].join("\n");
    },
  });
  return found?.map((file) => posix.join(suite.dir, file));
}

/**
 * The test files that are or import these files. Undefined for the whole suite: any test may read a fixture.
 */
export async function testFilesUsing(
  files: readonly string[],
  suite: Suite,
  tree: Tree,
  context: TestFilesContext,
): Promise<string[] | undefined> {
  const collected = await listTestFiles(suite, tree);
  if (!collected) return (await runAlone(files, suite, tree, context)) ? [...files] : undefined;
  const graph = await loadImportGraph(tree, context);
  const used = files.map((file) => file.replace(SNAPSHOT, "$1"));
  const isKnown = (file: string): boolean => collected.includes(file) || graph.importersOf(file).length > 0;
  if (!used.every(isKnown)) return undefined;
  const users = graph.dependentsOf(used);
  return collected.filter((file) => users.has(file));
}

/** Whatever pytest's settings say, the head's run shows what it collects. What nothing imports serves no other test. */
async function runAlone(
  files: readonly string[],
  suite: Suite,
  tree: Tree,
  context: TestFilesContext,
): Promise<boolean> {
  const run = await context.tests.recall({ tree: context.head.id, suite });
  if (files.length === 0 || run?.runners.join() !== "pytest") return false;
  const collected = new Set(run.tests.filter(hasRun).map(({ file }) => file));
  const [graph, paths] = await Promise.all([loadImportGraph(tree, context), tree.paths()]);
  return files.every(
    (file) =>
      collected.has(file) &&
      paths.has(file) &&
      (PYTEST_FILE.test(file) || roleOf(file) === "docs") &&
      graph.importersOf(file).length === 0,
  );
}

const plainPath = (path: string): string => posix.join(path, ".").replace(/\/$/, "");

const mayTakeValue = (word: ShellWord | undefined): boolean =>
  word !== undefined && /^-[^=]*$/.test(word.value) && !SWITCH.test(word.value);

const namesTests = (word: string, file: string): boolean =>
  isWithin(plainPath(word), file) && roleOf(file) === "test";

/** Vitest and Jest hold the files that they are given against their own settings. */
async function byOwnSettings({ targets, files }: CollectorInput): Promise<string[] | undefined> {
  if (targets.length > 0) return undefined;
  const tests = files.filter((file) => /\.[cm]?[jt]sx?$/.test(file) && roleOf(file) === "test");
  const named = tests.filter((file) => /[./](test|spec)(-d)?\.\w+$|(^|\/)__tests__\//.test(file));
  return named.length > 0 ? named : undefined;
}

/** Undefined if a target is a folder, or matches nothing. */
function expand(targets: readonly ShellWord[], files: readonly string[]): string[] | undefined {
  const matches = targets.map(({ text, value }) => {
    // To the shell, an unquoted `**` is one folder. Only a pattern that it cannot match reaches the runner.
    const byShell = text === value ? matching(files, plainPath(value).replaceAll("**", "*")) : [];
    return byShell.length > 0 ? byShell : matching(files, plainPath(value));
  });
  return matches.every((found) => found.length > 0) ? [...new Set(matches.flat())] : undefined;
}

function matching(files: readonly string[], glob: string): string[] {
  const matches = picomatch(glob);
  return files.filter((file) => matches(file));
}
