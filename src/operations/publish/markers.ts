// The hidden first line by which Proofmark knows its posts. Further down, a marker is only quoted text.
import type { Finding } from "../../core/finding.ts";

export type CommentState = "open" | "resolved" | "waived";

/** What a line comment is about. */
export interface CommentMark {
  id: string;
  gate: string;
  state: CommentState;
  /** On a model's finding: a digest of its file's patch when it was last reported. */
  patch?: string;
}

const COMMENT_MARKER = /^<!-- proofmark:1 (\S+) finding (\S+) (\S+) (open|resolved|waived)(?: (\w+))? -->/;

/** `name` tells apart the jobs that post to one pull request. */
export function reviewMarker(name: string): string {
  return `<!-- proofmark:1 ${word(name)} review -->`;
}

export function commentMarker(name: string, { id, gate, state, patch }: CommentMark): string {
  return `<!-- proofmark:1 ${word(name)} finding ${id} ${gate} ${state}${patch ? ` ${patch}` : ""} -->`;
}

export function markOf({ id, gate }: Finding): CommentMark {
  return { id: word(id), gate: word(gate), state: "open" };
}

export function markIn(body: string, name: string): CommentMark | undefined {
  const [, owner, id, gate, state, patch] = COMMENT_MARKER.exec(body) ?? [];
  return owner === word(name) && id && gate ? { id, gate, state: state as CommentState, patch } : undefined;
}

/** Nothing that a verdict holds may end the HTML comment. */
function word(text: string): string {
  return text.slice(0, 64).replace(/[^\w.-]|(?<=-)-/g, "_") || "_";
}
