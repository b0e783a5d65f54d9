import { expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";

const MODEL = `
const fs = require("node:fs");
const input = fs.readFileSync(0, "utf8");
const { kind, prompt } = JSON.parse(input);
fs.appendFileSync(__dirname + "/" + (kind === "judge" ? "judged" : "seen"), process.cwd() + input);
const claim = { file: "age.py", line: 2, quote: "return age > 18", severity: "P3", issue: "Unclear." };
const replies = { judge: { same: false }, review: { findings: prompt.includes(claim.quote) ? [claim] : [] } };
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

test("scores by place, resumes with a judge, and shows the reviewer no label", () => {
  const { home, run } = evaluation(MODEL);
  const byPlace = run();
  expect(byPlace.stdout).toMatch(/Recall +100.0%[\s\S]*by place alone/);
  const seen = home.read("seen");
  expect(seen).not.toMatch(/offbyone|Eighteen/);

  const judged = JSON.parse(run("--judge", "default", "--json").stdout);
  expect(judged).toMatchObject({ matching: "judge", totals: { recall: 0, findings: 1 } });
  expect(judged.calls).toBeGreaterThanOrEqual(2);
  expect(home.read("seen")).toBe(seen);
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
