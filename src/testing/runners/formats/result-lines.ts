import { linesOf } from "../../../core/text.ts";
import type { ReportedTest, RunnerReport } from "../runner.ts";

/** Reads what our own reporters write: a `ReportedTest` in JSON on each line, then `"end"`. */
export function readResultLines(report: string): RunnerReport {
  const entries = linesOf(report).map((line) => JSON.parse(line) as ReportedTest | "end");
  return { tests: entries.filter((entry) => entry !== "end"), crashed: !entries.includes("end") };
}
