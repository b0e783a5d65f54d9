import { posix } from "node:path";
import { anyOf } from "../../core/patterns.ts";
import { effectsOf } from "../../languages/effects.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { findReaders } from "../../languages/readers.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { jsonKey } from "../../projects/sections.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import { commandsOf, suiteOfTask, tasksOf } from "../../testing/suites/commands.ts";
import { isAffectedBy, type Suite } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { mayBeRead } from "./scope.ts";

export interface SelectedTests {
  files: string[];
  /** How many test files the suite has. */
  outOf: number;
}

/** Beyond this, little time is saved, and later gates can reuse a whole run. */
const LARGEST_SHARE = 0.6;
/** They must fit on a command line. */
const MOST_FILES = 500;
/** The files that can tell a runner what to load. */
const SETTINGS = anyOf(
  /^(package\.json|node\.config\.json|\.npmrc|jest-preset\..*|\.(mocha|nyc|c8|coverage)rc.*|mocha\.opts)$/,
  /^(jest|vitest|vite|ava)[.\w-]*\.(config|conf|workspace|projects|preset)\b.*$/,
  /^(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.(cfg|py)|conftest\.py)$/,
);
/** Some of the tests can meet a threshold of coverage that all of them miss, and the other way round. */
const HAS_THRESHOLD =
  /coverageThreshold|\bthresholds\b|check-coverage|--100\b|cov-fail-under|test-coverage-(lines|branches|functions)/;
const DECLARES_TESTS = /^\s*(describe|it|test|suite)(\.\w+)*\(\s*["'`]|import\.meta\.vitest/m;

/** The test files that a change can affect. Undefined, for all of them, whenever that is not sure. */
export async function selectTests(
  suite: Suite,
  { change, context }: GateInput,
): Promise<SelectedTests | undefined> {
  const touched = change.files.filter(
    (file) => effectsOf(file).includes("code") && isAffectedBy(suite, file.path),
  );
  const isPlainEdit = touched.every(
    ({ path, status, after }) =>
      ["added", "modified"].includes(status) &&
      suite.tests(path) &&
      ["source", "test"].includes(roleOf(path, after?.text)),
  );
  const collected = isPlainEdit ? await listTestFiles(suite, context.head) : undefined;
  if (!collected || collected.length < 2) return undefined;

  const graph = await loadImportGraph(context.head, context);
  const paths = touched.map(({ path }) => path);
  if (![...paths, ...collected].every((path) => graph.has(path))) return undefined;
  const affected = graph.possibleDependentsOf(paths);
  const files = collected.filter((file) => affected.has(file));
  if (files.length === 0 || files.length > Math.min(MOST_FILES, LARGEST_SHARE * collected.length))
    return undefined;

  const chosen = new Set(files);
  const unchosen = [...affected].filter((file) => !chosen.has(file));
  const others = unchosen.filter((file) => isWithin(suite.dir, file));
  const known = graph.dependentsOf(paths);
  if (others.some((file) => isSetup(file, graph) || (known.has(file) && roleOf(file) === "config"))) {
    return undefined;
  }
  const settings = await readSettings(suite, context.head, graph);
  if (HAS_THRESHOLD.test(settings) || unchosen.some((file) => isNamedIn(settings, file))) return undefined;
  // The runner's settings may collect files that are not named as tests.
  const texts = await context.head.readAll(others.filter((file) => !isNamedAsTest(file)));
  if ([...texts.values()].some((text) => DECLARES_TESTS.test(text))) return undefined;
  const readers = await findReaders(change.files.filter(mayBeRead), context.head);
  if ([...readers].flat(2).some((file) => isAffectedBy(suite, file))) return undefined;
  return { files, outOf: collected.length };
}

function isNamedAsTest(file: string): boolean {
  return /[./](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$|_test\.(py|go)$/.test(file);
}

/** The suite's commands and variables, and the settings in, below and above its folder with what they import. */
async function readSettings(suite: Suite, tree: Tree, graph: ImportGraph): Promise<string> {
  const suites = [suite, ...tasksOf(suite).map((task) => suiteOfTask(suite, task))];
  const words = suites.flatMap(commandsOf).flatMap((command) => command.map(({ value }) => value));
  // Variables such as NODE_OPTIONS are no words of a command.
  const variables = suites.flatMap(({ script, scripts }) =>
    [script, ...Object.values(scripts)].flatMap(
      (text) => text.match(/\b(NODE_OPTIONS|PYTEST_\w+)=("[^"]*"|'[^']*'|\S+)/g) ?? [],
    ),
  );
  const named = new Set(words.map((word) => posix.basename(word.replace(/.*=/, ""))));
  const files = [...(await tree.paths())].filter((file) => {
    const isNear = isWithin(suite.dir, file) || isWithin(posix.dirname(file), suite.dir);
    return (
      isNear &&
      (SETTINGS.test(posix.basename(file)) || (named.has(posix.basename(file)) && !isNamedAsTest(file)))
    );
  });
  const imported = files.filter((file) => !file.endsWith(".py")).flatMap((file) => graph.importsOf(file));
  const texts = [...(await tree.readAll([...files, ...imported]))].map(([file, text]) =>
    loadingPartOf(file, text),
  );
  return [...words, ...variables, ...Object.values(suite.env), ...texts].join("\n");
}

/** Manifests also name the product's own entry points, which no runner loads by itself. */
function loadingPartOf(file: string, text: string): string {
  const name = posix.basename(file);
  if (name === "package.json")
    return ["jest", "mocha", "ava", "c8", "nyc"].map((key) => jsonKey(key)(text)).join("\n");
  if (name === "conftest.py") return /\bpytest_plugins\b[^=]*=\s*([[(][^\])]*|.*)/.exec(text)?.[0] ?? "";
  if (!/^(pyproject\.toml|tox\.ini|setup\.\w+)$/.test(name)) return text;
  const options = /^(addopts\s*=\s*(\[[^\]]*|"{3}[^"]*|.*(\n[ \t]+\S.*)*))/gm;
  return [text.match(options), text.match(/pytest11.*(\n(?!\[).+)*/g)].flat().join("\n");
}

/** By its path, with or without the extension, or as a module. A folder stands for its index. */
function isNamedIn(settings: string, file: string): boolean {
  const { dir, name } = posix.parse(file);
  const names = ["index", "__init__"].includes(name) ? [name, posix.basename(dir)] : [name];
  const pattern = `(?<![\\w-])(${names.filter(Boolean).map(escapePattern).join("|")})(?![\\w-]|/[\\w*])`;
  return !isNamedAsTest(file) && new RegExp(pattern).test(settings);
}

/** Whether a file looks like one that the runner loads by convention, before any test. */
function isSetup(file: string, graph: ImportGraph): boolean {
  const { name } = posix.parse(file);
  const mayServeTests = (/setup/i.test(name) && roleOf(file) === "source") || roleOf(file) === "test";
  return mayServeTests && !isNamedAsTest(file) && graph.importersOf(file).length === 0;
}
