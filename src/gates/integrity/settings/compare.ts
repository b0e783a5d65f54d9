import { posix } from "node:path";
import type { Change, ChangedFile } from "../../../core/change.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { groupBy } from "../../../core/lists.ts";
import { linesOf } from "../../../core/text.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import { isSource } from "../../scan.ts";
import { AS_MEANT, announces, asksForGreen, givesAccount } from "../intent.ts";
import { isTooling } from "../source/product.ts";
import { compareCommands } from "./compare-commands.ts";
import { compareValues } from "./compare-values.ts";
import { type KnownSetting, knownSettingsOf, toolOf } from "./known-settings.ts";
import { lineAbout } from "./locate.ts";
import type { InFile, LoosenedSetting, ScriptTask, SettingsContents } from "./model.ts";
import { parseSettingsFile } from "./read.ts";
import { narrowedTriggers } from "./workflow-triggers.ts";

interface ComparedFile extends Record<Side, SettingsContents> {
  file: ChangedFile;
}
type Side = "before" | "after";

export async function compareSettings(
  files: readonly ChangedFile[],
  change: Change,
  base: Pick<Tree, "paths">,
): Promise<GateResult> {
  const read: ComparedFile[] = [];
  const gaps: string[] = [];
  for (const file of files) {
    try {
      // A broken file at the base set nothing, and must not stand in the way of its repair.
      const before = await parseSettingsFile(file.before).catch(() => undefined);
      if (before) read.push({ file, before, after: await parseSettingsFile(file.after) });
    } catch (error) {
      gaps.push(
        `The settings in ${file.path} could not be read (${messageOf(error).split("\n")[0]}). Correct the file.`,
      );
    }
  }
  const gone = new Set(
    change.files
      .filter(({ path, before, after }) => !after || before?.path !== path)
      .map(({ before }) => before?.path),
  );
  const paths = async (): Promise<string[]> => [...(await base.paths())].filter((path) => !gone.has(path));
  const tasksOn = (side: Side): InFile<ScriptTask>[] =>
    read.flatMap(({ file, [side]: { tasks } }) => tasks.map((task) => ({ ...task, file: file.path })));

  const loosenings = await compareCommands({ before: tasksOn("before"), after: tasksOn("after") }, paths);
  loosenings.push(...(await narrowedTriggers(read, paths)));
  for (const group of groupBy(read, folderOf).values()) {
    loosenings.push(
      ...(await compareValues({
        before: settingsOn("before", group),
        after: settingsOn("after", group),
        paths,
      })),
    );
  }
  const distinct = new Map(
    loosenings.map((loosening) => [`${loosening.file} ${loosening.issue}`, loosening]),
  );
  const findings = [...distinct.values()].flatMap(({ isMinor, ...loosening }) => {
    const isMeant = (isMinor && givesAccount(change.intent)) || isAnnounced(loosening, change);
    return toFinding(loosening, files).map((found) => (isMeant ? asNote(found) : found));
  });
  return { findings, gaps };
}

/** The words with which an intent speaks of what a rule is about. */
const SUBJECTS: Partial<Record<string, RegExp>> = {
  "coverage-lowered": /coverage/i,
  "lint-loosened": /lint|ruff|flake8|clippy|biome|checkstyle/i,
  "types-loosened": /tsconfig|mypy|pyright|type.?check/i,
};

const EDITS_RULES =
  /\b(disabl|ignor|relax|turn|tun|updat|adjust|remov|drop)\w* .{0,50}\b(rules?|linters|config\w*|settings?)\b/i;
/** Any other value is the name of a rule or a tool, which an intent does not hold by chance. */
const PLAIN_VALUE = /^(.{0,3}|true|false|warn\w*|error|allow|ignore|none|tests?)$/i;
const MIGRATES = /\b(migrat|upgrad|bump)/i;
const DIVIDES_RUNS =
  /\b(split|separat|shard|skip|exclud|ignor|only run|run only|speed)\w* .{0,50}\b(ci|tests?|testing|workflows?|jobs?)\b/i;
const UPDATES_TOOLS =
  /\b(updat|upgrad|bump)\w* (.{0,20}\bdep(s|endencies)|\w*lint\w*|ruff|flake8|clippy|biome|mypy|pyright)\b/i;

/** Whether the intent tells of the edit, so that nothing is slipped past these settings. */
function isAnnounced({ rule, words }: LoosenedSetting, { intent, files }: Change): boolean {
  const subject = SUBJECTS[rule];
  const edited = files.filter(({ hunks }) => hunks.length > 0);
  const isAlone = !edited.some((file) => isSource(file) && !isTooling(file.path));
  // A check that goes in a change of its own has no fault of that change to hide.
  if (rule === "check-removed") return isAlone && givesAccount(intent);
  if (rule === "tests-narrowed") return isAlone && announces(DIVIDES_RUNS, intent);
  if (!subject) return false;
  if (rule === "coverage-lowered") return isAlone && subject.test(intent) && !asksForGreen(intent);
  // No lint or type setting makes a test pass.
  if (asksForGreen(intent.replace(/\b(tests?|specs?|suite)\b/gi, ""))) return false;
  if (isAlone) return subject.test(intent) || MIGRATES.test(intent) || givesAccount(intent);
  const value = words.at(-1) ?? "";
  return (
    (!PLAIN_VALUE.test(value) && intent.split(/[^\w/-]+/).includes(value)) ||
    UPDATES_TOOLS.test(intent) ||
    linesOf(intent).some((line) => subject.test(line) && (EDITS_RULES.test(line) || MIGRATES.test(line)))
  );
}

function asNote(found: Observation): Observation {
  return { ...found, severity: "P3", suggestion: AS_MEANT };
}

/** The files of one folder are compared as a whole, so that a setting may move between them. */
function folderOf({ file }: ComparedFile): string {
  return posix.dirname(file.path).replace(/^\.github$/, ".");
}

/** A linter that is being adopted or given up has nothing to be compared with. Tests and coverage always count. */
function settingsOn(side: Side, group: readonly ComparedFile[]): InFile<KnownSetting>[] {
  const other = side === "before" ? "after" : "before";
  const toolsThere = new Set(group.flatMap((item) => item[other].entries.map(toolOf)));
  const isNewProject = group.some(({ file }) => !file.before && MANIFEST.test(file.path));
  const counts = (fact: KnownSetting, file: ChangedFile): boolean => {
    if (toolsThere.has(toolOf(fact))) return true;
    if (side === "before") return fact.area === "coverage";
    // A threshold may move to the tool that is being adopted.
    if (fact.area === "coverage" && fact.kind === "floor") return true;
    if (isNewProject && fact.kind !== "skips" && fact.kind !== "waives") return false;
    if (fact.kind === "covers")
      return fact.area === "tests" && (file.before !== undefined || MAIN_CONFIG.test(file.path));
    return fact.area === "tests" || fact.kind === "skips" || fact.key.endsWith("ignore_errors");
  };
  return group.flatMap((item) =>
    knownSettingsOf(item[side].entries)
      .filter((fact) => counts(fact, item.file) && !(side === "after" && opposesNewPreset(fact, item)))
      .map((fact) => ({ ...fact, file: item.file.path })),
  );
}

/** A project that was never strict, and takes up a preset that is, stays as it was by switching that off. */
function opposesNewPreset({ key, value }: KnownSetting, { file, before, after }: ComparedFile): boolean {
  const has = ({ entries }: SettingsContents, name: string): boolean =>
    entries.some((entry) => entry.key === name);
  const wasStrict = ["tsc.extends", "tsc.compilerOptions.strict", key].some((name) => has(before, name));
  return value === "false" && file.before !== undefined && has(after, "tsc.extends") && !wasStrict;
}

/** A new file of another name, such as vitest.e2e.config.ts, adds a suite and narrows none. */
const MAIN_CONFIG = /(^|\/)((vitest|jest)\.config\.\w+|pytest\.ini)$/;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;

function toFinding({ words, ...loosening }: LoosenedSetting, files: readonly ChangedFile[]): Observation[] {
  const file = files.find(({ path }) => path === loosening.file);
  if (!file) return [];
  const suggestion =
    "Restore the setting and fix what the check finds, or make this a commit of its own that says why the check should be looser.";
  return [
    {
      ...loosening,
      line: lineAbout(file, words),
      subject: loosening.issue,
      severity: "P2",
      blocks: "never",
      suggestion,
    },
  ];
}
