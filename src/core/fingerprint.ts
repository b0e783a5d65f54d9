import type { Excerpt, Finding, Observation } from "./finding.ts";
import { digest } from "./hash.ts";
import { clip, squeeze } from "./text.ts";

const EXCERPT_MARGIN = 2;
const EXCERPT_WIDTH = 240;

export interface FindingContext {
  gate: string;
  /** The lines of a file at head; none if it is gone or is not text. */
  linesOf(file: string): readonly string[];
  isBlocking(observation: Observation): boolean;
}

/** Gives each of a gate's observations its id and its excerpt, and says whether it blocks. */
export function toFindings(observations: readonly Observation[], context: FindingContext): Finding[] {
  const seen = new Map<string, number>();
  return observations
    .toSorted((a, b) => a.line - b.line)
    .map((observation) => {
      const { blocks: _blocks, subject, confidence = 1, ...report } = observation;
      const lines = context.linesOf(report.file);
      const fault = { ...report, gate: context.gate, code: subject ?? lines[report.line - 1] ?? "" };
      const identity = fingerprintOf(fault, 0);
      // The same fault on the same code twice in one file is two findings, told apart by their order.
      const repeat = seen.get(identity) ?? 0;
      seen.set(identity, repeat + 1);
      const excerpt = excerptAt(lines, report.line);
      return {
        id: fingerprintOf(fault, repeat),
        gate: context.gate,
        ...report,
        confidence,
        blocking: context.isBlocking(observation),
        ...(excerpt && { excerpt }),
      };
    });
}

export function fingerprintOf(
  { gate, rule, file, code }: Record<"gate" | "rule" | "file" | "code", string>,
  repeat: number,
): string {
  return digest(digest(gate, rule, file, squeeze(code)), repeat).slice(0, 8);
}

function excerptAt(lines: readonly string[], line: number): Excerpt | undefined {
  if (line < 1 || line > lines.length) return undefined;
  const start = Math.max(1, line - EXCERPT_MARGIN);
  return {
    start,
    lines: lines.slice(start - 1, line + EXCERPT_MARGIN).map((text) => clip(text, EXCERPT_WIDTH)),
  };
}
