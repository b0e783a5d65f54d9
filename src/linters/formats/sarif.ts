import type { LintDiagnostic } from "../linter.ts";
import { jsonObject, unexpected } from "../output.ts";

interface Run {
  tool?: { driver?: { rules?: { id: string; defaultConfiguration?: { level?: string } }[] } };
  invocations?: { executionSuccessful?: boolean }[];
  results?: Result[];
}

interface Result {
  ruleId?: string;
  ruleIndex?: number;
  kind?: string;
  level?: string;
  message?: { text?: string };
  suppressions?: unknown[];
  locations?: {
    physicalLocation?: {
      artifactLocation?: { uri?: string };
      region?: { startLine?: number; startColumn?: number };
    };
  }[];
}

/** Reads a SARIF 2.1 log. */
export function readSarif(text: string): LintDiagnostic[] {
  const { runs } = jsonObject<{ runs?: Run[] }>(text);
  if (!Array.isArray(runs)) throw unexpected(text);
  return runs.flatMap((run) => {
    const results = (run.results ?? []).filter(isComplaint);
    const hasFailed = run.invocations?.some(({ executionSuccessful }) => executionSuccessful === false);
    if (hasFailed && results.length === 0) throw new Error("a report which says that the run failed");
    return results.map((result) => diagnosticOf(result, run));
  });
}

function isComplaint({ kind = "fail", suppressions }: Result): boolean {
  return kind === "fail" && !suppressions?.length;
}

function diagnosticOf(
  { ruleId, ruleIndex = -1, level, message, locations }: Result,
  run: Run,
): LintDiagnostic {
  const rules = run.tool?.driver?.rules ?? [];
  const rule = rules[ruleIndex] ?? rules.find(({ id }) => id === ruleId);
  const { artifactLocation, region } = locations?.[0]?.physicalLocation ?? {};
  return {
    file: artifactLocation?.uri && pathOf(artifactLocation.uri),
    line: region?.startLine,
    column: region?.startColumn,
    level: (level ?? rule?.defaultConfiguration?.level) === "error" ? "error" : "warning",
    rule: ruleId ?? rule?.id ?? "finding",
    message: message?.text ?? "",
  };
}

function pathOf(uri: string): string {
  try {
    return uri.startsWith("file:") ? uri : decodeURIComponent(uri);
  } catch {
    // Some tools write a plain path, in which % is only a character.
    return uri;
  }
}
