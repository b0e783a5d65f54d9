// What a settings file says, whatever its format.
import type { Observation } from "../../../core/finding.ts";

export type CheckCategory = "tests" | "coverage" | "lint" | "types";

/** One value, under a dotted key that starts with its tool: "vitest.test.exclude". A list gives one entry per item. */
export interface SettingEntry {
  key: string;
  value: string;
}

/** Shell commands that a file gives a name: a package script, a make target, a CI step. */
export interface ScriptTask {
  name: string;
  script: string;
  /** Whether the shell stops at the first command that fails, as under `set -e`. */
  stopsOnError: boolean;
  /** Whether a pipeline fails when any part of it does. */
  hasPipefail?: boolean;
  /** What keeps the task's failure from counting: "continue-on-error". */
  maskedBy?: string;
}

export interface SettingsContents {
  entries: SettingEntry[];
  tasks: ScriptTask[];
  /** For a GitHub workflow, the changes that start it: any that one of these lets through. */
  filters?: WorkflowPathFilter[];
}

export interface WorkflowPathFilter {
  only: string[];
  except: string[];
}

/** A way in which the head asks for less than the base. */
export interface LoosenedSetting extends Pick<Observation, "rule" | "file" | "issue"> {
  /** Words that may mark its line, the best first. */
  words: string[];
  /** It gives up only single rules that are not vital, or rules for files that are not the product. */
  isMinor?: boolean;
}

/** Something that a file says, with the file's path. */
export type InFile<T> = T & { file: string };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Deeper than any real settings, and a bound on YAML that refers to itself. */
export const MAX_DEPTH = 24;

export function entriesOf(data: unknown, key: string, depth = 0): SettingEntry[] {
  if (data === undefined || data === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(data)) return data.flatMap((item) => entriesOf(item, key, depth + 1));
  if (!isRecord(data)) return [{ key, value: String(data) }];
  return Object.entries(data).flatMap(([name, value]) =>
    entriesOf(value, key ? `${key}.${name}` : name, depth + 1),
  );
}
