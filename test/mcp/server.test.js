import { once } from "node:events";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test } from "vitest";
import { projectWithHeldSuite } from "../support/held-suite.js";
import { eventually, isRunning } from "../support/processes.js";
import { checkoutRoot, project } from "../support/project.js";

/** The SDK's own client, on the built server. `user` answers the questions that the host would show. */
async function connect(repo, user) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: user ? { elicitation: { form: {} } } : {} },
  );
  if (user) client.setRequestHandler("elicitation/create", ({ params }) => user(params.message));
  const args = [path.join(checkoutRoot, "dist/proofmark.js"), "mcp"];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: repo.root, env: { ...process.env } }),
  );
  onTestFinished(() => client.close());
  return async (name, input = {}, options) => {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: input },
      options,
    );
    return isError ? { error: content[0].text } : structuredContent;
  };
}

const fee = (operator) => ({ "fee.js": `exports.fee = (total) => (total ${operator} 50 ? 0 : 5);\n` });

test("a gate may be asked for in its other spelling", async () => {
  const call = await connect(project());
  expect((await call("run", { only: ["behavior"] })).gates).toMatchObject([{ gate: "behaviour" }]);
});

test("a client drives a whole review: tasks, a verified finding, its fix, and the receipt", async () => {
  const repo = project({ "proofmark.yaml": "models: { default: { provider: agent } }\n" }).write(fee("<"));
  const call = await connect(repo);
  const kinds = [];
  const runAnswering = async (findings) => {
    const replies = {
      review: { findings },
      verify: { verdict: "confirmed", evidence: "fee(10) is 0." },
      recheck: { fixed: true, evidence: "fee(10) is 5." },
    };
    for (let round = 0; round < 5; round++) {
      const verdict = await call("run");
      if (verdict.status !== "waiting") return verdict;
      for (const { id, kind } of (await call("task_next")).tasks) {
        kinds.push(kind);
        expect(await call("task_submit", { id, reply: replies[kind] })).toHaveProperty("remaining");
      }
    }
  };

  const claim = {
    file: "fee.js",
    line: 1,
    quote: "total < 50",
    severity: "P1",
    issue: "Small orders ship free.",
  };
  expect(await runAnswering([claim])).toMatchObject({ status: "fail", findings: [{ issue: claim.issue }] });
  expect((await call("findings")).findings).toMatchObject([{ file: "fee.js" }]);

  repo.write(fee(">=")).git("add", "--all");
  expect((await runAnswering([])).status).toBe("pass");
  expect(new Set(kinds)).toEqual(new Set(["review", "verify", "recheck"]));
  expect((await call("status")).staged).toMatchObject({ covered: true });
});

test("progress is reported, and a wrong call is an error with its remedy", async () => {
  const call = await connect(project().write(fee("<")));
  const said = [];
  await call("scan", {}, { onprogress: ({ message }) => said.push(message) });
  expect(said).toContain("syntax: PASS");
  expect((await call("run", { base: "nowhere" })).error).toMatch(/"nowhere" is not a branch.*fetch it/);
});

test.each([
  ["agrees", () => ({ action: "accept", content: { agree: true } }), "pass"],
  ["says no", () => ({ action: "accept", content: { agree: false } }), "fail"],
  ["declines", () => ({ action: "decline" }), "fail"],
  ["cannot be asked", undefined, "fail"],
])("an agent proposes a waiver, and the user %s", async (_, user, status) => {
  const repo = project().write({
    "a.js": 'export function a() {\n  throw new Error("not implemented");\n}\n',
  });
  const call = await connect(repo, user);
  const [{ id }] = (await call("scan")).findings;
  const { error } = await call("reject_finding", { id, reason: "INTENTIONAL", why: "It is switched off." });
  expect([error === undefined, (await call("scan")).status]).toEqual([status === "pass", status]);
});

test("a client starts a feature, writes its PRD from the brief, and is told to verify it", async () => {
  const repo = project();
  const call = await connect(repo);
  const { feature } = await call("feature_new", { name: "Gift wrap" });
  const { stage, brief } = await call("feature_next", { feature });
  expect(brief).toContain("specs/gift-wrap/PRD.md");
  await call("feature_enter", { feature, stage });
  expect((await call("feature_complete", { feature, stage })).error).toContain(
    "lacks specs/gift-wrap/PRD.md",
  );

  repo.write({ "specs/gift-wrap/PRD.md": "- REQ-WRAP-01: Wrapping costs 2.\n" });
  const { directives } = await call("feature_complete", { feature, stage });
  expect(directives.nextCommand).toBe("proofmark feature verify gift-wrap prd");
  expect((await call("feature_status", { feature })).requirements).toMatchObject([{ missing: "item" }]);
});

test("a long call returns a job, which gives the verdict when polled", async () => {
  const { repo, hold, release } = projectWithHeldSuite();
  hold();
  const call = await connect(repo.write({ "fee.js": "exports.fee = () => 2 + 3;\n" }));
  const { status, passed, job: id } = await call("run", { wait: 0 });
  expect([status, passed]).toEqual(["running", false]);
  expect(await call("job", { id, wait: 0 })).toMatchObject({ status: "running", job: id });
  release();
  expect(await call("job", { id })).toMatchObject({ status: "pass", receipt: { earned: true } });
  expect((await call("job", { id: "other" })).error).toContain("no job");
});

test("a job ends when the client hangs up", async () => {
  const { repo, hold, runsOn } = projectWithHeldSuite();
  hold();
  const server = repo.write({ "fee.js": "exports.fee = () => 6;\n" }).start(["mcp"]);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioServerTransport(server.stdout, server.stdin));
  await client.callTool({ name: "run", arguments: { wait: 0 } });
  await eventually(() => runsOn(6).length > 0);
  server.stdin.end();
  await once(server, "exit");
  expect(runsOn(6).filter(isRunning)).toEqual([]);
});
