import { count, squeeze } from "../../core/text.ts";
import { sanitizeLine } from "../../reports/sanitize.ts";
import { blocks, placeOf, type StageFinding } from "./finding.ts";
import type { StageVerification } from "./result.ts";

const OUTCOMES = { pass: "passed", fail: "failed", error: "could not be verified", waiting: "is waiting" };

/** The page that is kept in `.verification/`. */
export function renderReport(result: StageVerification, time: string): string {
  const { findings, review } = result;
  const discarded = review.discarded.map(({ file, issue }) => `- In ${literal(file)}: ${literal(issue)}`);
  const sections = [
    "<!-- proofmark verification report, version 1 -->",
    `# ${headline(result)}`,
    `Checked at ${time}. ${literal(review.summary)}`,
    ...findings.flatMap(section),
    ...(discarded.length > 0
      ? ["## Discarded claims", "Their quotes are not in the files that they name.", discarded.join("\n")]
      : []),
  ];
  return `${sections.join("\n\n")}\n`;
}

/** The result, for a terminal. */
export function describeVerification(result: StageVerification): string {
  const { findings, review, report } = result;
  const entries = findings.flatMap((finding) => [
    `${finding.kind}  ${squeeze(placeOf(finding))}`,
    ...[finding.issue, finding.fix].filter(Boolean).map((text) => `  ${squeeze(text)}`),
    "",
  ]);
  const { length } = review.discarded;
  return [
    ...entries,
    headline(result),
    review.summary,
    ...(length > 0 ? [`Discarded ${count(length, "claim")} that quoted words which are not there.`] : []),
    ...(report ? [`Report: ${report}`] : []),
  ].join("\n");
}

function headline({ feature, stage, status, findings, review }: StageVerification): string {
  const scope = status === "pass" && review.status !== "done" ? " the mechanical checks" : "";
  const tally = `, with ${count(findings.length, "finding")} (${findings.filter(blocks).length} blocking)`;
  return `${feature}: ${stage} ${OUTCOMES[status]}${scope}${findings.length > 0 ? tally : ""}`;
}

function section(finding: StageFinding, index: number): string[] {
  const { kind, source, quote, issue, fix } = finding;
  const rows = [
    `- **Where:** ${literal(placeOf(finding))}`,
    quote && `- **Quote:** ${literal(quote)}`,
    `- **Issue:** ${literal(issue)}`,
    fix && `- **Fix:** ${literal(fix)}`,
    `- **Found by:** ${source === "model" ? "the model" : "a mechanical check"}`,
  ];
  return [`## ${index + 1}. ${kind}${blocks(finding) ? " (blocks)" : ""}`, rows.filter(Boolean).join("\n")];
}

/** One line that Markdown shows as it is: no tag, link, image, mention or emphasis comes of it. */
function literal(text: string): string {
  return sanitizeLine(squeeze(text)).replace(/[\\`*_[\]<>&|~$@#]|:(?=\/\/)|(?<=www)\./gi, "\\$&");
}
