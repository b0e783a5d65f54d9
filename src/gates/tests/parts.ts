// Divides a suite into parts that between them check all that the whole does.
import { posix } from "node:path";
import { distinctBy, groupBy } from "../../core/lists.ts";
import { isGoFileCompiled } from "../../languages/build-conditions.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { isJavaScript } from "../../projects/javascript.ts";
import { runnerCallIn } from "../../testing/suites/calls.ts";
import { commandsOf, suiteOfTask, tasksOf } from "../../testing/suites/commands.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { HAS_THRESHOLD, readSettings } from "./runner-settings.ts";
import { selectTests } from "./selection.ts";

/** The files of these runners are listed by their usual names, and not by what the project's settings say. */
const LISTED_BY_NAME = ["jest", "vitest"];
const USUAL_NAME = /((^|[./])(test|spec)(-d)?|(^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/;
const COVERAGE_SETTINGS = /\bcoverage["']?\s*:\s*\{([^{}]|\{[^{}]*\})*\}/g;
const CHOICE_OF_FILES =
  /\b(?:testMatch|testRegex|include|includeSource)\b["']?\s*[:=,}]\s*(\[(?:[\s,]|"[^"]*"|'[^']*')*\]|"[^"]*"|'[^']*')?/g;
/** A pattern that fits only usual names, such as `*.test.ts` or `*.{test,spec}.js`. */
const USUAL_PATTERN = /\.[{(]?(test|spec)([,|](test|spec))?[})]?\\*\.[^/]*$|(^|\/)__tests__\//;

/** The files of each part, by its path: a test file, or a Go package. Undefined where the suite must run whole. */
export async function splitSuite(
  suite: Suite,
  baseSuite: Suite | undefined,
  gate: GateInput,
): Promise<Map<string, string[]> | undefined> {
  const chosen = (await selectTests(suite, gate))?.files;
  const files = chosen ?? (await listEveryTestFile(suite, baseSuite, gate));
  if (!files?.some((file) => file.endsWith(".go"))) return files && groupBy(files, (file) => file);
  const untested = chosen ? [] : await untestedPackages(suite, files, gate.context.head);
  return groupBy([...files, ...untested], posix.dirname);
}

/** Undefined unless the list is sure to be complete, and no threshold of coverage needs the files to run together. */
async function listEveryTestFile(
  suite: Suite,
  baseSuite: Suite | undefined,
  { context }: GateInput,
): Promise<string[] | undefined> {
  const { head, base } = context;
  const files = await listTestFiles(suite, head);
  const former = baseSuite ? await listTestFiles(baseSuite, base) : [];
  if (!files || !former) return undefined;
  const graph = await loadImportGraph(head, context);
  const settings = await readSettings(suite, head, graph);
  if (HAS_THRESHOLD.test(settings)) return undefined;

  const listed = new Set(files);
  const paths = await head.paths();
  // Only whole runs of both sides can show the loss of a file that the runner no longer collects.
  if (former.some((file) => paths.has(file) && !listed.has(file))) return undefined;
  const members = [suite, ...tasksOf(suite).map((task) => suiteOfTask(suite, task))];
  const guessed = members.filter((member) =>
    commandsOf(member).some((words) => LISTED_BY_NAME.includes(runnerCallIn(words)?.runner.name ?? "")),
  );
  // A preset may collect it, if nothing else accounts for it.
  const isStray = (file: string): boolean =>
    roleOf(file) === "test" &&
    graph.has(file) &&
    graph.importersOf(file).length === 0 &&
    !settings.includes(posix.parse(file).name);
  const mayBeCollected = (file: string): boolean =>
    !listed.has(file) &&
    isJavaScript(file) &&
    guessed.some(({ dir }) => isWithin(dir, file)) &&
    (USUAL_NAME.test(file) || isStray(file));
  return guessed.length > 0 && ([...paths].some(mayBeCollected) || choosesOtherNames(settings))
    ? undefined
    : files;
}

/** Whether a runner's settings may collect a file that is not named as a test. A computed pattern may. */
export function choosesOtherNames(settings: string): boolean {
  if (/--test(Match|Regex)|--include/.test(settings)) return true;
  return [...settings.replace(COVERAGE_SETTINGS, "").matchAll(CHOICE_OF_FILES)].some(([, value]) => {
    const patterns = value?.match(/"[^"]*"|'[^']*'/g);
    return !patterns?.every((pattern) => USUAL_PATTERN.test(pattern.slice(1, -1)));
  });
}

/** A file of each package that has no tests, since `go test ./...` compiles those too. */
async function untestedPackages({ dir }: Suite, tests: readonly string[], head: Tree): Promise<string[]> {
  const paths = await head.paths();
  const tested = new Set(tests.map(posix.dirname));
  const moduleOf = (file: string): string | undefined =>
    foldersAbove(file).find((folder) => paths.has(posix.join(folder, "go.mod")));
  const sources = [...paths].filter(
    (file) =>
      file.endsWith(".go") &&
      isWithin(dir, file) &&
      !tested.has(posix.dirname(file)) &&
      !/(^|\/)([._]|testdata\/|vendor\/)/.test(posix.relative(dir, file)) &&
      moduleOf(file) === moduleOf(posix.join(dir, "go.mod")),
  );
  const compiled = [...(await head.readAll(sources))].filter(([file, text]) =>
    isGoFileCompiled(file, text, []),
  );
  return distinctBy(
    compiled.map(([file]) => file),
    posix.dirname,
  );
}
