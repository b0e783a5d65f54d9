import type { FileVersion } from "../../../../core/change.ts";
import type { MutantResult } from "../../../../core/mutation/mutant.ts";
import type { Command, RunResult } from "../../../../platform/process/run.ts";

/** A changed source file, and the lines of it to mutate. */
export interface EngineTarget {
  version: FileVersion;
  lines: ReadonlySet<number>;
}

/** A mutant as an outside tool reports it. */
export interface ReportedMutant {
  file: string;
  line: number;
  column: number;
  original: string;
  replacement: string;
  /** Absent where the tool did not decide. */
  result?: MutantResult;
}

export interface EngineJob {
  targets: readonly EngineTarget[];
  /** An empty folder outside the copy. */
  scratch: string;
  /** The copy's absolute path. */
  root: string;
  /** Runs a command at the copy's root. Throws unless it exits with one of `codes`. */
  run(command: Command, codes?: readonly number[]): Promise<RunResult>;
}

/** An ecosystem's own mutation tool. */
export interface MutationEngine {
  name: string;
  /** The program that it needs, and the command that installs it. */
  needs?: { program: string; install: string };
  mutates(path: string): boolean;
  /** Throws if the tool fails, or if its report cannot be read. */
  run(job: EngineJob): Promise<ReportedMutant[]>;
}

export const KILLED: MutantResult = { kind: "killed", how: "failure" };
export const HUNG: MutantResult = { kind: "killed", how: "hang" };

export interface SourcePosition {
  line: number;
  column: number;
}

/** The text from `start` up to `end`, where lines and columns count from 1. */
export function textBetween(text: string, start: SourcePosition, end: SourcePosition): string {
  const lines = text.split("\n").slice(start.line - 1, end.line);
  return [...lines.slice(0, -1), lines.at(-1)?.slice(0, end.column - 1)].join("\n").slice(start.column - 1);
}

/** Each run of consecutive lines, as its first and last. */
export function spansOf(lines: ReadonlySet<number>): [number, number][] {
  const sorted = [...lines].sort((a, b) => a - b);
  const lasts = sorted.filter((line) => !lines.has(line + 1));
  return sorted.filter((line) => !lines.has(line - 1)).map((first, index) => [first, lasts[index] ?? first]);
}
