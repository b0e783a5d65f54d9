import type { ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import type { Gate } from "../gate.ts";
import { roleOfChanged } from "../scan.ts";
import { unrelatedFiles } from "./foreign.ts";
import { type CosmeticEdit, editsOf, type FileEditSummary } from "./noise.ts";

const NOISE: Record<CosmeticEdit, { rule: string; changed: string }> = {
  whitespace: { rule: "whitespace-only", changed: "white space" },
  quotes: { rule: "quote-style", changed: "the style of quotes" },
  comments: { rule: "comment-only", changed: "comments" },
};

const MOST_FILES_APART = 3;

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
    if (!first || alike.length <= MOST_FILES_APART) return alike;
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
