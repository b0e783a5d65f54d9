import { posix } from "node:path";
import { effectsOf } from "../../languages/effects.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { findReaders } from "../../languages/readers.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import { isAffectedBy, type Suite } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { HAS_THRESHOLD, isNamedAsTest, readSettings } from "./runner-settings.ts";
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
