import { diffLines } from "diff";
import { expect, test } from "vitest";
import { newDiagnostics } from "../../../src/gates/lint/difference.ts";

function changed(path, before, after) {
  const hunks = [];
  let [old, current] = [1, 1];
  let open;
  for (const { added, removed, count } of diffLines(before, after)) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { removed: { start: old, count: 0 }, added: { start: current, count: 0 } };
      hunks.push(open);
    }
    if (open) open[added ? "added" : "removed"].count += count;
    if (!added) old += count;
    if (!removed) current += count;
  }
  return { path, before: { path, text: before }, after: { path, text: after }, hunks };
}

/** A linter that objects to each `bad(...)`, and quotes the line's number as some tools do. */
function lint(files, side) {
  return files.flatMap((file) =>
    file[side].text.split("\n").flatMap((text, index) =>
      [...text.matchAll(/bad\(/g)].map((match) => {
        const place = { file: file[side].path, line: index + 1, column: match.index + 1 };
        return { ...place, rule: "bad", message: `bad call on line ${place.line}` };
      }),
    ),
  );
}

const lines = (text) => (text ? `${text.replaceAll("|", "\n")}\n` : "");

test.each([
  ["is silent on a line that shifted", { a: ["bad(x)", "new|bad(x)"] }, []],
  ["is silent on a line that was edited", { a: ["bad(x)", "  bad(y, z)"] }, []],
  ["is silent on a line that moved down", { a: ["bad(x)|p|q", "p|q|bad(x)"] }, []],
  ["is silent on code that moved to another file", { a: ["p|bad(x)", "p"], b: ["", "q|  bad(x)"] }, []],
  ["is silent on code edited as it moved", { a: ["f = bad(x, y)", ""], b: ["", "export f = bad(x, y)"] }, []],
  ["reports a copy, at the copy", { a: ["p|bad(x)", "bad(x)|p|bad(x)"] }, ["a:1"]],
  ["reports a copy in another file", { a: ["bad(x)", "bad(x)|p"], b: ["", "bad(x)"] }, ["b:1"]],
  ["reports a second on the same line", { a: ["bad(x)", "bad(x) + bad(x)"] }, ["a:1"]],
  ["reports the new one beside an edited one", { a: ["bad(x, y)", "bad(z)|bad(x, y, 1)"] }, ["a:1"]],
  ["reports one though another was fixed", { a: ["bad(x)|p|q", "p|q|bad(other)"] }, ["a:3"]],
])("the comparison %s", (_, versions, expected) => {
  const files = Object.entries(versions).map(([path, texts]) => changed(path, ...texts.map(lines)));
  const fresh = newDiagnostics(lint(files, "before"), lint(files, "after"), files);
  expect(fresh.map(({ file, line }) => `${file}:${line}`)).toEqual(expected);
});

test("a reworded message at the same spot is old, but one at another column is new", () => {
  const at = (column, message) => ({ file: "a", line: 1, column, rule: "r", message });
  expect(newDiagnostics([at(5, "lacks x in {a}")], [at(5, "lacks x in {a, b}")], [])).toEqual([]);
  expect(newDiagnostics([at(8, "os is unused")], [at(12, "sys is unused")], [])).toHaveLength(1);
});
