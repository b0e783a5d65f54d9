// Decides what to post, from a verdict and what the pull request already shows. No I/O.
import { isMereDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import type { Verdict } from "../../core/verdict.ts";
import { blockingFirst } from "../../reports/wording.ts";
import { type CommentMark, type CommentState, markIn, markOf } from "./markers.ts";
import type { Post } from "./pull-request.ts";

/** More would bury the conversation, and GitHub allows 80 writes a minute. The body lists the rest. */
const MOST_OPEN_COMMENTS = 40;

const HUNK_HEADER = /^@@ -\d+(?:,\d+)? \+(\d+)/;
/** Where an excerpt's line stops being the file's own text. */
const ALTERED = /\[masked\]|…$/;

export interface PullRequestState {
  name: string;
  /** Our own line comments. */
  comments: readonly Post[];
  patches: ReadonlyMap<string, string>;
  /** Whether the judged tree is the head's, rather than its merge with the base. */
  isHeadJudged: boolean;
}

/** "show" makes a comment say what its finding says now: the same id may have come back, or have come to block. */
export type CommentEdit =
  { kind: "show"; post: Post; finding: Finding } | { kind: "close"; post: Post; mark: CommentMark };

export interface PlacedFinding {
  finding: Finding;
  line: number;
}

export interface ReviewPostPlan {
  /** The findings that have an open comment already. */
  alreadyPosted: Finding[];
  additions: PlacedFinding[];
  edits: CommentEdit[];
}

export function planFor(verdict: Verdict, pullRequest: PullRequestState): ReviewPostPlan {
  const unposted = new Map(verdict.findings.map((finding) => [markOf(finding).id, finding]));
  const present = new Set(unposted.keys());
  const standing: Finding[] = [];
  const edits: CommentEdit[] = [];
  for (const post of pullRequest.comments) {
    const mark = markIn(post.body, pullRequest.name);
    if (!mark) continue;
    const finding = unposted.get(mark.id);
    unposted.delete(mark.id);
    if (finding && mark.state === "open") standing.push(finding);
    if (finding) edits.push({ kind: "show", post, finding });
    else if (mark.state === "open" && !present.has(mark.id)) {
      const state = commentStateOf(mark, verdict);
      if (state !== "open") edits.push({ kind: "close", post, mark: { ...mark, state } });
    }
  }
  const room = Math.max(0, MOST_OPEN_COMMENTS - (present.size - unposted.size));
  // A line comment asks for an answer, and a difference that the change means to make needs none.
  const wanted = [...unposted.values()].filter((finding) => !isMereDifference(finding));
  return {
    alreadyPosted: standing,
    edits,
    additions: placed(blockingFirst(wanted), pullRequest).slice(0, room),
  };
}

/** A finding that the verdict lacks is gone only if its gate looked, or had nothing left to look at. */
function commentStateOf(
  { id, gate }: CommentMark,
  { waived = [], gates, passed, route, change }: Verdict,
): CommentState {
  if (waived.some((finding) => markOf(finding).id === id)) return "waived";
  if (change.files === 0) return "resolved";
  const row = gates.find((each) => each.gate === gate);
  if (!row || row.gaps?.length || row.faults?.length || row.notCompared?.length) return "open";
  // While code is changed, a skip may mean a hotfix, a quick profile or a missing reviewer.
  const isNeedless = row.result === "SKIP" && passed && (route === "docs" || route === "chore");
  return isNeedless || ["PASS", "WARN", "FAIL"].includes(row.result) ? "resolved" : "open";
}

function placed(findings: readonly Finding[], { patches, isHeadJudged }: PullRequestState): PlacedFinding[] {
  const files = new Set(findings.map(({ file }) => file));
  const shownIn = new Map([...files].map((file) => [file, shownLines(patches.get(file) ?? "")]));
  return findings.flatMap((finding) => {
    const shown = shownIn.get(finding.file) ?? new Map<number, string>();
    const line = isHeadJudged ? finding.line : relocateLine(finding, shown);
    return line !== undefined && shown.has(line) ? [{ finding, line }] : [];
  });
}

/** The head's lines that a patch shows, by number. GitHub takes a comment on these and no others. */
export function shownLines(patch: string): Map<number, string> {
  const shown = new Map<number, string>();
  let line = 0;
  for (const text of patch.split("\n")) {
    const start = HUNK_HEADER.exec(text)?.[1];
    if (start) line = Number(start);
    else if (/^[ +]/.test(text)) shown.set(line++, text.slice(1).replace(/^\uFEFF|\r$/g, ""));
  }
  return shown;
}

/**
 * Where a finding's line is in a head that is not the judged tree. CI judges the merge of a pull request with its
 * base, whose own edits shift the lines. The finding's excerpt says where, with no need of a checkout.
 */
export function relocateLine(
  { line, excerpt }: Finding,
  shown: ReadonlyMap<number, string>,
): number | undefined {
  const own = excerpt?.lines[line - excerpt.start];
  if (!excerpt || own === undefined) return undefined;
  const fitAt = (at: number): { at: number; same: number; other: number } => {
    const answers = excerpt.lines.flatMap((quoted, index) => {
      const text = shown.get(at + excerpt.start + index - line);
      return text === undefined ? [] : [isQuoteOf(quoted, text)];
    });
    const same = answers.filter(Boolean).length;
    return { at, same, other: answers.length - same };
  };
  const [best] = [...shown]
    .filter(([, text]) => isQuoteOf(own, text))
    .map(([at]) => fitAt(at))
    // A line such as "}" stands in many places. One neighbour may differ, which the base may have edited.
    .filter(({ same, other }) => other === 0 || (other === 1 && same > 2))
    .sort((a, b) => a.other - b.other || b.same - a.same || Math.abs(a.at - line) - Math.abs(b.at - line));
  return best?.at;
}

function isQuoteOf(quoted: string, text: string): boolean {
  const cut = quoted.search(ALTERED);
  return cut < 0 ? quoted === text : text.startsWith(quoted.slice(0, cut));
}
