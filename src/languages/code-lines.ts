import { addedLines, type ChangedFile, type FileVersion } from "../core/change.ts";
import { linesOf } from "../core/text.ts";
import { findKinds } from "./nodes.ts";
import { type ParsedFile, parse } from "./parse.ts";

/** A file's lines, each in its place, with the comments left out. */
export function codeLinesOf(version: FileVersion): string[] {
  const parsed = parse(version);
  return linesOf(parsed ? withoutComments(parsed) : version.text);
}

/** The added lines, less those where only a comment changed. */
export function rewrittenLines(file: ChangedFile): Set<number> {
  const lines = addedLines(file);
  const inPlace = file.hunks.filter(({ added, removed }) => added.count === removed.count);
  if (!file.before || !file.after || inPlace.length === 0) return lines;
  const [was, is] = [codeLinesOf(file.before), codeLinesOf(file.after)];
  for (const { added, removed } of inPlace) {
    for (let offset = 0; offset < added.count; offset++) {
      const [old, fresh] = [was[removed.start + offset - 1], is[added.start + offset - 1]];
      if (old?.trimEnd() === fresh?.trimEnd()) lines.delete(added.start + offset);
    }
  }
  return lines;
}

function withoutComments({ root, language, text }: ParsedFile): string {
  let kept = "";
  let from = 0;
  for (const comment of findKinds(root, language.kinds.comments)) {
    const { start, end } = comment.range();
    if (start.index < from) continue;
    kept += text.slice(from, start.index) + text.slice(start.index, end.index).replace(/[^\n]+/g, "");
    from = end.index;
  }
  return kept + text.slice(from);
}
