import { describe, expect, test } from "vitest";
import { responses } from "../support/model-server.js";
import { eventStream, eventsOf } from "../support/model-streams.js";
import { CLEAN, failure, scripted } from "./fixtures.js";

const streamed = (requests) => requests.map(({ isStreamed }) => isStreamed);

const OVERLOADED = {
  anthropic: responses.anthropic.overloaded.body,
  openai: {
    type: "error",
    sequence_number: 9,
    error: { type: "server_error", code: "server_error", message: "Overloaded" },
  },
  google: { error: { code: 503, status: "UNAVAILABLE", message: "Overloaded" } },
  "openai-compatible": { error: { message: "Overloaded" } },
};

describe.each(Object.keys(responses))("%s", (provider) => {
  const reply = responses[provider].reply(CLEAN);
  const unfinished = eventsOf(reply.body).slice(0, -1);

  test("that answers in one piece is read, and not asked again", async () => {
    const { ask, requests } = await scripted(provider, [{ ...reply, body: JSON.stringify(reply.body) }]);
    expect(await ask()).toEqual({ text: CLEAN, tokens: { input: 120, output: 30 } });
    expect(streamed(requests)).toEqual([true]);
  });

  test("whose stream ends early has given no reply, however whole its text", async () => {
    const { ask, requests } = await scripted(provider, [
      eventStream(unfinished),
      responses[provider].reply("{}"),
    ]);
    expect((await ask()).text).toBe("{}");
    expect(streamed(requests)).toEqual([true, false]);
  });

  test.each([
    [
      "reports an error",
      eventStream([...unfinished, OVERLOADED[provider]]),
      /is unavailable \(.*Overloaded\)/,
    ],
    [
      "drops the connection",
      (response) => {
        const { headers, body } = eventStream(unfinished);
        response.writeHead(200, headers).write(body, () => response.destroy());
      },
      /is unavailable/,
    ],
  ])("that %s in mid-stream is tried again", async (_, step, cause) => {
    const { ask, retries } = await scripted(provider, [step], { stopAtRetry: true });
    await failure(ask());
    expect(retries).toEqual([expect.stringMatching(cause)]);
  });
});

test("a server that rejects a stream is not asked for one again", async () => {
  const refusal = { status: 400, body: { error: { message: "Cannot use tools with stream" } } };
  const { ask, requests } = await scripted("openai-compatible", [
    refusal,
    responses["openai-compatible"].reply(CLEAN),
  ]);
  await ask();
  await ask();
  expect(streamed(requests)).toEqual([true, false, false]);
});

test("a stream that stalls times out", async () => {
  const stall = (response) => response.writeHead(200, eventStream([]).headers).write(": waiting\n\n");
  const { ask, retries } = await scripted("anthropic", [stall], { timeout: 0.05, stopAtRetry: true });
  await failure(ask());
  expect(retries).toEqual([expect.stringContaining("timed out")]);
});
