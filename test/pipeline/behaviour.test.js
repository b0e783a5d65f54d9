// What the pipeline, the ledger and the review make of the behaviour gate's results. A stand-in gives them here.
import { expect, onTestFinished, test, vi } from "vitest";
import { deferred } from "../../src/core/deferred.ts";
import { listFindings } from "../../src/index.ts";
import { GATE_LOADERS } from "../../src/pipeline/registry.ts";
import { rawClaim } from "../core/review/support.js";
import { project } from "../support/project.js";
import { scriptedModel } from "../support/scripted-model.js";

const fee = (limit) => `export function lateFee(days) {\n  if (days > ${limit}) return 10;\n  return 0;\n}\n`;
const changed = (base = {}) => project({ "src/fee.js": fee(29), ...base }).write({ "src/fee.js": fee(30) });

const differs = (witness = {}) => ({
  ...{ rule: "changed", file: "src/fee.js", line: 2, severity: "P3", blocks: "never" },
  ...{ issue: "`lateFee` now behaves differently.", suggestion: "If this is meant, add a test for it." },
  witness: { call: "lateFee(30)", before: "10", after: "0", source: "invented", ...witness },
});

function gateGives(result) {
  const spy = vi
    .spyOn(GATE_LOADERS, "behaviour")
    .mockResolvedValue(async () => ({ findings: [], ...result }));
  onTestFinished(() => spy.mockRestore());
}

test("the gate may be spelt behavior in a call, in the settings and in the configuration", async () => {
  gateGives({ findings: [{ ...differs(), severity: "P1", blocks: "always" }] });
  const repo = changed();
  const resultOf = async (options, where = repo) => (await where.judge(options)).row("behaviour")?.result;
  const only = ["behavior"];
  expect(await resultOf({ only })).toBe("FAIL");
  expect(await resultOf({ only: ["syntax", "behaviour"], skip: only })).toBeUndefined();
  expect(await resultOf({ only, settings: { gates: { behavior: "warn" } } })).toBe("WARN");
  expect(await resultOf({ only }, changed({ "proofmark.yaml": "gates: { behavior: warn }" }))).toBe("WARN");
  const resumed = await repo.judge({ only: ["stubs", ...only], from: "behavior" });
  expect(resumed.gates.map(({ result }) => result)).toEqual(["SKIP", "FAIL"]);

  // A change can no more loosen its own checks in this spelling than in the other.
  expect(await resultOf({ only }, repo.write({ "proofmark.yaml": "gates: { behavior: warn }" }))).toBe(
    "FAIL",
  );
  repo.write({ "proofmark.yaml": "gates: { behavior: off, behaviour: block }" });
  await expect(resultOf({ only })).rejects.toThrow(/"gates" names one gate twice/);
});

test("a secret from an unchanged test is masked in a witness, though it was cut or altered", async () => {
  const secret = ["q7Zr2Lx9", "Vb4Nk8Tw", "3Hs6Yd1M"].join("");
  const witness = {
    call: `login("${secret.slice(1)}")`,
    before: `"${secret.slice(-9)}"`,
    after: secret.toUpperCase(),
  };
  gateGives({ findings: [{ ...differs(witness), suggestion: `Add ${witness.call}.` }] });
  const repo = changed({ "test/fee.test.js": `const password = "${secret}";\n` });
  expect((await repo.judge({ only: ["behaviour"] })).findings).toMatchObject([
    {
      suggestion: 'Add login("[masked]").',
      witness: { call: 'login("[masked]")', before: '"[masked]"', after: "[masked]", source: "invented" },
    },
  ]);
});

test("the ledger keeps a witness, and a function that was not compared is not taken for mended", async () => {
  const repo = changed();
  const pendingAfter = async (result) => {
    gateGives(result);
    await repo.judge({ only: ["behaviour"], cache: false });
    return listFindings({ cwd: repo.root, gate: "behavior", outcome: "pending" });
  };
  expect(await pendingAfter({ findings: [differs()] })).toMatchObject([{ witness: differs().witness }]);
  const notCompared = [{ file: "src/fee.js", name: "lateFee", reason: "it did not end in time" }];
  expect(await pendingAfter({ calls: 9, notCompared })).toHaveLength(1);
  expect(await pendingAfter({ calls: 9 })).toEqual([]);
});

test("the reviewer is asked about the differences once, and may block on one that is only listed", async () => {
  const claim = rawClaim({ issue: "lateFee now behaves differently on day 30." });
  const model = scriptedModel([{ when: "lateFee(30): 10 → 0", reply: { findings: [claim] } }]);
  const repo = changed({ "proofmark.yaml": model.config({ profile: "quick" }) });
  expect((await repo.judge({ only: ["review"] })).passed).toBe(true);

  gateGives({ findings: [differs()] });
  const only = ["behaviour", "review"];
  expect((await repo.judge({ only })).blocking).toMatchObject([{ gate: "review", line: 2 }]);
  const [without, { prompt }] = model.tasks("review");
  expect(without.prompt).not.toContain("Differences in behaviour");
  expect(prompt).toMatch(
    /<data-\w+>\nsrc\/fee.js:2 lateFee\(30\): 10 → 0.*\n<\/data-[\s\S]*intent not explain/,
  );
  expect(prompt).not.toContain("Already reported");

  // An edit to a document makes the gate search again, and another call must not buy a kinder answer.
  gateGives({ findings: [differs({ call: "lateFee(29.5)" })] });
  const again = await repo.write({ "README.md": "# Fees\n" }).judge({ only });
  expect([again.of("behaviour")[0].witness.call, again.review.calls]).toEqual(["lateFee(29.5)", 0]);
});

test("once the gate hands over, the later ones run the tests, and know what it had found", async () => {
  const checking = (days) =>
    `import assert from "node:assert";\nimport test from "node:test";\nimport { lateFee } from "./src/fee.js";\ntest("fee", () => assert.equal(lateFee(30), ${days}));\n`;
  const manifest = '{ "type": "module", "scripts": { "test": "node --test" } }';
  const repo = changed({ "package.json": manifest, "fee.test.js": checking(10) }).write({
    "fee.test.js": checking(0),
  });
  const findings = [{ ...differs(), rule: "old-test-fails", file: "fee.test.js", severity: "P2" }];
  const mutated = deferred();
  const spy = vi.spyOn(GATE_LOADERS, "behaviour").mockResolvedValue(async (_change, context) => {
    await context.tests.takeTurn();
    await context.handOver(findings);
    await mutated.promise;
    return { findings };
  });
  onTestFinished(() => spy.mockRestore());

  const ended = [];
  const onProgress = ({ row }) => {
    if (row) ended.push(row.gate);
    if (row?.gate === "mutation") mutated.resolve();
  };
  const verdict = await repo.judge({ only: ["behaviour", "redgreen", "mutation"], onProgress });
  expect(ended).toEqual(["redgreen", "mutation", "behaviour"]);
  expect(verdict.row("redgreen").summary).toContain(
    "red only through an edit that the behaviour gate reports",
  );
});
