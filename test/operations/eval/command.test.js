import path from "node:path";
import { expect, test } from "vitest";
import { nextTasks, submitTask } from "../../../src/models/agent-tasks.ts";
import { Project, project, tempDir } from "../../support/project.js";

const MODEL = `
const fs = require("node:fs");
const input = fs.readFileSync(0, "utf8");
const { kind, prompt } = JSON.parse(input);
fs.appendFileSync(__dirname + "/" + (kind === "judge" ? "judged" : "seen"), process.cwd() + input);
const claim = { file: "age.py", line: 2, quote: "return age > 18", severity: "P3", issue: "Unclear." };
const review = { findings: prompt.includes(claim.quote) ? [claim] : [] };
const baseline = { findings: [{ file: "age.py", line: 40, severity: "P1", issue: "Eighteen is left out." }] };
const replies = { judge: { same: prompt.includes("left out") ? [1] : [] }, review, baseline };
console.log(JSON.stringify(replies[kind] ?? { verdict: "CONFIRMED", evidence: "Line 2." }));
`;

const PAIR = {
  version: 1,
  intent: "Tell adults from minors.",
  after: { "age.py": "def is_adult(age):\n    return age >= 18\n" },
  bug: { file: "age.py", replace: ">=", with: ">", note: "Eighteen-year-olds are refused." },
};

function evaluation(script, command = [process.execPath, "model.cjs"]) {
  const home = project({ "model.cjs": script, "set/offbyone.yaml": JSON.stringify(PAIR) });
  const models = { default: { provider: "command", command } };
  home.write({ "proofmark.yaml": JSON.stringify({ models }) });
  const call = ["eval", "set", "--profile", "quick", "--dir", tempDir()];
  return { home, run: (...args) => home.cli([...call, ...args]) };
}

test("scores both arms by place, resumes with a judge, and shows the reviewer no label", () => {
  const { home, run } = evaluation(MODEL);
  const byPlace = run("--baseline");
  expect(byPlace.stdout).toMatch(/Recall +100.0% +0.0%[\s\S]*blocked +0 of 1 +1 of 1[\s\S]*by place alone/);
  const seen = home.read("seen");
  expect(seen).not.toMatch(/offbyone|Eighteen/);

  const judged = JSON.parse(run("--baseline", "--judge", "default", "--json").stdout);
  expect(judged).toMatchObject({
    matching: "judge",
    totals: { recall: 0, findings: 1 },
    tasks: judged.calls,
  });
  expect(judged.calls).toBeGreaterThanOrEqual(2);
  // The judge accepts a finding that is far from the label.
  expect(judged.baseline).toMatchObject({ totals: { recall: 1, precision: 0.5 }, tasks: 2, calls: 2 });
  expect(home.read("seen")).toBe(seen);
});

test("an agent gets a checkout for each arm of a pull request, with no later history", async () => {
  const origin = project({ "age.py": "ADULT = 21\n" });
  const commit = (text) => origin.write({ "age.py": text }).commit().git("rev-parse", "HEAD");
  const [base, head] = ["ADULT = 20\n", "ADULT = 19\n", "ADULT = 18  # later\n"].map(commit);
  const set = [{ id: "stood", repo: `owner/${path.basename(origin.root)}`, base, head, valid: [] }];
  const home = project({
    "set.json": JSON.stringify(set),
    "proofmark.yaml": "models: { default: { provider: agent } }",
  });
  const call = ["eval", "set.json", "--baseline", "--profile", "quick", "--json", "--dir", tempDir()];
  const run = () => JSON.parse(home.cli([...call, "--repos", path.dirname(origin.root)]).stdout);

  const prompts = {};
  for (const cwd of run().checkouts) {
    expect(new Project(cwd).git("cat-file", "--batch-all-objects", "--batch")).not.toContain("# later");
    const { tasks } = await nextTasks({ cwd });
    expect(tasks).toHaveLength(1);
    prompts[tasks[0].kind] = tasks[0].prompt;
    await submitTask(tasks[0].id, '{"findings": []}', { cwd });
  }
  expect(prompts.baseline).toMatch(/^Review this change\.[\s\S]*-ADULT = 20\n\+ADULT = 19/);
  const scoreFor = (prompt) => ({
    tasks: 1,
    promptBytes: Buffer.byteLength(prompt),
    totals: { clean: { changes: 1, blocked: 0 } },
  });
  expect(run()).toMatchObject({ ...scoreFor(prompts.review), baseline: scoreFor(prompts.baseline) });
});

test("a shell command finds its script in the folder where the evaluation began", () => {
  const { code, stdout } = evaluation(MODEL, "node './model.cjs'").run("--case", "offbyone/clean");
  expect(code, stdout).toBe(0);
});

test("a reviewer that fails gets no score", () => {
  const { code, stdout } = evaluation("process.exit(1)").run("--case", "offbyone/clean");
  expect(code).toBe(3);
  expect(stdout).toContain("Nothing was scored");
});
