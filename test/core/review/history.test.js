import { describe, expect, test } from "vitest";
import { GATE_NAMES, GATES } from "../../../src/core/gates.ts";
import { roundStartOf, withoutCleanCycles, withReview } from "../../../src/core/review/rounds.ts";
import { claimIdentity, trackedStatusOf } from "../../../src/core/review/tracking.ts";
import { haltAfterReview, haltFile, liftHalt, NO_HALT } from "../../../src/state/halt.ts";
import { claim } from "./support.js";

describe("rounds", () => {
  const past = (fields) => ({
    ...{ code: "old", depth: "strict", files: { a: "1", z: "1" }, round: 1, keptCycles: 0, named: [] },
    ...{ found: ["a"], outcome: "minor", cleanCycles: 2, ...fields },
  });
  const start = (history, edits, code = "new") =>
    roundStartOf(
      { code, depth: "strict", files: { ...past().files, ...edits } },
      history,
      (path) => path === "test",
    );

  test.each([
    ["code that was never reviewed", [], { a: "2" }, 1, 0, []],
    ["the finding's file and a test", [past()], { a: "2", test: "1" }, 2, 2, ["a"]],
    ["a new file too", [past()], { a: "2", b: "1" }, 1, 0, []],
    ["the file of a P1", [past({ outcome: "major" })], { a: "2" }, 2, 0, ["a"]],
    ["the finding's file, after tests failed", withoutCleanCycles([past()]), { a: "2" }, 2, 0, ["a"]],
    ["code that had passed", [past({ outcome: "clean" })], { a: "2" }, 1, 0, []],
    ["code that passed in round 2", [past({ outcome: "clean", round: 2 })], { a: "2" }, 3, 0, ["a"]],
    [
      "code reviewed at another depth",
      [past({ code: "new", depth: "quick", round: 2 })],
      { a: "2" },
      1,
      0,
      [],
    ],
    ["an earlier round's file too", [past({ round: 2, named: ["z"] })], { a: "2", z: "2" }, 3, 0, ["z", "a"]],
  ])("where the review starts after an edit to %s", (_, history, edits, round, keptCycles, named) => {
    expect(start(history, edits)).toEqual({ round, keptCycles, named });
  });

  test("reviewing the same code again buys no later round", () => {
    const began = { round: 2, keptCycles: 1, named: ["z"] };
    expect(start([past({ code: "newer", round: 5 }), past(began)], {}, "old")).toEqual(began);
  });

  test("the last twelve subjects are remembered, each once, the latest first", () => {
    const history = [..."abcdefghijklmk"].reduce((reviews, code) => withReview(reviews, past({ code })), []);
    expect(history.map(({ code }) => code).join("")).toBe("kmljihgfedcb");
  });

  test("a failure of a gate that runs the code costs the latest review its cycles", () => {
    expect(GATE_NAMES.filter((gate) => GATES[gate].resetsCleanCycles)).toEqual([
      "tests",
      "mutation",
      "e2e",
      "smoke",
    ]);
    const kept = past({ keptCycles: 1 });
    expect(withoutCleanCycles([kept, kept])).toEqual([past({ cleanCycles: 0 }), kept]);
  });
});

describe("halting", () => {
  const after = (reviews, from = NO_HALT) =>
    reviews.split(", ").reduce((halt, review) => haltAfterReview(halt, ...review.split(" ")), from);

  test.each([
    ["a major, b minor", false],
    ["a major, b minor, c major", true],
    ["a major, b minor, a major", false],
    ["a major, b minor, c undecided", false],
    ["a major, b minor, c undecided, d major", true],
    ["a major, b minor, c clean, d major", false],
    ["a major, b minor, c major, d clean", true],
  ])("after %s, work halts: %s", (reviews, halts) => {
    expect(after(reviews).halted).toEqual(halts ? expect.stringMatching(/^3 versions/) : undefined);
  });

  test("a halt keeps the versions that led to it", () => {
    expect(after("a major, b major, c major, d major").blocked).toEqual([..."abc"]);
  });

  test("lifting starts the count again, and every lift stays on record", () => {
    const first = liftHalt(after("a major, b major, c major"), "Redesigned.", "Monday");
    expect(liftHalt(after("d major, e clean", first), "Split.", "Friday")).toEqual({
      version: 1,
      blocked: [],
      lifted: [
        { at: "Monday", why: "Redesigned." },
        { at: "Friday", why: "Split." },
      ],
    });
  });
});

describe("a claim that has blocked", () => {
  /** The letter stands for the claim's own file, and the digit for its neighbours. */
  const at = ([own, around]) => ({ own, around });

  test.each([
    ["is open where it stood", undefined, "B1", "open"],
    ["is checked again once its file is edited", undefined, "C1", "recheck"],
    ["is checked again once a neighbour is edited", undefined, "A2", "recheck"],
    ["reopens when its fix is undone", "C1", "A1", "open"],
    ["stays fixed through further edits to its file", "C1", "D2", "accepted"],
    ["is fixed by a neighbour while that stays as it is", "A2", "A2", "accepted"],
    ["is checked again when the neighbour that fixed it changes", "A2", "A3", "recheck"],
  ])("%s", (_, fixedIn, here, standing) => {
    const tracked = { standsIn: [at("A1"), at("B1")], fixed: fixedIn && { vicinity: at(fixedIn) } };
    expect(trackedStatusOf(tracked, at(here))).toBe(standing);
  });

  test("is known by its pass, file, code and words, wherever it moves", () => {
    const edits = [
      { line: 9, quote: ` ${claim().quote}` },
      { pass: "b" },
      { file: "b" },
      { quote: "b" },
      { issue: "b" },
    ];
    const isSame = (fields) => claimIdentity(claim(fields)) === claimIdentity(claim());
    expect(edits.map(isSame)).toEqual([true, false, false, false, false]);
  });
});

test("a branch with no halt.json is not halted", () => {
  const file = haltFile({ gitDir: "/absent/.git", stateDir: "/absent/.git/proofmark" });
  expect([file.path.split("/").at(-1), file.read()]).toEqual(["halt.json", NO_HALT]);
});
