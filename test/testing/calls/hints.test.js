import { expect, test } from "vitest";
import { parseText } from "../../../src/languages/parse.ts";
import { entriesIn } from "../../../src/testing/calls/entries.ts";
import { definitionsIn, rulesFor } from "../../../src/testing/calls/hints.ts";
import { javascriptCalls } from "../../../src/testing/calls/javascript/index.ts";
import { string } from "../../../src/testing/calls/javascript/samples.ts";
import { Probes } from "../../../src/testing/calls/probes.ts";

const SOURCE = `const SEMICOLON = 59;
const last = (text) => text.split("|").pop();
export function read(text) {
  if (text.startsWith("@")) {
    return last(text).charCodeAt(0) === SEMICOLON;
  }
  if (text === "none") return text.length > 2;
}`;
const entry = entriesIn("a.js", parseText("a.js", SOURCE)).at(-1);
const places = [{ entry, lines: [5] }];
const probes = new Probes(places);
const rulesOf = (removed, added) =>
  rulesFor(
    { removed, added, around: entry.definition.node.text(), places },
    { backend: javascriptCalls, definitions: definitionsIn([SOURCE]), probes },
  );

test("named constants, character codes, guards and called functions all give hints", async () => {
  const { touched, close, nearby } = await rulesOf("return false;", SOURCE.split("\n")[4]);
  expect(touched.strings).toEqual([";"]);
  expect(close.strings.toSorted()).toEqual([";", "@", "|"]);
  expect(nearby.strings).toContain("none");
});

test("a value is tried as the kinds that the change starts to look for, and as no others", async () => {
  const strangersOf = async (removed, added) =>
    (await rulesOf(removed, added)).strangersFor(string("a")).map(javascriptCalls.render);
  expect(await strangersOf("use(names)", "[].concat(names).map(use)")).toEqual(["[]", '["a"]', '["a", "b"]']);
  expect(await strangersOf("use(names)", "use(names ?? [])")).toContain("null");
  expect(await strangersOf("a ?? 1", "a ?? 2")).toEqual([]);
});

test("a span is reached by way of the nearest probe around it, or else of those within it", () => {
  const probesOver = (text) => {
    const start = SOURCE.indexOf(text);
    return probes.branchesOver({ file: "a.js", start, end: start + text.length }).size / 2;
  };
  const spans = ["charCodeAt(0)", SOURCE.split("\n").slice(3, 6).join("\n"), "59"];
  expect(spans.map(probesOver)).toEqual([1, 2, 0]);
});
