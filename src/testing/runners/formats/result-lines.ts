import { linesOf } from "../../../core/text.ts";
import type { ReportedTest, RunnerReport } from "../runner.ts";

/** Reads what our own reporters write: a `ReportedTest` in JSON on each line, then `"end"` or `"ended by us"`. */
export function readResultLines(report: string): RunnerReport {
  const entries = linesOf(report).map((line) => JSON.parse(line) as ReportedTest | "end" | "ended by us");
  const tests = entries.filter((entry) => typeof entry !== "string");
  return { tests, crashed: tests.length === entries.length, wasEnded: entries.includes("ended by us") };
}
