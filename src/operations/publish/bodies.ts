import { isMereDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import { clip, count } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { joined, joinedWithin } from "../../reports/markdown/blocks.ts";
import { code, prose } from "../../reports/markdown/escape.ts";
import { describeFinding, weightOf } from "../../reports/markdown/findings.ts";
import { renderSummary } from "../../reports/markdown/summary.ts";
import { witnessLine } from "../../reports/witness.ts";
import { blockingFirst, place } from "../../reports/wording.ts";
import { type CommentMark, commentMarker, reviewMarker } from "./markers.ts";
import type { OpenComment } from "./plan.ts";
import { suggestionBlock, withoutSuggestion } from "./suggestion.ts";

/** GitHub takes 65,536 characters. This is in bytes, which are never fewer, and leaves room for a marker and a note. */
const MAX_BODY_BYTES = 64_000;
const LONGEST_TEXT = 600;

/** What every post says of where it came from. */
export interface PostOrigin {
  name: string;
  commit: string;
  runUrl: string | undefined;
  /** The verdict was written by another run, which a fork's author may have controlled. */
  isRelayed: boolean;
}

/** The verdict, led by the differences in behaviour, and every finding that has no line comment. */
export function reviewBody(verdict: Verdict, onLines: ReadonlySet<Finding>, origin: PostOrigin): string {
  const summary = renderSummary(verdict, { findings: [], room: MAX_BODY_BYTES / 2 }).trimEnd();
  const others = blockingFirst(
    verdict.findings.filter((finding) => !onLines.has(finding) && !isMereDifference(finding)),
  );
  const blocks = [
    summary,
    onLines.size > 0 ? `See the comments on lines for ${count(onLines.size, "finding")}.` : "",
    others.length > 0 ? `### ${count(others.length, "finding")} without a line comment` : "",
    ...others.map(entry),
  ];
  return joined([
    reviewMarker(origin.name),
    joinedWithin(blocks, MAX_BODY_BYTES).trimEnd(),
    footer(origin),
  ]).trimEnd();
}

function entry(finding: Finding): string {
  const { issue, suggestion } = finding;
  const where = [place(finding), finding.rule].map((text) => code(clip(text, LONGEST_TEXT))).join(" · ");
  const witness = witnessLine(finding);
  const said = prose(clip(`${issue} ${suggestion}`, LONGEST_TEXT));
  return `- ${[weightOf(finding), where, said, ...(witness ? [code(witness)] : [])].join(" · ")}`;
}

function footer({ name, commit, runUrl, isRelayed }: PostOrigin): string {
  const parts = [
    `${code(clip(name, 64))} on ${commit.slice(0, 7)}`,
    runUrl && `[the run and its full report](${encodeURI(runUrl)})`,
    isRelayed && "as reported by the pull request's own run",
    "each run updates this review",
  ];
  return `<sub>${parts.filter(Boolean).join(" · ")}</sub>`;
}

export function openComment({ finding, mark, suggestion }: OpenComment, { name }: PostOrigin): string {
  // The comment stands on the code, and the numbers of the excerpt and of the fix may be those of a merge.
  const isMutant = finding.original !== undefined;
  const described = describeFinding(isMutant ? finding : { ...finding, excerpt: undefined, fix: undefined });
  const whole = suggestion ? `${described}\n\n${suggestionBlock(suggestion)}` : described;
  const text = Buffer.byteLength(whole) <= MAX_BODY_BYTES ? whole : entry(finding);
  return `${commentMarker(name, mark)}\n\n${text}`;
}

/** Folds what a comment said under a note that it no longer applies. */
export function closedComment(body: string, mark: CommentMark, { name, commit }: PostOrigin): string {
  const said = withoutSuggestion(body.slice(body.indexOf("-->") + "-->".length).trim());
  return joined([
    commentMarker(name, mark),
    `**${mark.state === "waived" ? "Waived" : "Resolved"}** as of ${commit.slice(0, 7)}.`,
    `<details><summary>What was found</summary>\n\n${said}\n\n</details>`,
  ]).trimEnd();
}
