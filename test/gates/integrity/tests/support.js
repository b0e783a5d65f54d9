import { digest } from "../../../../src/core/hash.ts";
import { checkWeakenedTests } from "../../../../src/gates/integrity/tests/index.ts";
import { treeOf } from "../in-memory.js";

const MARKS = { P1: "!", P2: "", P3: "?" };
const NO_HISTORY = { tryGit: async () => ({ stdout: "" }) };

/** The one hunk that lies between the lines that two texts begin and end with. */
function hunkBetween(before = "", after = "") {
  const [a, b] = [before.split("\n"), after.split("\n")];
  let [head, tail] = [0, 0];
  const shortest = Math.min(a.length, b.length);
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const range = (lines) => ({ start: head + 1, count: lines.length - head - tail });
  return { removed: range(a), added: range(b) };
}

/** The rules that an edit of `{path: text}` breaks, with "!" after a block and "?" after a note. Null deletes a file. */
export async function rulesFor(base, edits, intent = "") {
  const version = (path, text) =>
    typeof text === "string" ? { path, text, kind: "text", blob: digest(text) } : undefined;
  const files = Object.entries(edits).map(([path, text]) => ({
    path,
    status: text === null ? "deleted" : path in base ? "modified" : "added",
    before: version(path, base[path]),
    after: version(path, text),
    hunks: [hunkBetween(base[path], text ?? "")],
  }));
  const { findings } = await checkWeakenedTests(
    { files, intent },
    { head: treeOf({ ...base, ...edits }), repository: NO_HISTORY },
  );
  return findings.map(({ rule, severity }) => rule + MARKS[severity]).join(" ");
}
