import { NAME_SEPARATOR } from "../../../projects/shell-words.ts";
import type { ReportedTest } from "../runner.ts";

interface JestTest {
  ancestorTitles: string[];
  title: string;
  status: string;
  failureMessages?: string[] | null;
  duration?: number | null;
  location?: { line: number } | null;
}

interface JestFile {
  name: string;
  status: string;
  message?: string;
  assertionResults: JestTest[];
}

/** Reads the JSON report that Jest defined and Vitest also writes. */
export function readJestJson(report: string): ReportedTest[] {
  const { testResults } = JSON.parse(report) as { testResults: JestFile[] };
  return testResults.flatMap(readFile);
}

function readFile({ name: file, status, message, assertionResults }: JestFile): ReportedTest[] {
  const tests = assertionResults.map(
    (test): ReportedTest => ({
      file,
      name: [...test.ancestorTitles, test.title].filter(Boolean).join(NAME_SEPARATOR),
      status: test.status === "passed" || test.status === "failed" ? test.status : "skipped",
      message: test.failureMessages?.join("\n") || undefined,
      line: test.location?.line,
      ms: test.duration ?? undefined,
    }),
  );
  const isUnexplained = status === "failed" && !tests.some((test) => test.status === "failed");
  return isUnexplained ? [...tests, { file, name: "", status: "broken", message }] : tests;
}
