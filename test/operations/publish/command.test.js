import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { TOKEN } from "../../support/github-server.js";
import { project } from "../../support/project.js";
import { pullRequest, verdictOf } from "./support.js";

async function publish(repository, github, ...args) {
  vi.stubEnv("GITHUB_TOKEN", TOKEN);
  onTestFinished(() => vi.unstubAllEnvs());
  const to = ["--api-url", github.url, "--repository", "shop/cart", "--pull", "7"];
  const child = repository.start(["publish", ...args, ...to]);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

test("posts the last run, exits 0 although that blocks, and exits 3 when GitHub is down", async () => {
  const repository = project().write({ "cart.js": "function total( {\n" });
  const { change, status } = await repository.judge({ job: "scan" });
  const { github } = await pullRequest({ tree: change.tree });
  const { code, stdout } = await publish(repository, github, "--json");
  expect([status, code]).toEqual(["fail", 0]);
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, result: "created", pull: 7, onLines: 1 });

  github.once(/GET/, () => ({ status: 503, body: "" }));
  const down = await publish(repository, github, "--max-wait", "0");
  expect(down).toMatchObject({ code: 3, stderr: expect.stringContaining("answered with 503") });
});

test.each([
  ["a shard's verdict", verdictOf([], { shard: { index: 1, count: 2 } }), /proofmark merge/],
  ["a failed run's file, on one line", { error: { cause: "one\n::error::two" } }, /one.+two\n/],
])("refuses %s", async (_, document, message) => {
  const { github } = await pullRequest();
  const repository = project().write({ "verdict.json": JSON.stringify(document) });
  expect(await publish(repository, github, "verdict.json")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(github.requests).toEqual([]);
});
