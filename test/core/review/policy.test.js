import { describe, expect, test } from "vitest";
import { anchor } from "../../../src/core/review/anchor.ts";
import { distinct, merge } from "../../../src/core/review/merge.ts";
import { ruleOn } from "../../../src/core/review/verification.ts";
import { changedFile, claim } from "./support.js";

describe("anchoring", () => {
  const before = "function fee(days) {\n  check(days);\n  return 0;\n}\n";
  const after =
    "function fee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\nfunction no() {\n  return 0;\n}\n";
  const moved = changedFile("old.js", "stay();\n", "stay();\n");
  const files = [
    changedFile("src/fee.js", before, after),
    changedFile("gone.js", "guard();\n", undefined),
    { ...moved, path: "new.js", status: "renamed" },
  ];
  const headTexts = new Map([["caller.js", "\nfee(30);\n"]]);
  const anchored = (fields, earlier = []) => anchor(claim(fields), { files, headTexts, earlier });

  test.each([
    ["a wrong line", { line: 40 }, "src/fee.js", 2],
    ["other spacing, over two lines", { quote: "if(days>30) return 10; return 0;" }, "src/fee.js", 2],
    ["the nearer of two matches", { quote: "return 0;", line: 5 }, "src/fee.js", 6],
    ["a copied margin", { quote: "+ 2 |   if (days > 30) return 10;\n  3 |   return 0;" }, "src/fee.js", 2],
    ["a removed line", { quote: "check(days);", line: 0 }, "src/fee.js", 2],
    ["a diff's path prefix", { file: "b/src/fee.js" }, "src/fee.js", 2],
    ["a deleted file", { file: "gone.js", quote: "guard();" }, "gone.js", 0],
    ["a renamed file's old name", { file: "old.js", quote: "stay();" }, "new.js", 1],
    ["an unchanged caller", { file: "./caller.js", quote: "fee(30)" }, "caller.js", 2],
  ])("places %s", (_, fields, file, line) => {
    expect(anchored(fields).claim).toMatchObject({ file, line });
  });

  test.each([
    [{ file: "src/other.js" }, /does not exist/],
    [{ quote: "if (days >= 30)" }, /not in the file/],
    [{ quote: "fee(30);" }, /not in the file/],
    [{ quote: "+ 2 |" }, /not in the file/],
  ])("drops %j", (fields, reason) => {
    expect(anchored(fields).reason).toMatch(reason);
  });

  test("drops a repeat of another gate's finding, and keeps a different defect on its line", () => {
    const lint = {
      gate: "lint",
      rule: "eslint/curly",
      file: "src/fee.js",
      line: 2,
      issue: "Expected braces after the condition.",
    };
    expect(anchored({ issue: "The condition needs braces." }, [lint]).reason).toMatch(/eslint\/curly/);
    expect(anchored({ rule: "curly" }, [lint]).kind).toBe("dropped");
    expect(anchored({ rule: "curly" }, [{ ...lint, line: 3 }]).kind).toBe("kept");
    expect(anchored({}, [lint]).kind).toBe("kept");
  });
});

describe("ruling on a verification", () => {
  const ruled = (answer) =>
    ruleOn(claim(), { evidence: "Traced.", ...answer }, ["Day thirty\nis a day of grace."]);

  test.each([
    { reason: "hallucination" },
    { reason: "unreachable" },
    { reason: "Fixed later" },
    { reason: "intentional", quote: "thirty is a day of grace" },
  ])("dismisses for %j", (answer) => {
    expect(ruled({ verdict: "dismissed", ...answer }).kind).toBe("dropped");
  });

  test.each([
    {},
    { reason: "unlikely" },
    { reason: "intentional" },
    { reason: "intentional", quote: "is a" },
    { reason: "intentional", quote: "The team wants it this way." },
  ])("dismisses nothing for %j", (answer) => {
    const { claim: kept } = ruled({ verdict: "dismissed", ...answer });
    expect(kept).toMatchObject({ severity: "P1", evidence: { status: "UNPROBED" } });
  });

  test.each([
    ["low", "P3"],
    ["P0", "P1"],
    [undefined, "P1"],
  ])("a P1 downgraded to %s is %s", (severity, expected) => {
    expect(ruled({ verdict: "downgraded", severity }).claim.severity).toBe(expected);
  });
});

describe("merging", () => {
  const evidence = { status: "PROOF_BY_TRACE", text: "Traced." };

  test("near claims of different passes become one finding that keeps both", () => {
    const findings = merge([
      claim({ pass: "a", severity: "P3", reachability: "latent", issue: "Name the fee." }),
      claim({ pass: "b", line: 7, evidence }),
    ]);
    expect(findings).toMatchObject([
      { severity: "P1", line: 7, passes: ["a", "b"], reachability: "live", blocks: "always" },
    ]);
    expect(findings[0].detail).toContain("Name the fee.");
  });

  test("nearness does not chain, cross files, or join one pass's claims", () => {
    expect(merge([1, 6, 11].map((line) => claim({ line, pass: `p${line}` })))).toHaveLength(2);
    expect(merge([claim(), claim({ pass: "b", file: "b.js" })])).toHaveLength(2);
    expect(merge([claim(), claim({ line: 3 })])).toHaveLength(2);
  });

  test("a claim that nobody checked never blocks", () => {
    expect(merge([claim({ severity: "P0" })])).toMatchObject([
      { blocks: "never", evidence: { status: "UNPROBED" } },
    ]);
  });

  test("a claim made twice counts once, at its gravest", () => {
    expect(distinct([{ claim: claim({ severity: "P3" }) }, { claim: claim() }])).toEqual([
      { claim: claim() },
    ]);
  });
});
