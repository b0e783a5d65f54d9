import { expect, test } from "vitest";
import { applyWaivers, listWaivers, waiversBetween } from "../../src/core/waiver.ts";

const waiver = (id, why = "Meant.") => ({ id, reason: "INTENTIONAL", why });
const finding = (id) => ({ id, blocking: true });
const base = [waiver("kept"), waiver("idle"), waiver("removed"), waiver("altered")];
const head = [waiver("kept"), waiver("idle"), waiver("altered", "Reworded."), waiver("new")];

test("where added waivers are accepted, the head's are in force", () => {
  expect(waiversBetween(base, head, true)).toEqual({ inForce: head, added: head.slice(2) });
});

test("elsewhere a change can take a waiver away, but not add or alter one", () => {
  expect(waiversBetween(base, head, false)).toEqual({
    inForce: [waiver("kept"), waiver("idle"), waiver("altered")],
    added: head.slice(2),
  });
});

test("a waived finding is set apart, names its waiver and no longer blocks", () => {
  expect(applyWaivers([finding("a"), finding("b")], { inForce: [waiver("b")] })).toEqual({
    findings: [finding("a")],
    waived: [{ id: "b", waiver: "b", blocking: false }],
  });
});

test("a waiver of a review's claims covers only what the review matched to it", () => {
  const inForce = [{ ...waiver("a"), claims: ["key"] }];
  expect(applyWaivers([finding("a"), { ...finding("b"), waiver: "a" }], { inForce })).toEqual({
    findings: [finding("a")],
    waived: [{ id: "b", waiver: "a", blocking: false }],
  });
});

test.each([
  [true, ["altered added counts", "new added counts applied", "kept counts applied"]],
  [false, ["altered added", "new added", "kept counts applied"]],
])("a verdict lists added and applied waivers once each (accepted: %s)", (acceptsAdded, expected) => {
  const waivers = waiversBetween(base, head, acceptsAdded);
  const { waived } = applyWaivers([finding("kept"), finding("new")], waivers);
  const marks = (listed) => ["added", "counts", "applied"].filter((mark) => listed[mark]);
  expect(listWaivers(waivers, waived).map((listed) => [listed.id, ...marks(listed)].join(" "))).toEqual(
    expected,
  );
});
