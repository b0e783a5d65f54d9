import { expect, vi } from "vitest";
import { tempDir } from "../../support/project.js";
import { MOCK_URL, runWithMock, testWithClients } from "./run.js";

testWithClients("claude")("a command gets loopback, the mock and none of the test's variables", async () => {
  vi.stubEnv("DEVELOPER_KEY", "private");
  const program = `
    const { status } = await fetch("${MOCK_URL}/v1/messages", { method: "POST", body: '{"messages":[]}' });
    const networks = Object.keys(os.networkInterfaces());
    console.log(JSON.stringify({ status, networks, key: process.env.DEVELOPER_KEY, home: os.homedir() }));`;
  const { stdout, requests, home } = await runWithMock(
    ["node", "--input-type=module", "-e", `import os from "node:os"; ${program}`],
    { cwd: tempDir(), script: [{ status: 429 }] },
  );

  expect(JSON.parse(stdout)).toEqual({ status: 429, networks: ["lo"], home: home.root });
  expect(requests).toMatchObject([{ protocol: "anthropic", turn: 0 }]);
});
