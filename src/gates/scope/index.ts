import { posix } from "node:path";
import { type ChangedFile, linesAt } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { wordSet } from "../../core/patterns.ts";
import { count, linesOf } from "../../core/text.ts";
import type { Gate } from "../gate.ts";
import { isSource, roleOfChanged } from "../scan.ts";
import { type CosmeticEdit, editsOf, type FileEditSummary } from "./noise.ts";

const NOISE: Record<CosmeticEdit, { rule: string; changed: string }> = {
  whitespace: { rule: "whitespace-only", changed: "white space" },
  quotes: { rule: "quote-style", changed: "the style of quotes" },
  comments: { rule: "comment-only", changed: "comments" },
};

const MAX_SEPARATE_FINDINGS = 3;

/** Edits that make a change longer to read and do nothing for it. Only ever advice. */
export const scope: Gate = async (change) => {
  const files = change.files.filter(isHandWritten);
  const all = files.map((file) => editsOf(file));
  const working = all.filter((edits) => edits.hasSubstance).map((edits) => edits.file);
  // Where nothing has substance, tidying is what the change is for.
  const findings =
    working.length > 0 ? [...folded(all.flatMap(noiseIn)), ...unrelatedFiles(working, change.intent)] : [];
  return { findings, summary: count(files.length, "file") };
};

function isHandWritten(file: ChangedFile): boolean {
  return file.after?.kind === "text" && ["source", "test", "config"].includes(roleOfChanged(file));
}

/** A formatter touches many files at once, and that is one thing to tell. */
function folded(findings: Observation[]): Observation[] {
  return [...groupBy(findings, ({ rule }) => rule).values()].flatMap((alike) => {
    const [first, ...others] = alike;
    if (!first || alike.length <= MAX_SEPARATE_FINDINGS) return alike;
    const issue = `${first.issue} The same goes for ${count(others.length, "other file")}.`;
    return { ...first, issue, detail: others.map(({ file }) => file).join("\n") };
  });
}

function noiseIn({ file, noise, hasSubstance }: FileEditSummary): Observation[] {
  // Beside real work, spacing follows from it, and a comment may well describe it.
  const kinds = [...noise].filter(([kind]) => !hasSubstance || kind === "quotes");
  return kinds.map(([kind, lines]) => ({
    rule: NOISE[kind].rule,
    file: file.path,
    line: lines[0] ?? 0,
    severity: "P3",
    blocks: "never",
    subject: kind,
    issue: `Only ${NOISE[kind].changed} changed ${lines.length > 1 ? `here and in ${count(lines.length - 1, "other place")}` : "here"}.`,
    suggestion: "Undo it or commit it on its own, unless the change needs it.",
  }));
}

/** Words that any intent or any code may hold, and so tie nothing together. */
const COMMON =
  wordSet(`the and for with from that this when not are was use add fix new now can all any out src lib app index main test
  import export const let var def func function class return public private static void self else true false null
  none string type async await`);

/**
 * Source files that share no word with the stated intent, nor with a changed file that does. Silent unless the
 * intent is plainly about most of the change, as a vague one would make every file look unrelated.
 */
function unrelatedFiles(files: readonly ChangedFile[], intent: string): Observation[] {
  const stated = wordsIn(intent);
  if (stated.size === 0) return [];
  const sources = files.filter(isSource).map((file) => ({ file, words: wordsOfEdit(file) }));
  const isAbout = (words: Set<string>, others: Set<string>): boolean =>
    [...words].some((word) => others.has(word));
  const related = sources.filter(({ words }) => isAbout(words, stated));
  if (related.length * 2 < sources.length) return [];

  const reached = new Set(related.flatMap(({ words }) => [...words]));
  return sources
    .filter(({ words }) => !isAbout(words, reached))
    .map(({ file }) => ({
      rule: "foreign-file",
      file: file.path,
      line: 0,
      severity: "P3",
      blocks: "never",
      confidence: 0.5,
      issue:
        "This file seems unrelated: its edit shares no word with the description of the change, or with the edits that fit it.",
      suggestion: "Commit it on its own, or say in the commit message why it belongs.",
    }));
}

function wordsOfEdit({ path, before, after, hunks }: ChangedFile): Set<string> {
  const [was, is] = [linesOf(before?.text ?? ""), linesOf(after?.text ?? "")];
  const edited = hunks.flatMap(({ removed, added }) => [linesAt(was, removed), linesAt(is, added)]);
  return wordsIn(`${posix.dirname(path)} ${posix.parse(path).name} ${edited.flat().join(" ")}`);
}

/** The parts of names, in lower case and cut short, so that "Coupons" meets "applyCoupon". */
function wordsIn(text: string): Set<string> {
  const words = (text.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const telling = words.filter((word) => word.length > 2 && !COMMON.has(word));
  return new Set(telling.map((word) => word.replace(/s$/, "").slice(0, 6)));
}
