import { addedLines, type ChangedFile, type FileVersion } from "../../core/change.ts";
import { parseWith } from "../../languages/grammars.ts";
import { languageOf } from "../../languages/index.ts";
import { endLineOf, findKinds, lineOf } from "../../languages/nodes.ts";
import { MAX_PARSED_LENGTH } from "../../languages/parse.ts";
import { roleOf } from "../../languages/roles.ts";

const OUTER_MARKER = /^(<{7}|>{7})( |$)/m;
const ANY_MARKER = /^((<{7}|\|{7}|>{7})( .*)?|={7})$/gm;

/** The lines where conflicts that the change brought in begin. */
export function newConflicts(file: ChangedFile, after: FileVersion): number[] {
  const conflicts = conflictsIn(after);
  const old = file.before && conflicts.length > 0 ? conflictsIn(file.before) : [];
  if (conflicts.length <= old.length) return [];
  const written = addedLines(file);
  const fresh = conflicts.filter((markers) => markers.some((line) => written.has(line)));
  return fresh.flatMap((markers) => markers.slice(0, 1));
}

/** For each conflict, the lines of its `<<<<<<<` and `>>>>>>>`. Half-resolved ones have only one of the two. */
function conflictsIn({ path, text }: FileVersion): number[][] {
  if (!OUTER_MARKER.test(text)) return [];
  const isQuoted = quotedLines(path, text);
  const lines = text.split("\n");
  const conflicts: number[][] = [];
  let open: number[] | undefined;
  for (const [index, line] of lines.entries()) {
    if (!OUTER_MARKER.test(line) || isQuoted(index + 1)) continue;
    if (line.startsWith("<")) {
      open = [index + 1];
      conflicts.push(open);
    } else {
      if (open) open.push(index + 1);
      else conflicts.push([index + 1]);
      open = undefined;
    }
  }
  // In prose, seven `>` may be a deep quotation.
  const isProse = roleOf(path, text) === "docs";
  return conflicts.filter(([line = 0]) => !isProse || lines[line - 1]?.startsWith("<"));
}

function quotedLines(path: string, text: string): (line: number) => boolean {
  const spans = stringSpans(path, text) ?? fencedSpans(path, text);
  return (line) => spans.some(([first, last]) => first < line && line <= last);
}

type Span = [first: number, last: number];

function stringSpans(path: string, text: string): Span[] | undefined {
  const language = languageOf(path, text);
  if (!language || text.length > MAX_PARSED_LENGTH) return undefined;
  // Markers derail a grammar (to a shell's, one opens a here-document), so it reads a plain word in their place.
  const root = parseWith(language.grammar, text.replace(ANY_MARKER, "marker"));
  return findKinds(root, language.kinds.strings)
    .filter((node) => node.kind() !== "jsx_text")
    .map((node) => [lineOf(node) - (node.kind() === "heredoc_body" ? 1 : 0), endLineOf(node)]);
}

const FENCES: [file: RegExp, fence: RegExp][] = [
  [/\.(md|mdx|markdown)$/i, /^ {0,3}(`{3,}|~{3,})/],
  [/\.(adoc|asciidoc)$/i, /^(-{4,}|\.{4,})$/],
  [/\.toml$/, /^(?:[^"']*)("""|''')[^"']*$/],
];

function fencedSpans(path: string, text: string): Span[] {
  const pattern = FENCES.find(([file]) => file.test(path))?.[1];
  const spans: Span[] = [];
  let open: { line: number; fence: string } | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const fence = pattern?.exec(line)?.[1];
    if (!fence) continue;
    if (!open) {
      open = { line: index + 1, fence };
    } else if (fence.startsWith(open.fence)) {
      spans.push([open.line, index + 1]);
      open = undefined;
    }
  }
  return spans;
}
