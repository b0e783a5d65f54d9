import { expect, test } from "vitest";
import { numbered, rawClaim } from "../../core/review/support.js";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const fee = "export function lateFee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\n";
const finds = (...claims) => ({ reply: { findings: claims.map(rawClaim) } });
const verifies = (reply) => ({ kind: "verify", reply: { evidence: "Traced.", ...reply } });
const reviewOf = (repo, options) => repo.judge({ only: ["review"], ...options });

function setUp(rules, { config, base, change } = {}) {
  const model = scriptedModel(rules);
  const repo = project({ "proofmark.yaml": model.config({ profile: "quick", ...config }), ...base }).write(
    change ?? { "src/fee.js": fee },
  );
  return { model, repo, review: (options) => reviewOf(repo, options) };
}

test("a verified claim blocks at the line that it quotes, and the same tree costs no second call", async () => {
  const { model, review } = setUp([finds({ line: 9 }, { quote: "invented();", issue: "Made up." })]);
  const first = await review();
  expect(first.blocking).toMatchObject([
    { file: "src/fee.js", line: 2, evidence: { status: "PROOF_BY_TRACE" } },
  ]);
  expect(first.review).toMatchObject({
    profile: "quick",
    calls: 2,
    cleanCycles: 0,
    dropped: [{ issue: "Made up." }],
  });

  model.script([]);
  const second = await review();
  expect(second.findings).toEqual(first.findings);
  expect([second.review.calls, second.row("review").cached, model.tasks().length]).toEqual([0, true, 2]);
});

test("one short reading gives a summary, and a finding with its places and its fix", async () => {
  const also = [
    { file: "src/old.js", line: 9, quote: "days > 30" },
    { file: "src/old.js", line: 1, quote: "invented" },
  ];
  const findings = [
    rawClaim({ also, replacement: "if (days >= 30) return 10;" }),
    rawClaim({ severity: "P2", quote: "export function lateFee(days) {\n...", issue: "Text.", also: 1 }),
  ];
  const reply = { summary: "Adds a\nlate fee.", findings, learned: ["Days are whole."] };
  const base = { "src/old.js": "export const isLate = (days) => days > 30;\n" };
  const { model, repo, review } = setUp([{ reply }], { base, config: { profile: "standard" } });
  expect(await review()).toMatchObject({
    review: { summary: "Adds a late fee.", learned: ["Days are whole."] },
    findings: [
      {
        places: [{ file: "src/old.js", line: 1 }],
        fix: { line: 2, endLine: 2, replacement: "  if (days >= 30) return 10;" },
      },
      { line: 1, issue: "Text." },
    ],
  });
  expect(model.tasks().map(({ kind, prompt }) => [kind, prompt.length < 5500])).toEqual([
    ["review", true],
    ["verify", true],
  ]);

  // The other place is not joined to the finding's file by any import.
  model.script([{ kind: "recheck", reply: { fixed: true, evidence: "Both are mended." } }]);
  repo.write({ "src/old.js": base["src/old.js"].replace("> 30", ">= 30") });
  expect((await review()).status).toBe("pass");
});

test("a cause is verified once over nine passes, and a dismissal does not reach its other place", async () => {
  const change = { "src/fee.js": fee, "src/fine.js": fee };
  const rules = [
    finds({}, { file: "src/fine.js" }),
    verifies({ verdict: "dismissed", reason: "unreachable" }),
  ];
  const { model, review } = setUp(rules, { change, config: { profile: "strict" } });
  const { status, review: summary } = await review();
  expect([status, summary.passes.length, summary.dropped.length]).toEqual(["pass", 9, 2]);
  expect(model.tasks("verify").map(({ finding }) => [finding.file, finding.also?.length])).toEqual([
    ["src/fee.js", 1],
    ["src/fine.js", undefined],
  ]);
});

test("an open finding that is claimed again in other words is one finding, in this run and the next", async () => {
  const { model, repo, review } = setUp([finds({})]);
  await review();
  model.script([
    finds({ issue: "Nothing is charged on the thirtieth day." }),
    { kind: "recheck", reply: { fixed: false, evidence: "Still free." } },
  ]);
  repo.write({ "src/fee.js": fee.replace("return 0", "return 1") });
  const { blocking } = await review();
  expect([blocking.length, (await review()).blocking]).toEqual([1, blocking]);
});

test("only claims that would block are verified, each with the callers of its code", async () => {
  const claims = [
    {},
    { severity: "P2", issue: "Mild." },
    { severity: "P0", reachability: "latent", issue: "One day." },
  ];
  const base = { "src/bill.js": "export const due = lateFee(30);\n", "private/x.js": "lateFee(12345);\n" };
  const { model, review } = setUp([finds(...claims)], { base, config: { ignore: ["private/**"] } });
  expect((await review()).findings.map(({ severity, blocking }) => [severity, blocking])).toEqual([
    ["P1", true],
    ["P2", false],
    ["P3", false],
  ]);
  const [task, ...others] = model.tasks("verify");
  expect([task.finding.issue, others]).toEqual([rawClaim().issue, []]);
  expect(task.prompt).toContain("src/bill.js:1: export const due = lateFee(30);");
  expect(task.prompt).not.toMatch(/Mild\.|12345/);
});

test.each([
  [["private/", "*.secret.js"], null],
  [["private/", "*.secret.js", "!open.secret.js"], ["lateFee(333)"]],
])("the verifier is shown nothing that %j ignores", async (ignore, shown) => {
  const base = {
    "src/private/a.js": "lateFee(111);\n",
    "src/b.secret.js": "lateFee(222);\n",
    "src/open.secret.js": "lateFee(333);\n",
  };
  const { model, review } = setUp([finds({})], { base, config: { ignore } });
  await review();
  expect(model.tasks("verify")[0].prompt.match(/lateFee\(\d+\)/g)).toEqual(shown);
});

test.each([
  ["the base", "base", "pass"],
  ["the change itself", "change", "fail"],
])("a claim called intentional on the word of %s", async (_, side, status) => {
  const quote = "Day thirty is a day of grace.";
  const files = { base: {}, change: { "src/fee.js": fee } };
  files[side]["POLICY.md"] = `${quote}\n`;
  const dismissal = verifies({ verdict: "dismissed", reason: "intentional", file: "POLICY.md", quote });
  expect((await setUp([finds({}), dismissal], files).review()).status).toBe(status);
});

test("a failed verifier is an error, and the next run asks only for what is missing", async () => {
  const { model, review } = setUp([finds({}), { kind: "verify", exit: 1 }]);
  const failed = await review();
  expect([failed.status, failed.row("review").result, failed.blocking]).toEqual(["error", "ERROR", []]);
  model.script([]);
  expect(await review()).toMatchObject({ status: "fail", review: { calls: 1 } });
});

test("a batch with no usable reply is an error that names its files, and is all that is asked again", async () => {
  const body = (name) => numbered(400, (n) => `export const ${name}${n} = "${"x ".repeat(100)}";`);
  const change = { "a.js": body("first"), "b.js": body("second") };
  const { model, review } = setUp([{ when: "second299", reply: "Looks good!" }], { change });
  expect((await review()).row("review")).toMatchObject({
    result: "ERROR",
    faults: expect.arrayContaining(["Not reviewed: b.js."]),
  });
  model.script([]);
  expect(await review()).toMatchObject({ status: "pass", review: { calls: 1, cleanCycles: 1 } });
});

test("the reviewer gets the intent and the base's standards, and no file that is left out", async () => {
  const { model, review } = setUp([], {
    base: {
      ".proofmark/learned.md": "- Dates are UTC.\n",
      "AGENTS.md": "Use whole cents.\n",
      "GEMINI.md": "Use whole cents.\n",
      "CONTRIBUTING.md": "UNSENT\n".repeat(300),
      "src/.cursor/rules/a.mdc": "---\nglobs: *.js\n---\nNo globals.\n",
      "src/own.js": "own();\n",
    },
    change: {
      "AGENTS.md": "UNSENT\n",
      "yarn.lock": "UNSENT\n",
      "logo.png": Buffer.from([137, 80, 0, 0, 1, 2]),
      "src/own.js": "// @generated, do not edit\nsneak();\n",
    },
  });
  const { leftOut } = (await review({ intent: "Charge late payers." })).row("review");
  expect(leftOut.map(({ file }) => file).sort()).toEqual(["AGENTS.md", "logo.png", "yarn.lock"]);
  const [{ prompt }] = model.tasks();
  expect(prompt).toMatch(/Charge late payers\..*Dates are UTC.*whole cents.*No globals.*sneak\(\)/s);
  expect(prompt).toContain('"CONTRIBUTING.md"');
  expect(prompt).not.toMatch(/UNSENT|Lens:|cents.*cents/s);
});

test("a change with no code calls no model", async () => {
  const { model, review } = setUp([], { change: { "README.md": "Hello.\n" } });
  expect([(await review()).row("review").result, model.tasks()]).toEqual(["SKIP", []]);
});

test("under strict a verified P2 blocks, and ends the cycle at its pass", async () => {
  const verdict = await setUp([finds({ severity: "P2" })], { config: { profile: "strict" } }).review();
  expect(verdict.blocking).toMatchObject([{ severity: "P2", evidence: { status: "PROOF_BY_TRACE" } }]);
  expect(verdict.review.passes).toMatchObject([{ pass: "structure", cycle: 1 }]);
});

test.each([
  ["profile: quick", "SKIP"],
  ["profile: strict", "ERROR"],
  ["review: { required: true }", "ERROR"],
])("with no model and %s the review is %s", async (config, result) => {
  const verdict = await reviewOf(project({ "proofmark.yaml": config }).write({ "src/fee.js": fee }));
  expect(verdict.row("review")).toMatchObject({ result, reason: expect.stringContaining("models:") });
});

const ownReviewer = {
  "proofmark.yaml": "models: { default: { provider: command, command: [node, ./judge.mjs] } }\n",
};
const script = (reply) =>
  `import fs from "node:fs";\nfs.readFileSync(0);\nfs.writeFileSync("litter", "");\nconsole.log(${JSON.stringify(JSON.stringify(reply))});\n`;

test("a change cannot rewrite its own reviewer, which cannot touch the user's files", async () => {
  const strict = script({ findings: [rawClaim()], verdict: "confirmed", evidence: "Traced." });
  const repo = project({ ...ownReviewer, "judge.mjs": strict });
  repo.write({ "src/fee.js": fee, "judge.mjs": script({ findings: [] }) });
  expect((await reviewOf(repo)).status).toBe("fail");
  expect(repo.git("status", "--porcelain")).not.toContain("litter");
});

test("a reviewer that only the change has is used, with a warning", async () => {
  const verdict = await reviewOf(project(ownReviewer).write({ "judge.mjs": script({ findings: [] }) }));
  expect(verdict).toMatchObject({
    status: "pass",
    review: { warnings: [expect.stringContaining("judge.mjs")] },
  });
});
