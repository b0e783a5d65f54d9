import { addedLines, type ChangedFile, headLineOf } from "../../core/change.ts";
import { squeeze } from "../../core/text.ts";
import type { ParseError, SourceText } from "./parser.ts";

type BaseAndHead = Record<"base" | "head", SourceText>;
type FindErrors = (source: SourceText) => Promise<ParseError[]>;

/** How many old errors are set aside, at most, to see what lies behind them. */
const MAX_SET_ASIDE = 3;

/** The first of the head's errors that the change brought in, given a base in the same language. */
export async function introducedError(
  file: ChangedFile,
  sides: BaseAndHead,
  headErrors: ParseError[],
  check: FindErrors,
): Promise<ParseError | undefined> {
  let { base, head } = sides;
  let baseErrors = await check(base);
  if (baseErrors.length === 0) return headErrors[0];

  const written = addedLines(file);
  const isOld = oldErrorTest(file, sides, baseErrors);
  const [first] = headErrors;
  if (first && written.has(first.line) && !isOld(first)) return first;

  // Most parsers stop at the first error, or are confused after it. Blank it out on both sides and ask again.
  for (let round = 0; round < MAX_SET_ASIDE && baseErrors[0]; round++) {
    const { line } = baseErrors[0];
    if (written.has(headLineOf(file, line))) return undefined;
    head = withoutBlockAt(head, headLineOf(file, line));
    base = withoutBlockAt(base, line);
    baseErrors = await check(base);
  }
  if (baseErrors.length > 0) return undefined;
  const [hidden] = await check(head);
  return hidden && written.has(hidden.line) && !isOld(hidden) ? hidden : undefined;
}

/** An error is old if its line stood in the base, or took the place of a line that was already wrong. */
function oldErrorTest(
  file: ChangedFile,
  sides: BaseAndHead,
  baseErrors: ParseError[],
): (error: ParseError) => boolean {
  const baseLines = sides.base.text.split("\n");
  const headLines = sides.head.text.split("\n");
  const gist = ({ message }: ParseError): string => message.replace(/\d+/g, "");
  return (error: ParseError): boolean =>
    baseErrors.some((old) => {
      if (squeeze(baseLines[old.line - 1] ?? "") === squeeze(headLines[error.line - 1] ?? "")) return true;
      const hunk = file.hunks.find(
        ({ added }) => added.start <= error.line && error.line < added.start + added.count,
      );
      const moved = headLineOf(file, old.line);
      // An error at the very end, such as a missing brace, follows the end as the file grows.
      const isAtEnd = old.line >= baseLines.length - 1 && error.line >= headLines.length - 1;
      const wasEdited = hunk?.added.start === moved && hunk.removed.count > 0;
      return wasEdited || (isAtEnd && gist(old) === gist(error));
    });
}

/** Blanks a line, those indented under it, and the bracket that closes them. */
function withoutBlockAt(source: SourceText, line: number): SourceText {
  const lines = source.text.split("\n");
  const indentOf = (text = ""): number => text.search(/\S|$/);
  const indent = indentOf(lines[line - 1]);
  let end = line;
  while (end < lines.length && (lines[end] === "" || indentOf(lines[end]) > indent)) end++;
  if (indentOf(lines[end]) === indent && /^\s*([)\]}]|end\b)/.test(lines[end] ?? "")) end++;
  return { path: source.path, text: lines.fill("", line - 1, end).join("\n") };
}
