import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { checkoutRoot, emptyProject } from "../support/project.js";
import { testWith } from "../support/tools.js";
import { ACTION } from "./runner.js";

const read = (file) => fs.readFileSync(path.join(checkoutRoot, file), "utf8");
const namesIn = (folder, pattern) =>
  fs.readdirSync(path.join(checkoutRoot, folder)).filter((name) => pattern.test(name));

function complaintsOf(program, args, cwd) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
  return status === 0 ? "" : `exit ${status}: ${stdout}${stderr}`;
}

/** actionlint checks the inputs of an action only if it is a local one. */
function actionlint(workflows) {
  const files = Object.entries(workflows).map(([name, text]) => [
    `.github/workflows/${name}`,
    text.replaceAll("OWNER/proofmark@main", "./"),
  ]);
  const { root } = emptyProject().write({ "action.yml": read("action.yml"), ...Object.fromEntries(files) });
  return complaintsOf("actionlint", ["-no-color"], root);
}

testWith("actionlint", "shellcheck")(
  "the example workflows pass actionlint, and would not with a wrong input",
  () => {
    const examples = namesIn("examples/ci", /^github/).map((name) => [name, read(`examples/ci/${name}`)]);
    expect(actionlint(Object.fromEntries(examples))).toBe("");
    const wrong = read("examples/ci/github-shards.yml").replace("merge: true", "join: true");
    expect(actionlint({ "wrong.yml": wrong })).toContain('input "join" is not defined');
  },
);

// actionlint does not read the steps of a composite action.
testWith("actionlint", "shellcheck")("the action's own steps pass actionlint as those of a workflow", () => {
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const outputs = Object.fromEntries(
    Object.entries(ACTION.outputs).map(([name, { value }]) => [name, value]),
  );
  const job = { "runs-on": "ubuntu-latest", outputs, steps: ACTION.runs.steps };
  expect(actionlint({ "steps.yml": stringify({ on: { workflow_call: { inputs } }, jobs: { job } }) })).toBe(
    "",
  );
});

testWith("shellcheck")("the action's scripts pass shellcheck", () => {
  const scripts = namesIn("action", /\.sh$/).map((name) => `action/${name}`);
  expect(complaintsOf("shellcheck", ["--external-sources", ...scripts], checkoutRoot)).toBe("");
});

test("no expression is put into a script", () => {
  expect(ACTION.runs.steps.filter(({ run = "" }) => run.includes("${{"))).toEqual([]);
});
