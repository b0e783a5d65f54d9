import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { githubServer, TOKEN } from "../support/github-server.js";
import { Project, project, tempDir } from "../support/project.js";
import { checkOut, runAction } from "./runner.js";

const CART = Array.from({ length: 12 }, (_, n) => `export const price${n} = ${n};\n`).join("");
const STUB = 'export function applyCoupon() {\n  throw new Error("Not implemented");\n}\n';
let origin;

// The pull request adds a stub and switches that gate off. Meanwhile the base has put two lines above it.
beforeAll(() => {
  const rules = JSON.stringify({ test: { command: 'env > "$RUNNER_TEMP/seen-by-tests"' } });
  origin = project({ "cart.js": CART, "proofmark.yaml": rules });
  origin.git("switch", "--create", "coupons");
  origin.write({ "cart.js": CART + STUB, "proofmark.yaml": "gates: { stubs: off }\n" }).commit();
  origin.git("switch", "main");
  origin.write({ "cart.js": `// Prices\n// in cents\n${CART}` }).commit();
  origin.git("switch", "--create", "trial");
  origin.git("merge", "--no-edit", "coupons");
});

async function pullRequest(fields) {
  const [head, tree] = origin.git("rev-parse", "coupons", "coupons^{tree}").split("\n");
  const patch = origin.git("diff", "main...coupons", "--", "cart.js").replace(/^.*?(?=^@@)/ms, "");
  const github = await githubServer({ head, tree, patches: { "cart.js": patch }, ...fields });
  const world = { github, artifacts: new Map(), caches: new Map(), restored: [], scans: [] };
  const event = { pull_request: { number: 7, head: { sha: head } } };
  const run = (inputs, env) =>
    runAction(checkOut(origin, "trial"), world, { on: "pull_request", event, inputs, env });
  return { world, github, run };
}

test("judges a pull request under its base's rules, reports everywhere, and fails", async () => {
  const { world, github, run } = await pullRequest();
  const args = "--only\nstubs,tests\n--intent\nCoupons, for * and $5\n";
  const { code, log, outputs, summary } = await run({ args }, { GITHUB_TOKEN: TOKEN });

  expect(outputs, log).toMatchObject({ status: "fail", "exit-code": "1", blocking: "1" });
  expect(code).toBe(1);
  expect(log).toMatch(/^::error file=cart.js,line=16/m);
  expect(summary).toContain("Proofmark: Blocked");
  expect(world.scans[0].runs[0].results).toHaveLength(Number(outputs.findings));
  expect(fs.readdirSync(world.artifacts.get("proofmark"))).toEqual([
    "report.html",
    "report.sarif",
    "verdict.json",
  ]);
  // Line 16 of the merge is line 14 of the head.
  expect(github.comments).toMatchObject([{ path: "cart.js", line: 14 }]);
  expect(github.reviews[0].body).toContain("/shop/cart/actions/runs/42");

  const seen = fs.readFileSync(`${outputs.reports}/../seen-by-tests`, "utf8");
  expect(seen).toContain("GITHUB_REPOSITORY=");
  expect(seen + log).not.toMatch(new RegExp(`${TOKEN}|GITHUB_OUTPUT`));
});

test("the reviewer is given the pull request's title and body, as text", async () => {
  const command = `cat > "$RUNNER_TEMP/prompt"; echo '{"findings": []}'`;
  const repo = project({
    "proofmark.yaml": JSON.stringify({ models: { default: { provider: "command", command } } }),
  });
  repo.git("switch", "--create", "coupons");
  const sha = repo.write({ "cart.js": CART }).commit("Add prices").git("rev-parse", "HEAD");
  const event = { pull_request: { title: "Prices $(in cents)", body: "No `floats`.", head: { sha } } };
  const inputs = { args: "--only review", base: "main", review: "false", sarif: "false" };
  const { world } = await pullRequest();
  const { log, outputs } = await runAction(checkOut(repo, "coupons"), world, {
    on: "pull_request",
    event,
    inputs,
  });
  const { prompt } = JSON.parse(fs.readFileSync(`${outputs.reports}/../prompt`, "utf8"));
  expect(prompt, log).toContain("Prices $(in cents)\n\nNo `floats`.\n\nAdd prices");
});

test("a fork's job warns of what it could not post, and a second workflow posts its verdict", async () => {
  const { world, github, run } = await pullRequest({ isReadOnly: true });
  world.scans = undefined;
  const { code, log } = await run({ args: "--only stubs" });
  expect(code).toBe(1);
  expect(log).toMatch(/^::warning .*may not write.*^::warning .*Nothing went to code scanning/ms);

  github.isReadOnly = false;
  const relay = (branch) => {
    const from = {
      head_sha: github.head,
      head_branch: branch,
      head_repository: { owner: { login: "visitor" } },
    };
    return runAction(new Project(tempDir()), world, {
      on: "workflow_run",
      event: { workflow_run: { id: 41, ...from } },
    });
  };
  expect((await relay("another")).log).toContain("no open pull request");
  expect((await relay("coupons")).code).toBe(0);
  expect(github.comments).toMatchObject([{ line: 14 }]);
  expect(github.reviews[0].body).toMatch(/runs\/41.*as reported by the pull request's own run/);

  fs.writeFileSync(`${world.artifacts.get("proofmark")}/verdict.json`, '{"version": 1, "passed": true}');
  expect(await relay("coupons")).toMatchObject({ code: 3, log: expect.stringContaining("is not a verdict") });
});

test("a change that passes still passes when the review cannot be posted", async () => {
  const { github, run } = await pullRequest();
  github.once(/GET/, () => ({ status: 401, body: { message: "Bad credentials" } }));
  const { code, log } = await run({ args: "--only secrets", sarif: false });
  expect(log).toMatch(/^::warning .*review could not be posted/m);
  expect(code).toBe(0);
});

test.each(["--no-such-option", "--help"])(
  "with args %s there is no verdict, and so no pass",
  async (args) => {
    const { github, run } = await pullRequest();
    expect(await run({ args })).toMatchObject({ code: 2, outputs: { status: "" } });
    expect(github.requests).toEqual([]);
  },
);

test("shards post nothing, and their merge is no pass until all are there", async () => {
  const { world, github, run } = await pullRequest();
  expect((await run({ merge: true })).code).toBe(2);
  const earlier = { tests: { "a.test.js": 5 } };
  world.caches.set("proofmark+times+proofmark+41+1", JSON.stringify(earlier));
  await run({ args: "--only secrets", shard: "1/2" });
  expect([...github.requests, ...world.scans]).toEqual([]);
  expect((await run({ merge: true })).code).toBe(3);

  // That merge has recorded later times, which the second shard must not take.
  await run({ args: "--only secrets", shard: "2/2" });
  const times = fs.readFileSync(`${world.artifacts.get("proofmark-shard-2")}/shard-2.times`, "utf8");
  expect(JSON.parse(times)).toEqual(earlier);
  world.restored.length = 0;
  const { code, log } = await run({ merge: true });
  expect([code, world.restored], log).toEqual([0, []]);
  // A pull request saves nothing but times.
  expect([...world.caches.keys()].filter((key) => !key.includes("times+"))).toEqual([]);
  expect(JSON.parse(world.caches.get("proofmark+times+proofmark+42+1"))).toMatchObject(earlier);
  expect(github.summaries).toMatchObject([{ body: expect.stringContaining("Passed") }]);
});
