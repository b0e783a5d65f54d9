import { expect, test } from "vitest";
import { GATE_NAMES } from "../../src/core/gates.ts";
import { reasonToBypass, routeOf } from "../../src/core/route.ts";

test.each([
  [["docs"], false, "docs"],
  [["docs", "inert"], false, "chore"],
  [["docs", "inert", "code"], false, "code"],
  [["code"], true, "hotfix"],
])("files that affect %j, as a hotfix: %s, take the route %s", (effects, isHotfix, route) => {
  expect(routeOf(effects, isHotfix)).toBe(route);
});

const SCANS = GATE_NAMES.slice(0, GATE_NAMES.indexOf("lint"));
const reasonFor = (gate, input) =>
  reasonToBypass(gate, {
    route: "code",
    profile: "standard",
    sourceLines: 1,
    ...input,
  });

test.each([
  [{}, GATE_NAMES],
  [{ profile: "strict" }, GATE_NAMES],
  [{ profile: "quick", sourceLines: 21 }, [...SCANS, "lint", "tests", "behaviour", "e2e", "smoke", "review"]],
  [{ profile: "quick", sourceLines: 20 }, [...SCANS, "lint", "tests", "behaviour", "review"]],
  [{ route: "chore" }, [...SCANS, "lint"]],
  [{ route: "docs" }, [...SCANS, "lint"]],
  [{ route: "docs", isAdvised: true }, [...SCANS, "lint", "review"]],
  [{ route: "hotfix" }, ["secrets", "tests", "review"]],
])("the gates that run for %j", (input, gates) => {
  expect(GATE_NAMES.filter((gate) => reasonFor(gate, input) === undefined)).toEqual(gates);
});

test.each([
  ["lint", { route: "hotfix" }, /hotfix/],
  ["tests", { route: "docs" }, /only documentation/],
  ["tests", { route: "chore" }, /nothing that runs/],
  ["mutation", { profile: "quick" }, /not part of the quick/],
  ["e2e", { profile: "quick" }, /small/],
])("the user is told why %s is passed by for %j", (gate, input, reason) => {
  expect(reasonFor(gate, input)).toMatch(reason);
});
