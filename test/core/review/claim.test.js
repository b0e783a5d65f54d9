import { expect, test } from "vitest";
import {
  blocksAt,
  capLatentSeverity,
  normaliseClaim,
  severityNamed,
} from "../../../src/core/review/claim.ts";
import { claim, rawClaim } from "./support.js";

const read = (fields) => normaliseClaim(rawClaim(fields), "quick");

test.each([
  ["P0", ["P0", "Critical", "blocker"]],
  ["P1", ["p1 (major)", "HIGH", "Red", "major"]],
  ["P2", ["P2", "Medium", "Yellow", "warning"]],
  ["P3", ["P3", "low", "nit", "Green", "Minor", "suggestion"]],
  [undefined, ["", "?", "spicy"]],
])("the severity is %s when a reviewer says %j", (severity, names) => {
  expect(names.map(severityNamed)).toEqual(names.map(() => severity));
});

test("a claim is put in Proofmark's terms, with no warning for its spelling", () => {
  const fields = { reachability: "Latent", dimension: "API contract", rule: "Off by One", confidence: 0.9 };
  expect(read({ ...fields, severity: "High", issue: " Wrong.\n", suggestion: " Mend it. " })).toEqual({
    warnings: [],
    claim: {
      ...rawClaim({ reachability: "latent", dimension: "api_contract", rule: "off-by-one", confidence: 0.9 }),
      ...{ pass: "quick", issue: "Wrong.", suggestion: "Mend it." },
    },
  });
});

test("a claim with no rule goes by its dimension, and one with no suggestion still says what to do", () => {
  expect(read({ suggestion: " " }).claim).toMatchObject({
    rule: "correctness",
    suggestion: expect.stringMatching(/add a test/),
  });
});

test.each([
  [undefined, 0.7],
  [0, 0],
  [1, 1],
  [85, 0.85],
  [250, 1],
  [-1, 0],
])("a confidence of %s is read as %s", (confidence, expected) => {
  expect(read({ confidence }).claim.confidence).toBe(expected);
});

test("each thing that has to be guessed gets a warning", () => {
  expect(read({ severity: "spicy", dimension: "vibes", reachability: undefined })).toMatchObject({
    claim: { severity: "P2", dimension: "unknown", reachability: "live" },
    warnings: [
      'A claim about src/fee.js has the unknown severity "spicy"; it was read as P2.',
      "A claim about src/fee.js has no reachability; it was read as live.",
      'A claim about src/fee.js has the unknown dimension "vibes"; it was read as unknown.',
    ],
  });
});

test("a latent claim is capped at P3, and no other is marked", () => {
  const latent = (severity) => claim({ severity, reachability: "latent" });
  expect([latent("P0"), latent("P3"), claim()].map(capLatentSeverity)).toEqual([
    { ...latent("P3"), cappedFrom: "P0" },
    latent("P3"),
    claim(),
  ]);
});

test("a P0 or P1 is always grounds to block, a P2 under strict, and a P3 never", () => {
  expect(["P0", "P1", "P2", "P3"].map(blocksAt)).toEqual(["always", "always", "strict", "never"]);
});
