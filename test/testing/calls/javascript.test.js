import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parseText } from "../../../src/languages/parse.ts";
import { entriesIn } from "../../../src/testing/calls/entries.ts";
import { javascriptCalls } from "../../../src/testing/calls/javascript/index.ts";
import { number, string } from "../../../src/testing/calls/javascript/samples.ts";
import { Probes } from "../../../src/testing/calls/probes.ts";
import { checkoutRoot, Project, project, tempDir } from "../../support/project.js";

const { render, assertion, callsFromSignature, whyUncallable } = javascriptCalls;
const entriesOf = (file, source) => entriesIn(file, parseText(file, source));
const linesIn = (file) => fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
const callOf = (file, name, ...args) => ({ kind: "call", callee: { kind: "name", file, name }, args });
const textOf = ({ text, reason }) => text ?? reason;

/** The backend's programs, on a folder that stands in for a workspace. The first file holds the entries. */
function harnessFor(files) {
  const folder = new Project(fs.realpathSync(tempDir())).write(files);
  const [[first, source]] = Object.entries(files);
  const write = (edits) => folder.write(Object.fromEntries(edits));
  const request = {
    entries: entriesOf(first, source),
    suite: { dir: "." },
    tree: {
      grep: async () => Object.entries(files).map(([file, text]) => ({ file, text })),
      paths: async () => new Set(Object.keys(files)),
      read: async (file) => files[file],
      readAll: async (wanted) => new Map([...wanted].map((file) => [file, files[file]])),
    },
    session: { workspace: { root: folder.root, scratch: tempDir() }, edit: write },
  };
  const run = ([program, ...args], env) => {
    const result = spawnSync(program, args, {
      cwd: folder.root,
      env: { ...process.env, ...env },
      encoding: "utf8",
    });
    expect(result.status, result.stderr).toBe(0);
  };
  return {
    folder,
    async record(script) {
      const records = tempDir();
      write((await javascriptCalls.instrument(request, records)).edits);
      run([process.execPath, script]);
      folder.write(files);
      return fs.readdirSync(records).flatMap((file) => linesIn(path.join(records, file)));
    },
    async replay(calls, edits = new Map()) {
      const { command, env } = await javascriptCalls.prepareReplay(request, edits);
      folder.write({ calls: calls.map((one) => `${JSON.stringify(one)}\n`).join("") });
      run([...command, "calls", "outcomes"], env);
      return linesIn(folder.path("outcomes"));
    },
  };
}

test("a recorded value is made again as the tests had it", async () => {
  const values = [
    '[1.5, NaN, 2n, null, undefined, true, "é\\n"]',
    '{ ["__proto__"]: 1, "a b": { c: [] } }',
    'new Map([["a", new Set([1])]])',
    "/a+/gi",
    "new Uint8Array([1, 255])",
    'new URL("https://example.test/a")',
  ];
  const harness = harnessFor({
    "same.mjs": "export const same = (value) => value;\n",
    "a.test.mjs": `import { same } from "./same.mjs";
      [${values}, new Date(2020, 1, 29, 6), Buffer.from("hi")].map(same);
      const loop = []; loop.push(loop); same(loop); same(Promise.resolve());`,
  });
  const lines = await harness.record("a.test.mjs");
  const calls = lines.flatMap(({ call }) => call ?? []);
  expect(calls.map(render)).toEqual(
    [...values, "new Date(2020, 1, 29, 6)", 'Buffer.from("hi")'].map((value) => `same(${value})`),
  );
  expect((await harness.replay(calls)).map(textOf)).toEqual([
    ...values,
    'new Date("2020-02-29T06:00:00.000Z")',
    'Buffer.from("6869", "hex")',
  ]);
  expect(lines.flatMap(({ unrecorded }) => unrecorded ?? [])).toEqual([
    "its argument contains itself",
    "it is given an object that cannot be made again (Promise)",
  ]);
});

test("a dictionary with an empty prototype is data, whatever its keys are called", async () => {
  const harness = harnessFor({
    "copy.mjs": `export const empty = () => Object.create(Object.create(null));
      export const copy = (table) => Object.assign(empty(), table);`,
    "a.test.mjs": 'import { copy, empty } from "./copy.mjs"; copy(Object.assign(empty(), { _id: 1 }));',
  });
  const { call } = (await harness.record("a.test.mjs")).find(({ entry }) => entry === 1);
  expect(render(call)).toBe("copy({ __proto__: null, _id: 1 })");
  expect(await harness.replay([call])).toEqual([{ kind: "returned", text: "{ _id: 1 }" }]);
});

test("a number drawn as a module loads counts as chance only in the results that it changes", async () => {
  const { replay } = harnessFor({
    "a.js":
      "const mark = String(Math.random()); const show = () => mark; const use = () => mark.split(mark);",
  });
  const outcomes = await replay(["show", "use"].map((name) => callOf("a.js", name)));
  expect(outcomes.map(({ usedChance }) => usedChance)).toEqual([true, undefined]);
});

test("an object is written as the calls that made and changed it", async () => {
  const harness = harnessFor({
    "stack.mjs": `export class Stack {
        constructor(limit) { this.limit = limit; this.items = []; }
        push(item) { if (this.size < this.limit) this.items.push(item); }
        get size() { return this.items.length; }
        peek() { return this.items.at(-1); }
        twice(item) { this.push(item); this.push(item); return this; }
      }
      class Pile extends Stack { constructor() { super(9) } }
      export function pile() { return new Pile(); }
      export function counter(start) { return { next: () => ++start }; }
      export const adder = (a) => (b) => a + b;
      export function worth(coin) { return coin.value; }`,
    "coin.mjs": "export class Coin { constructor(value) { this.value = value; } }",
    "a.test.mjs": `import { Stack, pile, counter, adder, worth } from "./stack.mjs";
      import { Coin } from "./coin.mjs";
      const stack = new Stack(2); stack.push("a"); stack.peek(); stack.size;
      pile().twice(7).peek();
      const ids = counter(5); ids.next(); ids.next();
      adder(1)(2); worth(new Coin(50));`,
  });
  const calls = (await harness.record("a.test.mjs"))
    .filter(({ origin }) => origin === "test")
    .map(({ call }) => call);
  const outcomes = await harness.replay(calls);
  const results = Object.fromEntries(calls.map((call, at) => [render(call), outcomes[at]]));
  expect(results).toMatchObject({
    "new Stack(2)": { text: "{ size: 0 }" },
    'new Stack(2).push("a")': { changed: "the object as { size: 1 }" },
    'const subject = new Stack(2); subject.push("a"); subject.size': { text: "1" },
    "pile().twice(7).peek()": { text: "7" },
    "const subject = counter(5); subject.next(); subject.next()": { text: "7" },
    "adder(1)(2)": { text: "3" },
    "worth(new Coin(50))": { text: "50" },
  });
});

test("functions are reached in CommonJS, in prototypes and inside a wrapper", async () => {
  const harness = harnessFor({
    "to-text.js": `(function () {
        "use strict";
        function escape(text) { var text = text || "-"; return(text); }
        function Box(value) { if (!(this instanceof Box)) return new Box(value); this.value = value; }
        Box.prototype.open = function () { return escape(this.value); };
        module.exports = function (value) { return Box(value).open(); };
        module.exports.idle = function () {};
        module.exports.tools = { *each(a, b) { yield a; yield b; }, async late(a) { return a; } };
      })();`,
    "a.test.js": `const toText = require("./to-text.js");
      toText("a"); toText.idle(); toText.tools.each(1, 2).next(); toText.tools.late(3);`,
  });
  const lines = await harness.record("a.test.js");
  const outcomes = await harness.replay(lines.map(({ call }) => call));
  expect(lines.map(({ call, origin }, at) => `${origin}: ${render(call)} → ${textOf(outcomes[at])}`)).toEqual(
    [
      'test: toText("a") → "a"',
      'source: Box("a") → {}',
      'source: new Box("a") → {}',
      'source: Box("a").open() → "a"',
      'source: escape("a") → "a"',
      "test: idle() → undefined",
      "test: tools.each(1, 2) → [1, 2]",
      "test: tools.late(3) → 3",
    ],
  );
});

test("probes tell the branches that a call takes, and leave its result as it is", async () => {
  const source = `export function half(n) {
    if (n < 0 || (n === 0)) return-1
    const whole = n % 2 === 0
    return whole ? n / 2 : { n }.n
  }`;
  const [entry] = entriesOf("a.mjs", source);
  const probes = new Probes([{ entry, lines: [2, 3] }]);
  const calls = [-1, 0, 3, 4].map((n) => callOf("a.mjs", "half", number(n)));
  const outcomes = await harnessFor({ "a.mjs": source }).replay(calls, probes.edits());
  expect(outcomes.map(textOf)).toEqual(["-1", "-1", "3", "2"]);
  expect(new Set(outcomes.map(({ branches }) => String(branches))).size).toBe(4);
  const third = probes.branchesAt([{ entry, lines: [3] }]);
  expect(outcomes.map(({ branches }) => branches.some((one) => third.has(one)))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("a callback is copied if it stands alone, and otherwise its calls are watched", async () => {
  const harness = harnessFor({
    "each.mjs": "export function each(items, visit) { return items.map((item) => visit(item)); }",
    "a.test.mjs": `import { each } from "./each.mjs";
      const seen = [];
      each([1], (n) => ({ twice: Math.abs(n) * 2, text: "seen" }));
      each([1], String);
      each([1, 2], (n) => { if (seen) seen.push(n); });`,
  });
  const lines = await harness.record("a.test.mjs");
  expect(lines.map(({ origin }) => origin)).toEqual(["test", "test", "signature"]);
  expect(await harness.replay(lines.map(({ call }) => call))).toMatchObject([
    { text: '[{ text: "seen", twice: 2 }]' },
    { text: '["1"]' },
    { changed: "its callback called with (1), (2)" },
  ]);
});

test("TypeScript is loaded with its aliases, and every call starts afresh", async () => {
  const { replay } = harnessFor({
    "src/a.ts": `import { rate } from "@/rate.js";
      import { cents } from "money";
      import data from "./data.json";
      enum Unit { Piece = 1 }
      let count = 0;
      const next = (): number => ++count * rate * cents * data.factor * Unit.Piece;
      class Tab { private size = 1; constructor(public total: number) {} add() {} }
      const open = () => new Tab(2);
      const here = () => import.meta.filename;
      async function later() { await new Promise((wake) => setTimeout(wake, 60_000)); return new Date(); }
      const pollute = () => { ({} as any).__proto__.admin = true; };
      const fail = (value: any) => value.missing();
      const long = (last: string) => "x".repeat(5000) + last;`,
    "src/rate.ts": "export const rate: number = 2;",
    "src/data.json": '{ "factor": 3 }',
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "packages/money/package.json": '{ "name": "money", "exports": { "import": "./dist/index.mjs" } }',
    "packages/money/src/index.ts": "export const cents = 100;",
    "a.test.ts": "tab.total; list.size;",
  });
  const calls = ["next", "next", "open", "here", "later", "pollute", "pollute", "fail", "escape"].map(
    (name) => callOf("src/a.ts", name),
  );
  const outcomes = await replay([
    ...calls,
    ...["a", "b"].map((last) => callOf("src/a.ts", "long", string(last))),
  ]);
  expect(outcomes.slice(0, -2)).toEqual([
    { kind: "returned", text: "600", isLiteral: true },
    { kind: "returned", text: "600", isLiteral: true },
    { kind: "returned", text: "{ total: 2 }" },
    { kind: "returned", text: '"<project>/src/a.ts"' },
    { kind: "returned", text: 'new Date("2024-06-15T12:31:45.000Z")', isAwaited: true },
    expect.objectContaining({ changed: "Object.prototype.admin as true" }),
    expect.objectContaining({ changed: "Object.prototype.admin as true" }),
    { kind: "threw", text: "TypeError", isIncidental: true },
    { kind: "skipped", reason: "only one version has it" },
  ]);
  expect(outcomes.at(-1).text).not.toBe(outcomes.at(-2).text);
  expect(outcomes.at(-1).text.length).toBeLessThan(1100);
});

test("a call that touches the world or never ends is skipped, even if it catches the refusal", async () => {
  const bodies = {
    'fs.rmSync("kept")': "it writes a file",
    'await fs.promises.writeFile("kept", "")': "it writes a file",
    'fs.statSync("kept").mtime': "it reads files",
    'require("node:child_process").execSync("true")': "it starts a program",
    'require("node:net").createServer().listen(0, "127.0.0.1")': "it uses the network",
    "process.exit(3)": "it ends a process",
    "for (;;);": "it did not end in time",
    "for (;;) await null;": "it did not end in time",
    "await new Promise(() => {})": "it waits for something that does not happen",
    'console.log("noise"); return fs.readFileSync("kept", "utf8")': '"text"',
  };
  const functions = Object.keys(bodies).map(
    (body, at) => `async function f${at}() { try { ${body} } catch {} }`,
  );
  const { replay, folder } = harnessFor({
    "a.js": `const fs = require("node:fs");\n${functions.join("\n")}\nconst id = () => crypto.randomUUID();`,
    kept: "text",
  });
  const outcomes = await replay([
    ...functions.map((_, at) => callOf("a.js", `f${at}`)),
    callOf("a.js", "id"),
  ]);
  expect(outcomes.pop().usedChance).toBe(true);
  expect(outcomes.map(textOf)).toEqual(Object.values(bodies));
  expect(folder.read("kept")).toBe("text");
});

test("a namespace is compiled by the project's own TypeScript", async () => {
  const harness = harnessFor({
    "a.ts": "export namespace util {\n  export const top = (n: number) => n + 1;\n}",
  });
  harness.folder.link("node_modules/typescript", path.join(checkoutRoot, "node_modules/typescript"));
  const calls = callsFromSignature(entriesOf("a.ts", harness.folder.read("a.ts"))[0], []).slice(0, 1);
  expect([...calls.map(render), ...(await harness.replay(calls)).map(textOf)]).toEqual(["util.top(3)", "4"]);
});

test("an error in making an argument is not laid on the function", async () => {
  const { replay } = harnessFor({ "a.js": "function make() { throw new Error('no'); } function use() {}" });
  const make = callOf("a.js", "make");
  expect((await replay([make, callOf("a.js", "use", make)])).map(textOf)).toEqual([
    "Error: no",
    "its object or its arguments cannot be made",
  ]);
});

test("the signature suggests calls that no test makes", () => {
  const [typed, untyped] = entriesOf(
    "a.ts",
    `type Options = { mode?: "up" | "down" };
    export function round(value: number | null, options?: Options) {}
    export function pad(text, width = 2, opts = {}) { return opts.fill ?? "-"; }`,
  );
  expect(callsFromSignature(typed, []).map(render)).toEqual(
    expect.arrayContaining(["round(3)", "round(null)", 'round(3, { mode: "down" })']),
  );
  expect(callsFromSignature(untyped, [])).toEqual([]);
  expect(callsFromSignature(untyped, [{ call: callOf("a.ts", "pad", string("x")) }]).map(render)).toEqual(
    expect.arrayContaining(['pad("x", 3)', 'pad("x", undefined, { fill: "-" })']),
  );
});

test("what no caller could reach says why", () => {
  const entries = entriesOf("a.js", "class A { #b() {} set c(value) {} [d]() {} e() {} }");
  expect(entries.map(whyUncallable)).toEqual([
    "it is private to its class",
    "it is a setter",
    "its name is computed",
    undefined,
  ]);
});

test.each([
  ['import assert from "node:assert/strict"; assert.ok(1)', { text: "0" }, "assert.equal(f(50), 0);"],
  ["", { text: "[1]", isAwaited: true }, "assert.deepStrictEqual(await f(50), [1]);"],
  ["expect(a).toBe(1)", { text: '"a"' }, 'expect(f(50)).toBe("a");'],
  ["expect(a).to.equal(1)", { text: "{}" }, "expect(f(50)).to.deep.equal({});"],
  ['import test from "ava"; t.is(1, 1)', { text: "0" }, "t.is(f(50), 0);"],
  ['require("tape"); st.equal(1, 1)', { text: "0" }, "st.equal(f(50), 0);"],
  ["expect(a)", { kind: "threw", text: "Error: a/b (c)" }, "expect(() => f(50)).toThrow(/a\\/b \\(c\\)/);"],
  ["expect(a)", { text: "[Function]", isLiteral: undefined }, undefined],
])("an assertion follows the style of %j", (testText, outcome, expected) => {
  const known = { kind: "returned", isLiteral: true, ...outcome };
  expect(assertion(callOf("a.js", "f", number(50)), known, testText)).toBe(expected);
});

test("under Vitest, with a fake clock and mocked files, a method's new boundary is found", async () => {
  const cart = (field, sign) => `export class Cart {
  ${field}: number[] = [];
  add(price: number): this { this.${field}.push(price); return this; }
  shipping(): number { return this.${field}.reduce((a, b) => a + b, 0) ${sign} 50 ? 0 : 5; }
}\n`;
  const verdict = await project({
    "package.json": '{ "type": "module", "scripts": { "test": "vitest run" } }',
    "src/cart.ts": cart("prices", ">="),
    "test/cart.test.ts": `import { expect, test, vi } from "vitest";
      import { Cart } from "../src/cart";
      vi.mock("node:fs", () => ({}));
      vi.useFakeTimers();
      test("ships", () => expect(new Cart().add(10).shipping()).toBe(5));`,
  })
    .install("vitest")
    .write({ "src/cart.ts": cart("lines", ">") })
    .judge({ only: ["behaviour"], intent: "refactor: rename a field" });
  expect(verdict.of("behaviour").map(({ witness }) => witness)).toEqual([
    { call: "new Cart().add(50).shipping()", before: "0", after: "5", source: "invented" },
  ]);
});
