import { diffArrays } from "diff";
import { digest } from "../../../../src/core/hash.ts";
import { treeOf } from "../../integrity/in-memory.js";

function hunksBetween(before = "", after = "") {
  const hunks = [];
  const next = { removed: 1, added: 1 };
  let open;
  for (const { removed, added, count } of diffArrays(before.split("\n"), after.split("\n"))) {
    if (!removed && !added) open = undefined;
    else {
      open ??= { removed: { start: next.removed, count: 0 }, added: { start: next.added, count: 0 } };
      if (!hunks.includes(open)) hunks.push(open);
      open[added ? "added" : "removed"].count += count;
    }
    if (!added) next.removed += count;
    if (!removed) next.added += count;
  }
  return hunks;
}

/** A gate's input for an edit of `{path: text}`, with no repository. Null deletes a file. */
export function inputFor(base, edits, intent = "") {
  const version = (path, text) =>
    typeof text === "string" ? { path, text, kind: "text", blob: digest(text) } : undefined;
  const files = Object.entries(edits).map(([path, text]) => ({
    path,
    status: text === null ? "deleted" : path in base ? "modified" : "added",
    before: version(path, base[path]),
    after: version(path, text),
    hunks: hunksBetween(base[path], text ?? ""),
  }));
  const context = { base: { read: async (path) => base[path] }, head: treeOf({ ...base, ...edits }) };
  return { change: { files, intent }, context };
}
