import { posix } from "node:path";
import { effectsOf } from "../../languages/effects.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import { commandsOf } from "../../testing/suites/rewrite-script.ts";
import { isAffectedBy, type Suite } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";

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
  const others = [...affected].filter((file) => !chosen.has(file) && isWithin(suite.dir, file));
  const known = graph.dependentsOf(paths);
  if (others.some((file) => isSetup(file, suite, graph) || (known.has(file) && roleOf(file) === "config"))) {
    return undefined;
  }
  // The runner's settings may collect files that are not named as tests.
  const texts = await context.head.readAll(others.filter((file) => !isNamedAsTest(file)));
  if ([...texts.values()].some((text) => DECLARES_TESTS.test(text))) return undefined;
  return { files, outOf: collected.length };
}

function isNamedAsTest(file: string): boolean {
  return /[./](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$|_test\.(py|go)$/.test(file);
}

/** Whether the runner itself may load this file, before any test. */
function isSetup(file: string, suite: Suite, graph: ImportGraph): boolean {
  const { name } = posix.parse(file);
  const isInScript = commandsOf(suite).some((words) =>
    words.some(({ value }) => posix.parse(value.replace(/.*=/, "")).name === name && value.includes("/")),
  );
  if (isInScript) return true;
  const mayServeTests = (/setup/i.test(name) && roleOf(file) === "source") || roleOf(file) === "test";
  return mayServeTests && !isNamedAsTest(file) && graph.importersOf(file).length === 0;
}
