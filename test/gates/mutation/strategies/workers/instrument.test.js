import vm from "node:vm";
import ts from "typescript";
import { expect, test } from "vitest";
import { applyMutant } from "../../../../../src/core/mutation/mutant.ts";
import { instrument } from "../../../../../src/gates/mutation/strategies/workers/javascript/instrument.ts";
import { SWITCHBOARD, Switchboard } from "../../../../../src/testing/harness/switches/switchboard.ts";

function mutantsIn(text, edits) {
  return edits.map(([original, replacement, site = "expression"], index) => {
    const start = text.indexOf(original);
    return { id: index + 1, start, end: start + original.length, site, original, replacement };
  });
}

function evaluate(text, board) {
  const context = { [SWITCHBOARD]: board };
  vm.runInNewContext(text, context);
  return JSON.stringify(context.result);
}

function boardWith(id, limit) {
  const board = new Switchboard();
  board.select(id, limit);
  return board;
}

test.each([
  [
    "nested sites",
    "result = 1 + 2 * 3",
    [
      ["1 + 2 * 3", "1 - 2 * 3"],
      ["2 * 3", "2 / 3"],
      ["2 * 3", "0"],
    ],
  ],
  ["code without semicolons", "result = []\nresult.push(1)\nresult.push(2)", [["result.push(1)", "0"]]],
  ["text beyond ASCII", "\uFEFFresult = 'é😀'\r\nresult += 1 + 2", [["1 + 2", "1 - 2"]]],
  [
    "a dangling else",
    "result = 0; if (!result) result = 1; else result = 2;",
    [["result = 1;", ";", "statement"]],
  ],
  [
    "a loop's body",
    "result = 0; for (const n of [1, 2]) result += n;",
    [
      ["result += n;", ";", "statement"],
      ["result += n", "result -= n"],
    ],
  ],
  [
    "a replacement of many lines",
    "result = f(1)\nfunction f(n) { return n }",
    [
      [
        "f(1)",
        "f((() => { // one\n let a = `x\n\\t${2}`\n for (let i = 0; i < 2; i++) a += /a b/.source\n return a\n})())",
      ],
    ],
  ],
])("switching agrees with editing for %s", (_name, source, edits) => {
  const text = `${source}\n// end`;
  const mutants = mutantsIn(text, edits);
  const compiled = instrument("a.js", text, mutants);

  expect(compiled.switched).toEqual(mutants);
  expect(compiled.text.split("\n").indexOf("// end")).toBe(text.split("\n").indexOf("// end"));
  expect(evaluate(compiled.text, boardWith(0))).toBe(evaluate(text));
  for (const mutant of mutants) {
    expect(evaluate(compiled.text, boardWith(mutant.id))).toBe(evaluate(applyMutant(text, mutant)));
  }
});

test.each([
  ["a.b()", "a.b", "expression"],
  ["a?.b().c", "a?.b()", "expression"],
  ["a.b = 1", "a.b", "expression"],
  ["enum E { A = 1 + 2 }", "1 + 2", "expression"],
  ["let a = 1;", "let a = 1;", "statement"],
  ["up: for (;;) { continue up }", "for (;;) { continue up }", "statement"],
])("leaves out a site that a switch would change: %s", (text, original, site) => {
  expect(instrument("a.ts", text, mutantsIn(text, [[original, "x", site]]))).toEqual({ text, switched: [] });
});

test("tells what ran while the file loaded from what ran later", () => {
  const text = "var limit = 1 + 1; function later() { return 2 + 2 } function never() { return 3 + 3 }";
  const board = boardWith(0);
  const mutants = mutantsIn(text, [
    ["1 + 1", "0"],
    ["2 + 2", "0"],
    ["3 + 3", "0"],
  ]);
  evaluate(`${instrument("a.js", text, mutants).text} later()`, board);

  expect(board.drain()).toEqual({ reached: [1, 2], hits: { 1: 1, 2: 1 }, atLoad: [1], steps: 2 });
});

test("breaks an endless loop, even one that catches errors", () => {
  const text = "var go = 1 > 2; while (go) { try { go.x() } catch {} }";
  const board = boardWith(1, 100);

  expect(() => evaluate(instrument("a.js", text, mutantsIn(text, [["1 > 2", "true"]])).text, board)).toThrow(
    "for ever",
  );
  expect(board.runaway).toBe(true);
});

test.each(["// note\n", "/** note */\n", "#!/usr/bin/env node\nlet z = 1\n"])(
  "switches type checks off after %j",
  (top) => {
    const text = `${top}export const a: number = 1 + 2;\n// end`;
    const compiled = instrument("a.ts", text, mutantsIn(text, [["1 + 2", "'x'"]])).text;

    expect(ts.createSourceFile("a.ts", compiled, ts.ScriptTarget.Latest).checkJsDirective.enabled).toBe(
      false,
    );
    expect(compiled.split("\n").indexOf("// end")).toBe(text.split("\n").indexOf("// end"));
  },
);
