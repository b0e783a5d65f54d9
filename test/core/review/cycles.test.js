import fc from "fast-check";
import { expect, test } from "vitest";
import { capLatentSeverity } from "../../../src/core/review/claim.ts";
import { advance, scheduleOf, startOf } from "../../../src/core/review/cycles.ts";
import { markBlocking } from "../../../src/gates/review/rules/blocking.ts";
import { mergeClaims } from "../../../src/gates/review/rules/merge-claims.ts";
import { claim } from "./support.js";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 5, numRuns: 100 });
const evidence = { status: "PROOF_BY_TRACE", text: "Traced." };
const profiles = fc.constantFrom("quick", "standard", "strict");
const bars = fc.record({
  profile: profiles,
  deep: fc.boolean(),
  round: fc.constantFrom(1, 2),
  changedLines: fc.nat(200),
});
const claims = fc.array(
  fc
    .record({
      pass: fc.constantFrom("structure", "design"),
      file: fc.constantFrom("a.js", "b.js"),
      line: fc.nat(15),
      rule: fc.nat(20).map(String),
      severity: fc.constantFrom("P0", "P1", "P2", "P3"),
      reachability: fc.constantFrom("live", "latent"),
      evidence: fc.constantFrom(evidence, undefined),
    })
    .map((fields) => capLatentSeverity(claim(fields))),
  { maxLength: 40, size: "max" },
);

test("merging keeps every claim, and their order never matters", () => {
  holds(claims, bars, (all, bar) => {
    const findings = mergeClaims(markBlocking(all, bar));
    expect(findings.flatMap((finding) => finding.claims)).toHaveLength(all.length);
    expect(mergeClaims(markBlocking(all.toReversed(), bar))).toEqual(findings);
  });
});

test("a latent or unverified claim never blocks, nor makes another block", () => {
  holds(claims, bars, (all, bar) => {
    const binding = (some) => markBlocking(some, bar).filter((one) => one.binding);
    expect(binding(all)).toEqual(binding(all.filter((one) => one.reachability === "live" && one.evidence)));
  });
});

test("the machine always ends, and has all its cycles only if every stage was clean", () => {
  const outcome = fc.constantFrom(...Array(12).fill("clean"), "minor", "major", "undecided");
  holds(profiles, fc.nat(4), fc.array(outcome, { minLength: 9, maxLength: 9 }), (profile, kept, outcomes) => {
    const schedule = scheduleOf(profile, ["a", "b", "c"]);
    let position = startOf(schedule, kept);
    let steps = 0;
    while (!position.isOver && steps < 9) position = advance(schedule, position, outcomes[steps++]);
    expect(position.isOver).toBe(true);
    expect(position.cleanCycles === schedule.cycles).toBe(
      outcomes.slice(0, steps).every((one) => one === "clean"),
    );
  });
});

test.each([
  ["standard", undefined, { stages: [["a", "b"]], cycles: 1 }],
  ["quick", 2, { stages: [["a", "b"]], cycles: 2 }],
  ["strict", 2, { stages: [["a"], ["b"]], cycles: 3 }],
  ["strict", 5, { stages: [["a"], ["b"]], cycles: 5 }],
])("the schedule under %s, with at least %s cycles, is %j", (profile, fewest, schedule) => {
  expect(scheduleOf(profile, ["a", "b"], fewest)).toEqual(schedule);
});

test.each([
  [0, "ababab"],
  [1, "abab"],
  [3, "ab"],
])("with %i cycles kept, a clean strict review runs the passes %s", (kept, expected) => {
  const schedule = scheduleOf("strict", ["a", "b"]);
  let passes = "";
  for (let at = startOf(schedule, kept); !at.isOver; at = advance(schedule, at, "clean")) {
    passes += schedule.stages[at.stage];
  }
  expect(passes).toBe(expected);
});

test.each([
  ["major", 0],
  ["minor", 2],
  ["undecided", 2],
])("a stage that is %s ends the review, and leaves %i of two clean cycles", (outcome, cleanCycles) => {
  const schedule = scheduleOf("strict", ["a", "b"]);
  expect(advance(schedule, startOf(schedule, 2), outcome)).toMatchObject({ cleanCycles, isOver: true });
});
