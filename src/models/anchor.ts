import type { ChangedFile } from "../core/change.ts";
import type { Finding } from "../core/finding.ts";
import type { Claim } from "../core/review/claim.ts";
import { maskSecrets } from "../core/secrets/mask.ts";
import { linesOf } from "../core/text.ts";
import { withoutGutter } from "./listing.ts";

/** The code and the findings that a claim is checked against. */
export interface AnchorContext {
  files: readonly ChangedFile[];
  /** The head's text of each of `pathsMeant` that exists there. */
  headTexts: ReadonlyMap<string, string>;
  /** What the deterministic gates found. */
  earlier: readonly Finding[];
}

export type ClaimDecision = { kind: "kept"; claim: Claim } | { kind: "dropped"; reason: string };

/** The paths that a reviewer may mean by `file`, likeliest first. */
export function candidatePaths(file: string): string[] {
  const tidy = file.trim().replaceAll("\\", "/");
  const relative = tidy.replace(/^\.?\//, "");
  return [...new Set([file, relative, relative.replace(/^[ab]\//, "")])];
}

/** Moves a claim to the line that it quotes, or drops it if that code does not exist or is already reported. */
export function anchor(claim: Claim, { files, headTexts, earlier }: AnchorContext): ClaimDecision {
  const changedAs = (path: string): ChangedFile | undefined =>
    files.find((file) => file.path === path) ?? files.find((file) => file.before?.path === path);
  const named = candidatePaths(claim.file).find((path) => headTexts.has(path) || changedAs(path));
  if (named === undefined) return { kind: "dropped", reason: "The file does not exist." };

  const changed = changedAs(named);
  const headText = changed ? (changed.after?.text ?? "") : maskSecrets(headTexts.get(named) ?? "");
  for (const quote of [claim.quote, withoutGutter(claim.quote)]) {
    const places = [...linesQuoted(headText, quote), ...(changed ? removalsQuoted(changed, quote) : [])];
    const [line] = places.sort((a, b) => Math.abs(a - claim.line) - Math.abs(b - claim.line));
    if (line === undefined) continue;
    const anchored = { ...claim, file: changed?.path ?? named, line, quote };
    const known = earlier.find((finding) => repeatsFinding(anchored, finding));
    if (known) return { kind: "dropped", reason: `It repeats ${known.rule}, from the ${known.gate} gate.` };
    return { kind: "kept", claim: anchored };
  }
  return { kind: "dropped", reason: "The quoted code is not in the file." };
}

/** The lines of `text` on which `quote` starts, white space aside. */
export function linesQuoted(text: string, quote: string): number[] {
  const wanted = withoutSpace(quote);
  if (wanted === "") return [];
  const lines = linesOf(text).map(withoutSpace);
  const whole = lines.join("");
  const found: number[] = [];
  let next = whole.indexOf(wanted);
  let end = 0;
  for (const [index, line] of lines.entries()) {
    end += line.length;
    if (next === -1) break;
    if (next >= end) continue;
    found.push(index + 1);
    next = whole.indexOf(wanted, end);
  }
  return found;
}

export function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Where, at head, the removed code that holds `quote` used to be. Zero if the whole file is gone. */
function removalsQuoted(file: ChangedFile, quote: string): number[] {
  const lastLine = linesOf(file.after?.text ?? "").length;
  const length = linesOf(quote.trim()).length;
  const starts = linesQuoted(file.before?.text ?? "", quote);
  return file.hunks
    .filter(({ removed }) => removed.count > 0)
    .filter(({ removed }) =>
      starts.some((at) => at < removed.start + removed.count && at + length > removed.start),
    )
    .map(({ added }) => Math.min(added.start, lastLine));
}

/** Sharing a line is not enough: a lint warning must not hide a different defect beside it. */
function repeatsFinding(claim: Claim, finding: Finding): boolean {
  const lastLine = claim.line + linesOf(claim.quote.trim()).length - 1;
  if (finding.file !== claim.file || finding.line < claim.line || finding.line > lastLine) return false;
  if (finding.rule.toLowerCase().split("/").at(-1) === claim.rule) return true;
  return sharesMostWords(claim.issue, `${finding.rule} ${finding.issue}`);
}

/** Whether half of the words of `issue`, or more, were said before. */
export function sharesMostWords(issue: string, before: string): boolean {
  const [said, known] = [wordsOf(issue), wordsOf(before)];
  const shared = [...said].filter((word) => known.has(word));
  return shared.length > 0 && shared.length * 2 >= said.size;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\d]{4,}/gu));
}
