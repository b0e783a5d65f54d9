import type { ChangedFile, FileVersion } from "../../core/change.ts";
import { endLineOf, kindOf, lineOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import type { SyntaxParser } from "./parser.ts";

interface GrammarError {
  line: number;
  endLine: number;
}

/** The grammar marks what it skipped as ERROR, and stands an empty leaf in for each token that it missed. */
const BROKEN = {
  rule: {
    any: [
      { kind: "ERROR" },
      // Asking for a leaf first spares reading the text of every other node.
      { all: [{ not: { has: { not: { kind: "ERROR" } } } }, { regex: "^$" }] },
    ],
  },
};
const MAY_BE_EMPTY = /content|body|program|module|source_file|translation_unit/;

/** Where the grammar stumbles. */
function grammarErrorsIn(version: FileVersion, parser: SyntaxParser): GrammarError[] {
  const parsed = parse(version);
  if (!parsed) return [];
  const broken = parsed.root.findAll(BROKEN).filter((node) => !MAY_BE_EMPTY.test(kindOf(node)));
  const tolerated = parser.external?.tolerated?.(parsed) ?? [];
  return [
    ...broken.map((node) => ({ line: lineOf(node), endLine: endLineOf(node) })),
    ...tolerated.map((line) => ({ line, endLine: line })),
  ];
}

/** The first line where the grammar stumbles and the change may be the cause. */
export function newGrammarError(
  file: ChangedFile,
  after: FileVersion,
  parser: SyntaxParser,
): number | undefined {
  const suspects = grammarErrorsIn(after, parser);
  if (suspects.length === 0) return undefined;
  const isEdited = ({ line, endLine }: GrammarError): boolean =>
    file.hunks.some(({ added }) => added.start <= endLine && line < added.start + Math.max(added.count, 1));
  const edited = suspects.find(isEdited);
  if (edited) return edited.line;

  const old = file.before ? grammarErrorsIn(file.before, parser) : [];
  const baseLines = file.before?.text.split("\n") ?? [];
  const oldTexts = new Set(old.map(({ line }) => baseLines[line - 1]));
  const headLines = after.text.split("\n");
  const unseen = suspects.find(({ line }) => !oldTexts.has(headLines[line - 1]));
  return (unseen ?? (suspects.length > old.length ? suspects[0] : undefined))?.line;
}
