// Decides what to post, from a verdict and what the pull request already shows. No I/O.
import { isMereDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import type { Verdict } from "../../core/verdict.ts";
import { blockingFirst } from "../../reports/wording.ts";
import { type CommentMark, type CommentState, markIn, markOf } from "./markers.ts";
import { relocateLine, shownLines } from "./patch.ts";
import type { Post } from "./pull-request.ts";
import { type Suggestion, suggestionFor } from "./suggestion.ts";
import type { ThreadChange } from "./threads.ts";

/** More would bury the conversation, and GitHub allows 80 writes a minute. The body lists the rest. */
const MOST_OPEN_COMMENTS = 40;

export interface PullRequestState {
  name: string;
  /** Our own line comments. */
  comments: readonly Post[];
  patches: ReadonlyMap<string, string>;
  /** Whether the judged tree is the head's, rather than its merge with the base. */
  isHeadJudged: boolean;
}

/** What an open line comment says. */
export interface OpenComment {
  finding: Finding;
  mark: CommentMark;
  suggestion?: Suggestion;
}

/** "show" makes a comment say what its finding says now: the same id may have come back, or have come to block. */
export type CommentEdit =
  ({ kind: "show"; post: Post } & OpenComment) | { kind: "close"; post: Post; mark: CommentMark };

export interface PlacedFinding extends OpenComment {
  line: number;
}

export interface ReviewPostPlan {
  /** The findings that have an open comment already. */
  alreadyPosted: Finding[];
  additions: PlacedFinding[];
  edits: CommentEdit[];
  /** Only a finding that has just gone or come back moves its thread, so what a person did with one stands. */
  threads: ThreadChange[];
}

export function planFor(verdict: Verdict, pullRequest: PullRequestState): ReviewPostPlan {
  const unposted = new Map(verdict.findings.map((finding) => [markOf(finding).id, finding]));
  const present = new Set(unposted.keys());
  const standing: Finding[] = [];
  const edits: CommentEdit[] = [];
  const threads: ThreadChange[] = [];
  for (const post of pullRequest.comments) {
    const mark = markIn(post.body, pullRequest.name);
    if (!mark) continue;
    const finding = unposted.get(mark.id);
    unposted.delete(mark.id);
    if (finding && mark.state === "open") standing.push(finding);
    if (finding && mark.state === "resolved") threads.push({ post, isResolved: false });
    if (finding) edits.push({ kind: "show", post, ...rewritten(post, finding, pullRequest) });
    else if (mark.state === "open" && !present.has(mark.id)) {
      const state = commentStateOf(mark, post.path ?? "", verdict, pullRequest);
      if (state === "resolved") threads.push({ post, isResolved: true });
      if (state !== "open") edits.push({ kind: "close", post, mark: { ...mark, state } });
    }
  }
  const room = Math.max(0, MOST_OPEN_COMMENTS - (present.size - unposted.size));
  // A line comment asks for an answer, and a difference that the change means to make needs none.
  const wanted = [...unposted.values()].filter((finding) => !isMereDifference(finding));
  return {
    alreadyPosted: standing,
    edits,
    threads,
    additions: blockingFirst(wanted)
      .flatMap((finding) => placed(finding, pullRequest) ?? [])
      .slice(0, room),
  };
}

/** A finding that the verdict lacks is gone only if its gate looked, or had nothing left to look at. */
function commentStateOf(
  { id, gate, patch }: CommentMark,
  file: string,
  { waived = [], gates, passed, route, change, review }: Verdict,
  { patches }: PullRequestState,
): CommentState {
  if (waived.some((finding) => markOf(finding).id === id)) return "waived";
  if (change.paths) return "open";
  if (change.files === 0) return "resolved";
  const row = gates.find((each) => each.gate === gate);
  if (!row || row.gaps?.length || row.faults?.length || row.notCompared?.length) return "open";
  if (row.leftOut?.some((left) => left.file === file)) return "open";
  // A model may miss today what it saw yesterday, so its silence about the same code shows nothing.
  const isRechecked = review?.accepted?.some((fixed) => fixed.file === file);
  if (patch === digestOf(patches.get(file)) && !isRechecked) return "open";
  // While code is changed, a skip may mean a hotfix, a quick profile or a missing reviewer.
  const isWithdrawn = !patches.has(file) && passed && (route === "docs" || route === "chore");
  return ["PASS", "WARN", "FAIL", ...(isWithdrawn ? ["SKIP"] : [])].includes(row.result)
    ? "resolved"
    : "open";
}

function placed(finding: Finding, pullRequest: PullRequestState): PlacedFinding | undefined {
  const { patches, isHeadJudged } = pullRequest;
  const shown = shownLines(patches.get(finding.file) ?? "");
  const line = isHeadJudged ? finding.line : relocateLine(finding, shown);
  if (line === undefined || !shown.has(line)) return undefined;
  const suggestion = suggestionFor(finding, line, shown, isHeadJudged);
  return { finding, mark: markFor(finding, pullRequest), line, suggestion };
}

/** A comment cannot be moved, and a suggestion replaces the lines that its comment is on. */
function rewritten({ line, start_line }: Post, finding: Finding, pullRequest: PullRequestState): OpenComment {
  const { suggestion } = placed(finding, pullRequest) ?? {};
  const fits = suggestion?.end === line && suggestion?.start === (start_line ?? line);
  return { finding, mark: markFor(finding, pullRequest), ...(fits && { suggestion }) };
}

function markFor(finding: Finding, { patches }: PullRequestState): CommentMark {
  return {
    ...markOf(finding),
    ...(finding.gate === "review" && { patch: digestOf(patches.get(finding.file)) }),
  };
}

/** Hunks' headers are left out, since an edit to the base shifts their numbers. */
function digestOf(patch = ""): string {
  return digest(patch.replace(/^@@.*/gm, "")).slice(0, 12);
}
