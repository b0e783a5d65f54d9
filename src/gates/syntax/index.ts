import type { ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import type { GateResult } from "../../core/gates.ts";
import { count } from "../../core/text.ts";
import type { Gate } from "../gate.ts";
import { checkFile, type FileSyntaxResult } from "./check.ts";

/** How many files are checked, and so how many outside parsers run, at once. */
const WORKERS = 4;

/** New parse errors and conflict markers. */
export const syntax: Gate = async (change, { signal }) => {
  const outcomes = new Map<ChangedFile, FileSyntaxResult>();
  const queue = change.files.values();
  const work = async (): Promise<void> => {
    for (const file of queue) {
      signal.throwIfAborted();
      if (file.after) outcomes.set(file, await checkFile(file, file.after, signal));
    }
  };
  await Promise.all(Array.from({ length: WORKERS }, work));
  return resultOf(change.files, outcomes);
};

function resultOf(
  files: readonly ChangedFile[],
  outcomes: ReadonlyMap<ChangedFile, FileSyntaxResult>,
): GateResult {
  const result: Required<Pick<GateResult, "findings" | "leftOut" | "gaps" | "faults">> = {
    findings: [],
    leftOut: [],
    gaps: [],
    faults: [],
  };
  for (const file of files) {
    const outcome = outcomes.get(file);
    if (outcome?.kind === "conflicted")
      result.findings.push(...outcome.lines.map((line) => conflict(file.path, line)));
    if (outcome?.kind === "broken")
      result.findings.push(parseError(file.path, outcome.line, outcome.message));
    if (outcome?.kind === "left-out") result.leftOut.push({ file: file.path, reason: outcome.reason });
    if (outcome?.kind === "unchecked") result.gaps.push(outcome.reason);
    if (outcome?.kind === "failed") result.faults.push(outcome.reason);
  }
  return {
    ...result,
    summary: count(outcomes.size - result.leftOut.length, "file"),
    // Installing or upgrading a parser changes the answer.
    provisional: result.gaps.length + result.faults.length > 0,
  };
}

function conflict(file: string, line: number): Observation {
  return {
    rule: "conflict-marker",
    file,
    line,
    severity: "P0",
    issue: "A merge conflict marker was left in the file.",
    suggestion: "Keep the lines that belong, and delete the markers.",
    blocks: "always",
  };
}

function parseError(file: string, line: number, message: string): Observation {
  return {
    rule: "parse-error",
    file,
    line,
    severity: "P0",
    issue: `The file does not parse: ${message}.`,
    suggestion: "Correct the syntax on this line or just before it.",
    blocks: "always",
  };
}
