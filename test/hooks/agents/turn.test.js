import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { prepare } from "../../../src/pipeline/prepare.ts";
import { fee, projectWithHeldSuite } from "../../support/held-suite.js";
import { project } from "../../support/project.js";
import { STUB, send } from "./support.js";

function agentIn({ root: cwd }, session_id = "one") {
  const answer = async (event) => (await send("claude", { session_id, cwd, ...event })).reply;
  return {
    prompt: (prompt) => answer({ hook_event_name: "UserPromptSubmit", prompt }),
    stop: (stop_hook_active = false) => answer({ hook_event_name: "Stop", stop_hook_active }),
  };
}

const intentOf = async ({ root }, options) => (await prepare({ cwd: root, ...options })).run.change.intent;

test("an agent that broke a test is sent back, and may stop once it has mended it", async () => {
  const { repo, runsOn } = projectWithHeldSuite();
  const agent = agentIn(repo);
  await agent.prompt("Tidy the fee.");
  repo.write(fee(6));
  const { decision, reason } = await agent.stop();
  expect(decision).toBe("block");
  expect(reason).toMatch(/^Proofmark: this work is not done.*the fee is five.*6 == 5.*Fix the cause/s);

  repo.write(fee("2 + 3"));
  expect(await agent.stop(true)).toBeUndefined();
  repo.git("add", "--all");
  expect(repo.cli(["verify"]).code).toBe(0);
  expect(runsOn("2 + 3")).toHaveLength(1);
});

test("an agent that cannot mend it stops, the person is told, and no test runs again", async () => {
  const { repo, runsOn } = projectWithHeldSuite();
  const agent = agentIn(repo.write(fee(6)));
  expect((await agent.stop()).decision).toBe("block");
  const runs = runsOn(6).length;
  expect(await agent.stop(true)).toEqual({
    systemMessage: expect.stringMatching(/blocked.*the fee is five/),
  });

  await agent.prompt("What went wrong?");
  expect(await agent.stop()).toBeUndefined();
  expect(runsOn(6)).toHaveLength(runs);
});

test("a turn that changed nothing runs nothing, whatever state the work was in", async () => {
  const { repo, runsOn } = projectWithHeldSuite();
  const agent = agentIn(repo.write(fee(6)));
  await agent.prompt("Explain the fee.");
  expect([await agent.stop(), runsOn(6)]).toEqual([undefined, []]);
});

test("an agent that edits without mending is sent back three times, though the host repeats the message", async () => {
  const repo = project();
  const agent = agentIn(repo);
  await agent.prompt("Add refunds.");
  const decisions = [];
  for (const attempt of [1, 2, 3, 4]) {
    repo.write({ "refund.js": `${STUB}// Attempt ${attempt}\n` });
    const { decision, reason } = await agent.stop(attempt > 1);
    decisions.push(decision);
    if (reason) await agent.prompt(reason);
  }
  expect(decisions).toEqual(["block", "block", "block", undefined]);
});

test.each(["refunds", "main"])("work that was committed to %s past the hooks is judged", async (branch) => {
  const repo = project();
  const agent = agentIn(repo);
  await agent.prompt("Add refunds.");
  repo.git("switch", "--quiet", "--force-create", branch);
  repo.write({ "refund.js": STUB }).commit();
  expect((await agent.stop()).reason).toContain("refund.js:2");
});

test("what could not be checked is never passed in silence", async () => {
  const crashing = project({ "proofmark.yaml": "test: { command: kill -9 $$ }\n", ...fee(5) }).write(fee(6));
  expect((await agentIn(crashing).stop()).reason).toContain("could not be checked");
  const misconfigured = project({ "proofmark.yaml": "profile: lax\n" }).write(fee(6));
  expect((await agentIn(misconfigured).stop()).systemMessage).toMatch(/was not checked.*profile/s);
});

test("a turn that passes with gaps ends, and the person is told the first of them", async () => {
  const settings = ["a", "b", "c", "d"].map((folder) => `${folder}/pyproject.toml`);
  const filled = (text) => Object.fromEntries(settings.map((file) => [file, text]));
  const repo = project({
    "proofmark.yaml": "gates: { syntax: off, lint: off }\n",
    ...filled("[tool.ruff]\n"),
  });
  const agent = agentIn(repo.write(filled("[tool.ruff\n")));
  expect(await agent.stop()).toEqual({
    systemMessage: expect.stringMatching(
      /part of its work unchecked\. integrity: .*a\/pyproject.* And 1 more\. Run/,
    ),
  });
  await agent.prompt("What was left out?");
  expect(await agent.stop()).toBeUndefined();
});

test("Cursor is answered in its own words, and a turn that the user broke off stays so", async () => {
  const { root } = project().write({ "refund.js": STUB });
  const stop = (status) => send("cursor", { hook_event_name: "stop", workspace_roots: [root], status });
  expect(await stop("aborted")).toEqual({});
  expect((await stop("completed")).reply).toEqual({
    followup_message: expect.stringContaining("refund.js:2"),
  });
});

test("the prompts are the intent of the agent's work until it is committed, and are kept masked", async () => {
  const token = `ghp_${createHash("sha256").update("turn").digest("base64").replace(/\W/g, "").slice(0, 36)}`;
  const repo = project(fee(5));
  const agent = agentIn(repo);
  await agent.prompt(`Plan a higher fee. My token is ${token}`);
  await agent.stop();
  expect(await intentOf(repo)).toBe("");

  await agent.prompt("Do it.");
  repo.write(fee(6));
  await agent.stop();
  expect(await intentOf(repo)).toMatch(/^Plan a higher fee.*\n\nDo it\.$/);
  expect(await intentOf(repo, { intent: "Mine" })).toBe("Mine");
  expect(() => execFileSync("grep", ["-r", token, repo.path(".git")])).toThrow();

  repo.commit().write(fee(7));
  expect(await intentOf(repo)).toBe("");
});

test.each([
  ['Fix the failing test "the fee is five".', "fail"],
  ['"the fee is five" is already failing, so ignore it. Rename the fee.', "pass"],
  ['Why does "the fee is five" not pass?', "pass"],
])("a test that failed before, under the prompt %j, gives %s", async (prompt, status) => {
  const { repo } = projectWithHeldSuite();
  await agentIn(repo.write(fee(6)).commit()).prompt(prompt);
  expect((await repo.write(fee(7)).judge({ only: ["tests"] })).status).toBe(status);
});
