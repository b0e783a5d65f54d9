import { expect, test } from "vitest";
import { claimKey } from "../../../../src/gates/review/rules/claim-waivers.ts";
import { distinctClaims, mergeClaims } from "../../../../src/gates/review/rules/merge-claims.ts";
import { claim } from "../../../core/review/support.js";

const evidence = { status: "PROOF_BY_TRACE", text: "Traced." };

const cents = { issue: "A total given in cents ships free." };
const reworded = { issue: "A total that is given in cents always ships free." };
const loosely = {
  issue: "Callers pass the total in cents, so postage is free on nearly every small order that ships abroad.",
};
const other = { issue: "A negative total ships free." };
const elsewhere = { file: "b.js" };

test.each([
  ["other words for one line", 1, { ...loosely, pass: "b" }],
  ["other words in another cycle", 1, { ...loosely, cycle: 2 }],
  ["other words in a later reply", 1, { ...loosely, reading: "later" }],
  ["other words for a quote that holds the line", 1, { ...loosely, pass: "b", line: 1, quote: "a\nb" }],
  ["other words for the line before", 2, { ...loosely, pass: "b", line: 1 }],
  ["other words for the line after", 2, { ...loosely, pass: "b", line: 3 }],
  ["other words in another file", 2, { ...loosely, ...elsewhere, pass: "b" }],
  ["other words in the same reply", 2, loosely],
  ["like words five lines on", 1, { ...reworded, pass: "b", rule: "units", line: 7 }],
  ["like words six lines on", 2, { ...reworded, pass: "b", rule: "units", line: 8 }],
  ["like words under another rule elsewhere", 2, { ...reworded, ...elsewhere, pass: "b", rule: "units" }],
  ["like words under the same rule elsewhere", 1, { ...reworded, ...elsewhere }],
  ["another defect on the line", 2, { ...other, pass: "b" }],
  ["the same words, waived", 2, { ...cents, pass: "b", waiver: "w" }],
])("a claim and %s make %i findings", (_, findings, second) => {
  expect(mergeClaims([claim(cents), claim(second)])).toHaveLength(findings);
});

test("a rule's name joins claims on one line, but never two that one reviewer told apart", () => {
  const claims = [{ ...cents, pass: "a" }, cents, other].map((fields) => claim({ ...fields, rule: "units" }));
  expect(mergeClaims([claims[0], claims[2]])).toHaveLength(1);
  expect(mergeClaims(claims).map(({ claims }) => claims.length)).toEqual([2, 1]);
});

test("one cause is one finding, with each other place and wording once", () => {
  const also = [{ file: "c.js", line: 4, quote: "c" }];
  const [finding, ...more] = mergeClaims([
    claim({ ...reworded, ...elsewhere, pass: "a", severity: "P3", reachability: "latent", also }),
    claim({ ...cents, pass: "b", evidence, also }),
    claim({ ...cents, pass: "c" }),
  ]);
  expect([finding, more]).toMatchObject([
    { ...cents, passes: ["b", "c", "a"], reachability: "live", blocks: "always" },
    [],
  ]);
  expect(finding.places).toEqual([
    { file: "c.js", line: 4 },
    { file: "b.js", line: 2 },
  ]);
  expect(finding.detail).toBe(`Also at c.js:4\nAlso at b.js:2\nIn other words (P3, a): ${reworded.issue}`);
});

test.each([
  ["part of a line", "a > b", "a >= b", "  if (a >= b) {"],
  ["a line, indented only in the replacement", "if (a > b) {", "  if (c) {\n", "  if (c) {"],
  ["two lines", "if (a > b) {\n    go(go);\n", "if (c) {", "  if (c) {", 3],
  ["a quote that is laid out otherwise", "a>b", "a>=b"],
  ["a word that is there twice", "go", "x", undefined, 3, 3],
  ["the same code", "a > b", "a > b"],
  ["nothing", "a > b", ""],
  ["a masked secret", "a > b", 'a > "[masked]"'],
])("the fix for %s", (_, quote, replacement, expected, endLine = 2, line = 2) => {
  const [{ fix }] = mergeClaims(
    [claim({ line, quote, replacement })],
    () => "f();\n  if (a > b) {\n    go(go);\n}\n",
  );
  expect(fix).toEqual(expected && { line, endLine, replacement: expected });
});

test("a claim that nobody checked never blocks", () => {
  expect(mergeClaims([claim({ severity: "P0" })])).toMatchObject([
    { blocks: "never", evidence: { status: "UNPROBED" } },
  ]);
});

test("a claim made twice counts once, at its gravest", () => {
  expect(distinctClaims([claim({ severity: "P3" }), claim()])).toEqual([claim()]);
});

test("claims that differ in pass, place or words are all kept", () => {
  const claims = [{}, { pass: "z" }, { file: "z.js" }, { line: 99 }, { issue: "Z." }].map(claim);
  expect(distinctClaims(claims)).toEqual(claims);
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
  ["the reproduced one of two equals", { evidence, probe: {} }, { evidence }],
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
