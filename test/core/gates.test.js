import { expect, test } from "vitest";
import { findGate, GATE_NAMES, GATES, resolveAliases } from "../../src/core/gates.ts";

const gatesWhere = (holds) => GATE_NAMES.filter((gate) => holds(GATES[gate]));

test("the table lists the gates in the order of the reports, each with a purpose", () => {
  expect(Object.keys(GATES)).toEqual(GATE_NAMES);
  expect(gatesWhere(({ purpose }) => /^(finds|reports|checks|shows) \w/.test(purpose))).toEqual(GATE_NAMES);
});

test("only the review asks a model, and only the tests are given a whole merge", () => {
  expect(gatesWhere(({ kind }) => kind === "tool")).toEqual([
    "lint",
    "tests",
    "behaviour",
    "redgreen",
    "mutation",
    "e2e",
    "smoke",
  ]);
  expect(gatesWhere(({ kind }) => kind === "model")).toEqual(["review"]);
  expect(gatesWhere(({ wholeMerge }) => wholeMerge)).toEqual(["tests"]);
});

test("failing tests stop what builds on them, and the gates that run the project's code keep one order", () => {
  expect(gatesWhere(({ needs }) => needs?.includes("tests"))).toEqual([
    "behaviour",
    "redgreen",
    "mutation",
    "smoke",
    "review",
  ]);
  expect(gatesWhere(({ needs }) => needs?.includes("smoke"))).toEqual(["review"]);
  expect(gatesWhere(({ follows }) => follows?.includes("redgreen"))).toEqual(["mutation", "smoke", "review"]);
  expect(gatesWhere(({ follows }) => follows?.includes("mutation"))).toEqual(["smoke", "review"]);
});

test("a name from a stored finding finds its gate, or nothing", () => {
  expect(["lint", "later", "constructor"].map(findGate)).toEqual([GATES.lint, undefined, undefined]);
});

test("the gates that read the intent are not answered from a run with another", () => {
  expect(gatesWhere(({ readsIntent }) => readsIntent)).toEqual(["integrity", "scope", "tests", "behaviour"]);
});

test("an alias among a mapping's keys becomes its gate's name, and other keys stay", () => {
  expect(resolveAliases({ behavior: "off", lint: "warn" })).toEqual({ behaviour: "off", lint: "warn" });
});
