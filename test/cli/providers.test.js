import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { modelServer, responses } from "../support/model-server.js";
import { project } from "../support/project.js";

test.each(Object.keys(responses))(
  "the bundle's %s client reaches its server and reads the reply",
  async (provider) => {
    const { baseUrl, requests } = await modelServer(responses[provider].reply('{"findings": []}'));
    const models = { default: { provider, model: "m", baseUrl, apiKeyEnv: "TEST_KEY" } };
    const repo = project({ "proofmark.yaml": JSON.stringify({ models }) }).write({
      "a.js": "export const a = 1;\n",
    });
    vi.stubEnv("TEST_KEY", "not-a-real-key");
    const child = repo.start(["run", "--only", "review", "--profile", "quick", "--json"]);
    const [printed] = await Promise.all([text(child.stdout), once(child, "exit")]);
    expect(JSON.parse(printed).gates).toMatchObject([{ gate: "review", result: "PASS" }]);
    expect(requests).not.toEqual([]);
  },
);
