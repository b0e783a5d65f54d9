import { count, listSome } from "../../core/text.ts";
import type { Coverage } from "./coverage.ts";
import type { Receipt } from "./receipt.ts";
import type { Verification } from "./verify.ts";

const LABEL_WIDTH = 14;

export function verificationLines(found: Verification): string[] {
  const subject = found.subject.replace(/^./, (first) => first.toUpperCase());
  const line = `${subject} is ${describeCoverage(found)}`;
  if (!found.covered) return [`✗ ${line}`, `  To earn a receipt: ${found.remedy}`];
  if (!found.changed) return [`✓ ${line}`];
  return [
    `✓ ${line}`,
    `  The toolchain or the installed dependencies have changed since it was earned: ${listSome(found.changed)}.`,
    `  To test with what is installed now: ${found.remedy}`,
  ];
}

/** Completes "The change is ...". Never reads as clean when part of it went unchecked. */
export function describeCoverage(coverage: Coverage): string {
  if (!coverage.covered) return `not covered. ${coverage.reason}`;
  if (coverage.chain.length === 0) return "covered: no code differs.";
  const claims = coverage.chain.map((receipt) => receipt.predicate);
  const rows = claims.flatMap(({ gates }) => gates);
  const partial = new Set(rows.filter((row) => row.result === "PARTIAL" || row.gaps).map(({ gate }) => gate));
  return [
    `covered by ${count(claims.length, "receipt")}.`,
    ...(partial.size > 0 ? [`Only partly checked (PARTIAL): ${[...partial].join(", ")}.`] : []),
    ...(claims.some(({ route }) => route === "hotfix") ? ["It passed as a hotfix."] : []),
    ...(claims.some(({ selfReviewed }) => selfReviewed) ? ["It was self-reviewed."] : []),
  ].join(" ");
}

export function receiptLines({ subject: [subject], predicate }: Receipt): string[] {
  const { base, issuedAt, profile, route, gates, tools, models, selfReviewed, waivers } = predicate;
  return table({
    Trees: `${base.slice(0, 12)} → ${subject.digest.gitTree.slice(0, 12)}`,
    Issued: issuedAt,
    Profile: profile,
    Route: route,
    Tools: tools.map(({ name, version }) => (version ? `${name} ${version}` : name)).join(", "),
    "Ran with": (predicate.environment ?? []).map(({ name }) => name).join(", "),
    Models: models.length > 0 ? `${models.join(", ")}${selfReviewed ? " (self-reviewed)" : ""}` : "none",
    Waivers: waivers.join(", "),
    ...Object.fromEntries(
      gates.map(({ gate, result, reason }) => [`  ${gate}`, reason ? `${result}: ${reason}` : result]),
    ),
  });
}

/** A line for each value that is not empty. */
export function table(rows: Record<string, string | null>): string[] {
  return Object.entries(rows).flatMap(([label, value]) => (value ? label.padEnd(LABEL_WIDTH) + value : []));
}
