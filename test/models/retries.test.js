import { expect, test, vi } from "vitest";
import { nextWaitMs } from "../../src/models/api/fault.ts";
import { modelServer, responses, withHeaders } from "../support/model-server.js";
import { CLEAN, failure, scripted } from "./fixtures.js";

const provider = "openai-compatible";
const { reply, rateLimit, overloaded } = responses[provider];
const hang = () => undefined;

test.each([
  ["seconds", { "retry-after": "17" }, "17 s"],
  ["milliseconds, before seconds", { "retry-after-ms": "4000", "retry-after": "17" }, "4 s"],
  [
    "a date",
    { "retry-after": "Mon, 01 Jan 2024 00:00:45 GMT", date: "Mon, 01 Jan 2024 00:00:00 GMT" },
    "45 s",
  ],
  ["a date gone by", { "retry-after": "Mon, 01 Jan 2024 00:00:45 GMT" }, "0 s"],
  ["nonsense", { "retry-after": "-5" }, "2 s"],
])("reads a wait given as %s, and stops waiting when aborted", async (_, headers, wait) => {
  const { ask, retries } = await scripted(provider, [withHeaders(rateLimit, headers)], { stopAtRetry: true });
  expect((await failure(ask())).message).toBe("stopped");
  expect(retries[0]).toContain(`trying again in ${wait}`);
});

test("reads Google's RetryInfo, and sends nothing while it waits", async () => {
  const { ask, retries, requests } = await scripted("google", [responses.google.rateLimit], {
    stopAtRetry: true,
  });
  await failure(ask());
  expect(retries).toEqual([expect.stringContaining("trying again in 36 s")]);
  expect(requests).toHaveLength(1);
});

test("says when to come back rather than wait an hour", async () => {
  const { ask, requests } = await scripted(provider, [withHeaders(rateLimit, { "retry-after": "3600" })]);
  expect(await failure(ask())).toMatchObject({
    kind: "rate-limit",
    message: expect.stringContaining("in 60 min"),
  });
  expect(requests).toHaveLength(1);
});

test.each([
  ["rate-limit", rateLimit, 7],
  ["unavailable", overloaded, 4],
])("gives up on a lasting %s", async (kind, response, attempts) => {
  const { ask, requests } = await scripted(provider, [withHeaders(response, { "retry-after": "0" })]);
  expect(await failure(ask())).toMatchObject({
    kind,
    message: expect.stringContaining(`${attempts} attempts`),
  });
  expect(requests).toHaveLength(attempts);
});

test("backs off further each time, up to a cap, for a minute in all", () => {
  const fault = { kind: "rate-limit", detail: "" };
  const waits = [0, 1, 2, 3, 4, 5].map((count) => nextWaitMs(fault, Array(count).fill(fault)));
  expect(waits).toEqual([...new Set(waits)].sort((a, b) => a - b));
  expect(waits.at(-1)).toBe(30_000);
  expect(waits.reduce((sum, wait) => sum + wait)).toBeGreaterThan(60_000);
});

test.each([
  ["a connection dropped before the reply", (response) => response.destroy()],
  ["a connection dropped within it", (response) => response.write('{"choi', () => response.destroy())],
  ["a gateway's error page", { status: 502, body: "<html>Bad Gateway</html>" }],
])("recovers from %s", async (_, step) => {
  const { ask, retries } = await scripted(provider, [step, reply(CLEAN)]);
  expect((await ask()).text).toBe(CLEAN);
  expect(retries).toEqual([expect.stringContaining("is unavailable")]);
});

test("names a server that is not running", async () => {
  const { ask, close, retries } = await scripted(provider, [hang], { stopAtRetry: true });
  close();
  await failure(ask());
  expect(retries[0]).toMatch(/ECONNREFUSED 127\.0\.0\.1:\d+/);
});

test.each([
  ["never answers", hang],
  ["stalls in the body", (response) => response.write("{")],
])("times out twice on a server that %s", async (_, step) => {
  const { ask } = await scripted(provider, [step], { timeout: 0.2 });
  const error = await failure(ask());
  expect(error.kind).toBe("timeout");
  expect(error.message).toMatch(/after 2 attempts.*`timeout`/);
});

test("an abort ends the call in flight, with the signal's reason", async () => {
  const reason = new Error("interrupted");
  const { ask, controller, retries } = await scripted(provider, [() => controller.abort(reason)]);
  expect(await failure(ask())).toBe(reason);
  expect(retries).toEqual([]);
});

test("an https call tunnels through HTTPS_PROXY, and an http call does not", async () => {
  const proxy = await modelServer(hang);
  const tunnels = [];
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  vi.stubEnv("HTTPS_PROXY", new URL(proxy.baseUrl).origin);
  const plain = await scripted(provider, [reply(CLEAN)]);
  expect((await plain.ask()).text).toBe(CLEAN);
  const baseUrl = plain.baseUrl.replace("http:", "https:");
  await failure((await scripted(provider, [hang], { baseUrl, stopAtRetry: true })).ask());
  expect(tunnels).toEqual([new URL(baseUrl).host]);
});
