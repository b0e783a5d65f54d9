// GitLab's Code Quality report, which a merge request shows as plain text.
import type { Finding } from "../core/finding.ts";
import { digest } from "../core/hash.ts";
import { squeeze } from "../core/text.ts";
import type { Verdict } from "../core/verdict.ts";
import { sanitizeLine } from "./sanitize.ts";
import { witnessLine } from "./witness.ts";
import { faultsIn, gapsOf } from "./wording.ts";

export function renderCodeQuality(verdict: Verdict): string {
  const issues = verdict.findings.map((finding) => ({
    description: sanitizeLine(describe(finding)),
    check_name: `${finding.gate}/${finding.rule}`,
    fingerprint: finding.id,
    severity: severityOf(finding),
    // The format has no way to name a whole file.
    location: { path: finding.file, lines: { begin: Math.max(finding.line, 1) } },
  }));
  return `${JSON.stringify([...unchecked(verdict), ...issues], null, 2)}\n`;
}

/** White space within a witness may be the very difference, so it is kept. */
function describe(finding: Finding): string {
  const witness = witnessLine(finding);
  return [squeeze(finding.issue), witness && `${witness}.`, squeeze(finding.suggestion)]
    .filter(Boolean)
    .join(" ");
}

/** An empty report would read as clean. Every entry needs a place, so these are given the repository's root. */
function unchecked(verdict: Verdict): object[] {
  const entry = (kind: string, severity: string, text: string): object => ({
    description: sanitizeLine(squeeze(`${kind}: ${text}`)),
    check_name: "proofmark/unchecked",
    fingerprint: digest(kind, text),
    severity,
    location: { path: ".", lines: { begin: 1 } },
  });
  return [
    ...faultsIn(verdict).map((fault) => entry("Could not decide", "blocker", fault)),
    ...verdict.gates.flatMap(gapsOf).map((gap) => entry("Not checked", "info", gap)),
  ];
}

function severityOf({ blocking, severity }: Finding): string {
  return blocking ? "blocker" : { P0: "critical", P1: "major", P2: "minor", P3: "info" }[severity];
}
