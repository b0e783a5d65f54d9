import { describe, expect, test } from "vitest";
import { markBlocking, reviewOutcomeOf, wouldBlock } from "../../../../src/gates/review/rules/blocking.ts";
import { claim } from "../../../core/review/support.js";

const evidence = { status: "PROOF_BY_TRACE", text: "Traced." };
const bar = (fields) => ({ profile: "standard", deep: false, round: 1, changedLines: 100, ...fields });
const standing = ({ binding, deferred }) => (binding ? "blocks" : deferred ? "is deferred" : "is a remark");

test.each([
  [{ severity: "P0" }, { profile: "quick" }, "blocks"],
  [{ severity: "P1" }, { deep: true, round: 2 }, "blocks"],
  [{ severity: "P1", waiver: "w" }, { profile: "strict" }, "is a remark"],
  [{ severity: "P1", reachability: "latent" }, { profile: "strict" }, "is a remark"],
  [{ severity: "P1", evidence: undefined }, { profile: "strict" }, "is a remark"],
  [{ severity: "P2" }, {}, "is a remark"],
  [{ severity: "P2" }, { round: 2 }, "is a remark"],
  [{ severity: "P2" }, { profile: "quick", deep: true }, "is a remark"],
  [{ severity: "P2" }, { profile: "strict", round: 2 }, "blocks"],
  [{ severity: "P2" }, { deep: true }, "blocks"],
  [{ severity: "P2", evidence: undefined }, { deep: true }, "is a remark"],
  [{ severity: "P2" }, { deep: true, round: 2 }, "is deferred"],
  [{ severity: "P2", carried: true }, { deep: true, round: 2 }, "blocks"],
  [{ severity: "P2", carried: true, waiver: "w" }, { deep: true, round: 2 }, "is a remark"],
  [{ severity: "P3" }, { deep: true, round: 2 }, "is a remark"],
])("a traced claim %j, in a review %j, %s", (fields, review, expected) => {
  const made = claim({ evidence, ...fields });
  const [result] = markBlocking([made], bar(review));
  expect(result).toMatchObject(made);
  expect(standing(result)).toBe(expected);
});

describe("under strict, P3s block only in bulk", () => {
  const nits = (length, fieldsOf) =>
    Array.from({ length }, (_, n) => claim({ severity: "P3", ...fieldsOf(n) }));
  const inOneFile = (n) => ({ rule: `r${n}` });
  const spread = (n) => ({ rule: `r${n}`, file: `f${n}.js` });
  const oneRule = (n) => ({ line: n });

  test.each([
    ["five rules in a file", nits(5, inOneFile), 200, 0],
    ["six rules in a file, and one elsewhere", [...nits(6, inOneFile), ...nits(1, spread)], 200, 6],
    ["five rules in a file, and a P2", [...nits(5, inOneFile), claim({ severity: "P2" })], 200, 1],
    ["ten rules in the change", nits(10, spread), 200, 0],
    ["eleven rules in the change", nits(11, spread), 200, 11],
    ["15 places in 100 lines", nits(15, oneRule), 100, 0],
    ["16 places in 100 lines", nits(16, oneRule), 100, 16],
    ["seven places in a tiny change", nits(7, oneRule), 2, 0],
    ["eight places in a tiny change", nits(8, oneRule), 2, 8],
    ["one place that many passes name", nits(16, (n) => ({ pass: `p${n}` })), 100, 0],
  ])("%s", (_, claims, changedLines, blocking) => {
    expect(wouldBlock(claims, bar({ profile: "strict", changedLines }))).toHaveLength(blocking);
  });

  test("and never under another profile", () => {
    expect(wouldBlock(nits(30, spread), bar({ deep: true }))).toEqual([]);
  });
});

test.each([
  [
    [
      ["P2", true],
      ["P1", true],
    ],
    false,
    "major",
  ],
  [
    [
      ["P2", true],
      ["P0", false],
    ],
    false,
    "minor",
  ],
  [[["P0", false]], true, "clean"],
  [[], false, "undecided"],
])("claims %j, in a review that is complete: %s, are %s", (claims, isComplete, outcome) => {
  expect(
    reviewOutcomeOf(
      claims.map(([severity, binding]) => ({ severity, binding })),
      isComplete,
    ),
  ).toBe(outcome);
});
