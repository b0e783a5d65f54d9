// Decides what to post, from a verdict and what the pull request already shows. No I/O.
import type { Finding } from "../../core/finding.ts";
import type { Verdict } from "../../core/verdict.ts";
import { blockingFirst } from "../../reports/wording.ts";
import { type CommentMark, type CommentState, markIn, markOf } from "./markers.ts";
import { relocateLine, shownLines } from "./placing.ts";
import type { Post } from "./pull-request.ts";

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

export function planFor(verdict: Verdict, scene: PullRequestState): ReviewPostPlan {
  const unposted = new Map(verdict.findings.map((finding) => [markOf(finding).id, finding]));
  const present = new Set(unposted.keys());
  const standing: Finding[] = [];
  const edits: CommentEdit[] = [];
  for (const post of scene.comments) {
    const mark = markIn(post.body, scene.name);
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
  return {
    alreadyPosted: standing,
    edits,
    additions: placed(blockingFirst([...unposted.values()]), scene).slice(0, room),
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
  if (!row || row.gaps?.length || row.faults?.length) return "open";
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
