import { expect, test } from "vitest";
import { claimKey } from "../../../../src/gates/review/rules/claim-waivers.ts";
import { distinctClaims, mergeClaims } from "../../../../src/gates/review/rules/merge-claims.ts";
import { claim } from "../../../core/review/support.js";

const evidence = { status: "PROOF_BY_TRACE", text: "Traced." };

test("near claims of different passes become one finding that keeps both", () => {
  const findings = mergeClaims([
    claim({ pass: "a", severity: "P3", reachability: "latent", issue: "Name the fee." }),
    claim({ pass: "b", line: 7, evidence }),
  ]);
  expect(findings).toMatchObject([
    { severity: "P1", line: 7, passes: ["a", "b"], reachability: "live", blocks: "always" },
  ]);
  expect(findings[0].detail).toContain("Name the fee.");
});

test("nearness does not chain, cross files, or join one pass's claims", () => {
  expect(mergeClaims([1, 6, 11].map((line) => claim({ line, pass: `p${line}` })))).toHaveLength(2);
  expect(mergeClaims([claim(), claim({ pass: "b", file: "b.js" })])).toHaveLength(2);
  expect(mergeClaims([claim(), claim({ line: 3 })])).toHaveLength(2);
});

test("a claim that nobody checked never blocks", () => {
  expect(mergeClaims([claim({ severity: "P0" })])).toMatchObject([
    { blocks: "never", evidence: { status: "UNPROBED" } },
  ]);
});

test("a claim made twice counts once, at its gravest", () => {
  expect(distinctClaims([{ claim: claim({ severity: "P3" }) }, { claim: claim() }])).toEqual([
    { claim: claim() },
  ]);
});

test("claims that differ in pass, place or words are all kept", () => {
  const items = [{}, { pass: "z" }, { file: "z.js" }, { line: 99 }, { issue: "Z." }].map((fields) => ({
    claim: claim(fields),
  }));
  expect(distinctClaims(items)).toEqual(items);
});

test("a waived claim joins no claim that still counts", () => {
  expect(mergeClaims([claim({ waiver: "w" }), claim({ pass: "b" })])).toHaveLength(2);
});

test("another pass's claim can tie two claims of one pass together", () => {
  expect(mergeClaims([..."aba"].map((pass, line) => claim({ pass, line })))).toHaveLength(1);
});

test.each([
  ["a checked P1, over an unchecked P0", { evidence }, { severity: "P0" }],
  [
    "a P3 that blocks, over a P2 that does not",
    { severity: "P3", evidence, binding: true },
    { severity: "P2", evidence },
  ],
  ["the graver of two that block", { severity: "P0", evidence }, { evidence }],
  ["the graver of two that do not", { severity: "P2" }, { severity: "P3", evidence }],
  ["the checked one of two equals", { severity: "P3", evidence }, { severity: "P3" }],
  ["the earlier line of two unchecked equals", { line: 1 }, { line: 3 }],
  ["the earlier line of two checked equals", { line: 1, evidence }, { line: 3, evidence }],
])("a finding is led by %s", (_, lead, other) => {
  for (const [first, second] of [
    [1, 2],
    [2, 1],
  ]) {
    const claims = [
      claim({ pass: "lead", line: first, ...lead }),
      claim({ pass: "other", line: second, ...other }),
    ];
    expect(mergeClaims(claims)[0].claims.map(({ pass }) => pass)).toEqual(["lead", "other"]);
  }
});

test("a finding lists each claim with the key that a waiver knows it by", () => {
  const made = claim({ model: "m", lens: "l", reachability: "latent" });
  const [finding] = mergeClaims([made]);
  expect(finding.claims).toEqual([
    { key: claimKey(made), pass: "quick", line: 2, severity: "P1", issue: made.issue, model: "m", lens: "l" },
  ]);
  expect(finding).toMatchObject({ subject: made.quote, reachability: "latent" });
  expect(finding).not.toHaveProperty("detail");
});

test("claims on one line come out the same whichever pass answered first", () => {
  const claims = [..."cab"].map((pass) => claim({ pass }));
  expect([claims, claims.toReversed()].map((some) => mergeClaims(some)[0].passes)).toEqual([
    [..."abc"],
    [..."abc"],
  ]);
});
