import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { numbered } from "../../core/review/support.js";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const change = { "a.js": "export const alpha = 1;\n", "b.js": "export const beta = 2;\n" };
const repoWith = (config) => project({ "proofmark.yaml": JSON.stringify(config) }).write(change);
const reviewOf = (repo) => repo.judge({ only: ["review"] });

test("a pass can have its own model, and a file that it did not read is named", async () => {
  const [usual, own] = [scriptedModel(), scriptedModel([{ reply: { findings: [], filesRead: ["./a.js"] } }])];
  const models = { default: usual.settings, own: own.settings };
  const { review } = await reviewOf(repoWith({ models, review: { passes: { design: "own" } } }));
  expect([own.tasks().map(({ pass }) => pass), usual.tasks().length]).toEqual([["design"], 2]);
  expect(review.warnings).toEqual([expect.stringMatching(/design pass does not list b\.js among/)]);
});

test("an independent review is not asked of the user's own agent", async () => {
  const repo = repoWith({ models: { default: { provider: "agent" } }, review: { required: "independent" } });
  expect((await reviewOf(repo)).row("review")).toMatchObject({
    result: "ERROR",
    reason: expect.stringContaining("independent"),
  });
});

/** A repository whose model rejects, as too long, any request that holds all of `words`. */
async function repoWithLimit(...words) {
  const read = [];
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const isTooLong = words.every((word) => body.includes(word));
    if (!isTooLong) read.push(body);
    const error = { code: "context_length_exceeded", message: "The maximum context length is 8 tokens." };
    const choices = [{ message: { content: '{"findings": []}' }, finish_reason: "stop" }];
    const usage = { prompt_tokens: 10, completion_tokens: 2 };
    response.writeHead(isTooLong ? 400 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(isTooLong ? { error } : { choices, usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const repo = repoWith({
    profile: "quick",
    models: { default: { provider: "openai-compatible", baseUrl, model: "m" } },
  });
  return { repo, read };
}

test("a batch that is too long for the model is halved, once and for all", async () => {
  const { repo } = await repoWithLimit("alpha = 1", "beta = 2");
  const passes = [{ pass: "quick", tokens: { input: 20, output: 4 } }];
  expect(await reviewOf(repo)).toMatchObject({ status: "pass", review: { calls: 3, passes } });
  expect(await reviewOf(repo)).toMatchObject({ status: "pass", review: { calls: 0 } });
});

const long = numbered(200, (n) => `export const value${n} = ${n};`);

test("a single file that is too long is read in parts that miss no line", async () => {
  const { repo, read } = await repoWithLimit("value10 =", "value80 =");
  const { status, review } = await reviewOf(repo.write({ "long.js": long }));
  expect([status, review.warnings]).toEqual(["pass", [expect.stringMatching(/^long\.js .* in parts/)]]);
  expect(long.split("\n").filter((line) => !read.some((body) => body.includes(line)))).toEqual([]);
});

test("a part that is too long however short it gets is an error that names its file", async () => {
  const { repo } = await repoWithLimit("value10 =");
  const { result, faults } = (await reviewOf(repo.write({ "long.js": long }))).row("review");
  expect([result, faults.at(-1)]).toEqual(["ERROR", "Not reviewed: long.js."]);
});

test("a new commit does not reopen code that it left alone, but another intent does", async () => {
  const repo = repoWith({ profile: "quick", models: { default: scriptedModel().settings } });
  const callsFor = async (intent) =>
    (await repo.judge({ only: ["review"], change: { kind: "committed" }, intent })).review.calls;
  repo.git("switch", "--create", "topic");
  repo.commit("Add letters");
  expect(await callsFor()).toBe(1);
  repo.write({ "README.md": "Letters.\n" }).commit("Describe them");
  expect(await callsFor()).toBe(0);
  expect(await callsFor("Add letters\n\nAll must be vowels.")).toBe(1);
  repo.git("reset", "--soft", "main");
  repo.commit("Add digits");
  expect(await callsFor()).toBe(1);
});
