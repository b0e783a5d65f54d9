import { diffArrays } from "diff";

function version(path, text) {
  return typeof text === "string" ? { path, text, blob: `${path} ${text}`, kind: "text" } : undefined;
}

function hunksBetween(before = "", after = "") {
  const at = { removed: 1, added: 1 };
  return diffArrays(before.split("\n"), after.split("\n")).flatMap(({ added, removed, count }) => {
    const hunk = {
      removed: { start: at.removed, count: removed ? count : 0 },
      added: { start: at.added, count: added ? count : 0 },
    };
    if (!added) at.removed += count;
    if (!removed) at.added += count;
    return added || removed ? [hunk] : [];
  });
}

export function treeOf(files) {
  const texts = Object.entries(files).filter(([, text]) => text !== null);
  return {
    paths: async () => new Set(texts.map(([path]) => path)),
    readAll: async (paths) => new Map(texts.filter(([path]) => [...paths].includes(path))),
    isBinary: async () => false,
    grep: async (words) =>
      texts
        .flatMap(([file, whole]) => whole.split("\n").map((text, index) => ({ file, line: index + 1, text })))
        .filter(({ text }) => words.some((word) => text.includes(word))),
  };
}

/** Runs a check on `base` and the same files with `edits`, without git: long tables stay quick. Null deletes. */
export function checked(check, base, edits, intent = "") {
  const files = Object.entries(edits).map(([path, text]) => ({
    path,
    before: version(path, base[path]),
    after: version(path, text),
    hunks: hunksBetween(base[path], text ?? ""),
  }));
  return check({ files, intent }, { base: treeOf(base), head: treeOf({ ...base, ...edits }) });
}
