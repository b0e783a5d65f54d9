// GitLab's Code Quality report, which a merge request shows as plain text.
import type { Finding } from "../core/finding.ts";
import { squeeze } from "../core/text.ts";
import type { Verdict } from "../core/verdict.ts";
import { harmless } from "./harmless.ts";

export function renderCodeQuality({ findings }: Verdict): string {
  const issues = findings.map((finding) => ({
    description: harmless(squeeze(`${finding.issue} ${finding.suggestion}`)),
    check_name: `${finding.gate}/${finding.rule}`,
    fingerprint: finding.id,
    severity: severityOf(finding),
    // The format has no way to name a whole file.
    location: { path: finding.file, lines: { begin: Math.max(finding.line, 1) } },
  }));
  return `${JSON.stringify(issues, null, 2)}\n`;
}

function severityOf({ blocking, severity }: Finding): string {
  return blocking ? "blocker" : { P0: "critical", P1: "major", P2: "minor", P3: "info" }[severity];
}
