import fc from "fast-check";
import { expect, test } from "vitest";
import { byClarity, differ, witnessOf } from "../../../src/core/behaviour/difference.ts";
import { Neighbourhood } from "../../../src/core/behaviour/neighbourhood.ts";
import { partsOf } from "../../../src/core/behaviour/parts.ts";
import { constantsBetween } from "../../../src/testing/calls/constants.ts";
import { examplesBetween } from "../../../src/testing/calls/examples.ts";

const NONE = { numbers: [], strings: [] };
const callee = { kind: "name", file: "a.js", name: "f" };
const integer = (number) => ({ kind: "number", text: String(number), isInteger: true });
const string = (value) => ({ kind: "string", value });
const recorded = (...args) => ({ origin: "test", call: { kind: "call", callee, args } });
const neighbourhoodOf = (calls, rules) =>
  new Neighbourhood(calls, { touched: NONE, nearby: NONE, examples: [], isChanged: () => true, ...rules });
const around = (calls, rules, most = 1000) => neighbourhoodOf(calls, rules).next(most);
const oneEditFrom = (calls, rules) => around(calls, rules).filter(({ distance }) => distance === 1);
const firstArguments = (candidates) => candidates.map(({ call }) => call.args[0].text ?? call.args[0].value);

test("a constant that the change touches is tried with its two neighbours", () => {
  const touched = constantsBetween("total >= 50", "total > 50");
  const near = around([recorded(integer(10))], { touched }).filter(({ distance }) => distance === 1);
  expect(firstArguments(near)).toEqual(expect.arrayContaining(["49", "50", "51", "0"]));
});

test("a sign is flipped within a text", () => {
  const near = around([recorded(string("+03:30")), recorded(string("-08:00"))]);
  expect(near.find(({ call }) => call.args[0].value === "-03:30")).toMatchObject({
    distance: 1,
    isOdd: false,
  });
});

test("a piece that two arguments share is changed in both", () => {
  const near = around([recorded(string("1.3.4"), string("^1.2.5"))]).filter(({ distance }) => distance === 1);
  expect(near.map(({ call }) => call.args.map(({ value }) => value).join(" "))).toContain("0.3.4 ^0.2.5");
});

test("the one call that takes a changed branch gets about as many neighbours as all the others", () => {
  const common = Array.from({ length: 300 }, (_, at) => recorded(string(`text ${at}`)));
  const neighbourhood = neighbourhoodOf([...common, recorded(string("rare"), string("one"))]);
  for (const start of neighbourhood.next(0)) neighbourhood.learn(start, [start.call.args.length]);
  const fromRare = neighbourhood.next(400).filter(({ call }) => call.args.length === 2);
  expect(fromRare.length).toBeGreaterThan(100);
});

test.each([
  ["a part is repeated", "a.b", [], "a.b.b"],
  [
    "a word that the code looks for changes its case",
    "CREATE TABLE t AS SELECT 1",
    ["AS"],
    "CREATE TABLE t as SELECT 1",
  ],
  ["a word of the code joins the others", "BEGIN; END", ["WORK"], "BEGIN WORK; END"],
])("within a text, %s", (_, text, strings, wanted) => {
  expect(
    firstArguments(oneEditFrom([recorded(string(text))], { touched: { numbers: [], strings } })),
  ).toContain(wanted);
});

test("a small argument gets its share of the edits beside a large one", () => {
  const large = { kind: "list", items: Array.from({ length: 60 }, (_, at) => string(`r${at}`)) };
  const near = around([recorded(large, string("a/b"))], {}, 200);
  expect(near.filter(({ call }) => call.args[1].value !== "a/b").length).toBeGreaterThan(25);
});

test("the one call with an option is made at once, among thousands without it", () => {
  const common = Array.from({ length: 3000 }, (_, at) => recorded(string(`text ${at}`)));
  const rare = recorded(string("a"), { kind: "map", entries: [[string("depth"), integer(1)]] });
  expect(around([...common, rare], {}, 0).map(({ call }) => call)).toContain(rare.call);
});

test("later rounds bring together what the tests try apart", () => {
  const options = (key) => ({ kind: "map", entries: [[string(key), integer(1)]] });
  const calls = [recorded(string("a/b"), options("base")), recorded(string("c"), options("windows"))];
  const neighbourhood = neighbourhoodOf(calls, { touched: { numbers: [], strings: ["\\"] } });
  for (const [at, start] of neighbourhood.next(0).entries()) neighbourhood.learn(start, [at]);
  const hasBoth = ({ call: { args } }) => args[0].value.includes("a\\b") && args[1].entries.length === 2;
  expect(neighbourhood.next(1400).some(hasBoth)).toBe(true);
});

test("a text that the tests' many examples show to be malformed is odd", () => {
  const types = "text/html text/plain image/png image/gif a/b c/d e/f g/h".split(" ");
  const near = oneEditFrom(types.map((type) => recorded(string(type))));
  const oddOf = (pattern) =>
    new Set(near.filter(({ call }) => pattern.test(call.args[0].value)).map(({ isOdd }) => isOdd));
  expect([oddOf(/^[a-h]+\/[a-h]+$/), oddOf(/^\/|\/\//)]).toEqual([new Set([false]), new Set([true])]);
});

test("a text on which another function differs is tried too", () => {
  const neighbourhood = neighbourhoodOf([recorded(string("plain"))]);
  neighbourhood.follow([recorded(string("far from it")).call]);
  expect(firstArguments(neighbourhood.next(200))).toContain("far from it");
});

test.each([
  ["const day = /^(?!000)(3[0-5]\\d|36[1-6])$/;", "const day = /^(?!000)(3[0-5]\\d|36[0-6])$/;"],
  ['DAY = re.compile(r"(?P<day>3[0-5]\\d)\\Z")', 'DAY = re.compile(r"(?P<day>3[0-5]\\d|360)\\Z")'],
])("a changed pattern gives texts that only one version matches", async (before, after) => {
  expect(await examplesBetween(before, after)).toContain("360");
  expect(await examplesBetween(before, before)).toEqual([]);
});

test("a pattern that matches no printable text does not keep the others from giving examples", async () => {
  expect(await examplesBetween("const wide = /[^\\x00-\\x7f]/;", "const day = /36[0]/;")).toEqual(["360"]);
});

test("a negative number is odd only where no recorded call has one", () => {
  const minusOne = (...numbers) =>
    around(numbers.map((number) => recorded(integer(number)))).find(({ call }) => call.args[0].text === "-1");
  expect([minusOne(5).isOdd, minusOne(5, -7).isOdd]).toEqual([true, false]);
});

test("neighbours are distinct and repeatable, keep their types and their function, and respect the limit", () => {
  const pair = fc.tuple(fc.integer({ min: 0, max: 255 }), fc.array(fc.string(), { maxLength: 3 }));
  const accepts = ({ kind, text }) => kind !== "number" || (text >= 0 && text <= 255);
  const property = fc.property(fc.array(pair, { minLength: 1, maxLength: 3 }), (inputs) => {
    const calls = inputs.map(([n, texts]) =>
      recorded(integer(n), { kind: "list", items: texts.map(string) }),
    );
    const found = around(calls, { accepts }, 60);
    expect(found).toEqual(around(calls, { accepts }, 60));
    expect(new Set(found.map(({ call }) => JSON.stringify(call))).size).toBe(found.length);
    expect(found.length).toBeLessThanOrEqual(60 + calls.length);
    expect(found.length).toBeGreaterThan(calls.length);
    for (const { call } of found) {
      expect(call).toMatchObject({
        callee,
        args: [{ text: expect.stringMatching(/^\d+$/) }, { kind: "list" }],
      });
      expect(partsOf(call).every(({ value }) => accepts(value))).toBe(true);
    }
  });
  fc.assert(property, { seed: 15, numRuns: 25 });
});

const returned = (text, changed) => ({ kind: "returned", text, changed });
const threw = (text) => ({ kind: "threw", text });
const difference = (text, fields) => ({
  ...{ text, origin: "test", distance: 1, isOdd: false, before: returned("1"), after: returned("2") },
  ...fields,
});

test("two errors differ only on a call that was really made", () => {
  const errors = [threw("TypeError: a"), threw("RangeError: b")];
  expect([0, 1].map((distance) => differ({ origin: "test", distance }, ...errors))).toEqual([true, false]);
});

test("a valid call near the tests' own is a clearer witness than a shorter odd one", () => {
  const all = [
    difference("f(-1)", { isOdd: true }),
    difference("f(7, 7)", { distance: 2 }),
    difference("f(1000, 1)"),
  ];
  expect(all.sort(byClarity).map(({ text }) => text)).toEqual(["f(1000, 1)", "f(7, 7)", "f(-1)"]);
});

test("a witness shows the arguments afterwards only where they are the difference", () => {
  const sorted = difference("f([2, 1])", { distance: 0, after: returned("1", "[1, 2]") });
  expect(witnessOf(sorted)).toEqual({
    call: "f([2, 1])",
    before: "1, leaving its arguments as they were",
    after: "1, leaving [1, 2]",
    source: "recorded",
  });
});
