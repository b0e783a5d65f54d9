// Finds definitions by indentation. That needs no grammar, so it serves every language and broken code too.
import { type LineRange, linesIn } from "../core/change.ts";

const LONGEST_DEFINITION = 150;
const NEARBY_LINES = 12;

const IMPORT = /^(import|from|use|using|require|require_relative|package|#\s*include)\b|^\S.*=\s*require\(/;
/** `}`, `) {` or `end`, at the depth of the line that they belong to; also a brace on a line of its own. */
const CONTINUATION = /^\s*([)\]}]|\{\s*$|end\b)/;

/** The lines needed to understand line `line`: its neighbours and the definition around it. */
export function linesAround(lines: readonly string[], line: number): number[] {
  const blocks = enclosingBlocks(lines, line);
  const definition = blocks.findLast((block) => block.count <= LONGEST_DEFINITION);
  const nearby = linesIn({ start: line - NEARBY_LINES, count: NEARBY_LINES * 2 + 1 });
  const wanted = [
    ...nearby,
    ...blocks.map((block) => block.start),
    ...(definition ? linesIn(definition) : []),
  ];
  return wanted.filter((number) => number >= 1 && number <= lines.length);
}

export function importLines(lines: readonly string[]): number[] {
  return lines.flatMap((text, index) => (IMPORT.test(text) ? linesIn(blockFrom(lines, index + 1)) : []));
}

/** The block that the line opens, then each that holds it, from the inside out. */
function enclosingBlocks(lines: readonly string[], line: number): LineRange[] {
  const blocks: LineRange[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (let number = Math.min(line, lines.length); number >= 1 && depth > 0; number--) {
    const text = lines[number - 1] ?? "";
    if (text.trim() === "" || CONTINUATION.test(text) || indentOf(text) >= depth) continue;
    depth = indentOf(text);
    blocks.push(blockFrom(lines, number));
  }
  return blocks;
}

/** Stops once it is past the longest definition that is shown whole: any longer is just as much too long. */
function blockFrom(lines: readonly string[], start: number): LineRange {
  const depth = indentOf(lines[start - 1] ?? "");
  let count = 1;
  for (let number = start + 1; number <= lines.length && count <= LONGEST_DEFINITION; number++) {
    const text = lines[number - 1] ?? "";
    if (text.trim() === "") continue;
    const indent = indentOf(text);
    if (indent < depth || (indent === depth && !CONTINUATION.test(text))) break;
    count = number - start + 1;
  }
  return { start, count };
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}
