import { expect, test } from "vitest";
import { applyVerifierReply, shareDecision } from "../../../../src/gates/review/rules/verification.ts";
import { claim } from "../../../core/review/support.js";

const ruled = (answer) =>
  applyVerifierReply(claim(), { evidence: "Traced.", ...answer }, ["", "Day thirty\nis a day of grace."]);

test.each([
  { reason: "hallucination" },
  { reason: "unreachable" },
  { reason: "Fixed later" },
  { reason: "intentional", quote: "thirty is a day of grace" },
  { reason: "intentional", quote: "thirty is" },
])("dismisses for %j", (answer) => {
  expect(ruled({ verdict: "dismissed", ...answer }).kind).toBe("dropped");
});

test.each([
  {},
  { reason: "unlikely" },
  { reason: "intentional" },
  { reason: "intentional", quote: "of grace" },
  { reason: "intentional", quote: "The team wants it this way." },
])("dismisses nothing for %j", (answer) => {
  const { claim: kept } = ruled({ verdict: "dismissed", ...answer });
  expect(kept).toMatchObject({ severity: "P1", evidence: { status: "UNPROBED" } });
});

test.each([
  [{ reason: "unlikely" }, /reason, "unlikely", is not one.* Traced\.$/],
  [{}, /reason, "", is not one/],
  [{ reason: "intentional" }, /quoted nothing/],
])("the user is told why %j dismissed nothing", (answer, text) => {
  expect(ruled({ verdict: "dismissed", ...answer }).claim.evidence.text).toMatch(text);
});

test("a confirmed claim keeps its severity, and gains the verifier's trace", () => {
  expect(ruled({ verdict: "confirmed", severity: "P3" })).toEqual({
    kind: "kept",
    claim: claim({ evidence: { status: "PROOF_BY_TRACE", text: "Traced." } }),
  });
});

test.each([
  ["low", "P3", "PROOF_BY_TRACE"],
  ["P0", "P1", "PROOF_BY_TRACE"],
  [undefined, "P1", "UNPROBED"],
])("a P1 downgraded to %s is %s", (given, severity, status) => {
  expect(ruled({ verdict: "downgraded", severity: given }).claim).toMatchObject({
    severity,
    evidence: { status },
  });
});

test("a decision lowers the other claims of its cause, raises none, and keeps its probe", () => {
  const evidence = { status: "REPRODUCED", text: "Ran." };
  const decision = { kind: "kept", claim: claim({ severity: "P2", evidence, probe: {} }) };
  const traced = { status: "PROOF_BY_TRACE", text: "Ran." };
  expect(["P1", "P3"].map((severity) => shareDecision(decision, claim({ severity })).claim)).toEqual([
    claim({ severity: "P2", evidence: traced }),
    claim({ severity: "P3", evidence: traced }),
  ]);
});
