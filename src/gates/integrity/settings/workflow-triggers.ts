// A workflow that keeps its checks, but no longer starts for some of the code.
import picomatch from "picomatch";
import { listSome } from "../../../core/text.ts";
import { languageOf } from "../../../languages/index.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { SettingSides } from "./compare-values.ts";
import {
  isRecord,
  type LoosenedSetting,
  type ScriptTask,
  type SettingsContents,
  type WorkflowPathFilter,
} from "./model.ts";
import { checkCommandOf } from "./programs.ts";
import { invocationsOf } from "./shell.ts";

const ON_CHANGES = ["push", "pull_request", "pull_request_target"];

/** The events that start a workflow, each with its options. */
export function eventsOf({ on }: Record<string, unknown>): [string, Record<string, unknown>][] {
  if (!isRecord(on)) return listOf(on).map((name) => [name, {}]);
  return Object.entries(on).map(([name, options]) => [name, isRecord(options) ? options : {}]);
}

/** One filter for each event that a change to the code sets off. Undefined for what is no GitHub workflow. */
export function filtersIn(documents: unknown): WorkflowPathFilter[] | undefined {
  const [data] = [documents].flat();
  if (!isRecord(data) || !data.jobs || !data.on) return undefined;
  return eventsOf(data)
    .filter(([name]) => ON_CHANGES.includes(name))
    .map(([, options]) => options)
    .filter((options) => !options.tags || options.branches)
    .map((options) => ({
      only: options.paths ? listOf(options.paths) : ["**"],
      except: listOf(options["paths-ignore"]),
    }));
}

interface Workflow extends Record<"before" | "after", SettingsContents> {
  file: { path: string };
}

/** The code that a workflow with checks used to start for, and that no changed workflow with checks starts for now. */
export async function narrowedTriggers(
  workflows: readonly Workflow[],
  paths: SettingSides["paths"],
): Promise<LoosenedSetting[]> {
  const remaining = workflows.flatMap(({ after }) => (checks(after.tasks) && after.filters) || []);
  const isStillChecked = startsFor(remaining);
  const loosenings: LoosenedSetting[] = [];
  for (const { file, before, after } of workflows) {
    if (!before.filters || !after.filters?.length || !checks(before.tasks) || !checks(after.tasks)) continue;
    const dropped = (await paths()).filter(startsFor(before.filters)).filter((path) => !isStillChecked(path));
    const kept = (await paths()).filter(startsFor(after.filters)).filter(isCode);
    // A workflow for one language has no need to start for the others.
    const languages = new Set(kept.map(languageIdOf));
    const code = dropped.filter(
      (path) => isCode(path) && (kept.length === 0 || languages.has(languageIdOf(path))),
    );
    if (code.length === 0) continue;
    const issue = `The workflow's checks no longer run for a change to ${listSome(code)}.`;
    loosenings.push({ rule: "tests-narrowed", file: file.path, issue, words: ["paths", "- "] });
  }
  return loosenings;
}

function checks(tasks: readonly ScriptTask[]): boolean {
  return tasks.flatMap(invocationsOf).some(({ words }) => checkCommandOf(words));
}

function isCode(path: string): boolean {
  const isAside = /(^|\/)(docs?|examples?|scripts?|website|bench(es|marks?)?|\.[\w-]+)\//.test(path);
  return !isAside && languageOf(path) !== undefined && ["source", "test"].includes(roleOf(path));
}

const languageIdOf = (path: string): string | undefined => languageOf(path)?.id;

function startsFor(filters: readonly WorkflowPathFilter[]): (path: string) => boolean {
  const tests = filters.map(({ only, except }) => [lastMatch(only), lastMatch(except)] as const);
  return (path) => tests.some(([isNamed, isExcepted]) => isNamed(path) && !isExcepted(path));
}

/** GitHub's patterns start at the root, and their `**` crosses folders even in `**.js`. */
function lastMatch(patterns: readonly string[]): (path: string) => boolean {
  const rules = patterns.map((pattern) => ({
    isException: pattern.startsWith("!"),
    matches: picomatch(pattern.replace(/^!/, "").replace(/\*\*(?=[^/])/g, "**/*") || "/", { dot: true }),
  }));
  return (path) => rules.findLast(({ matches }) => matches(path))?.isException === false;
}

export function listOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
