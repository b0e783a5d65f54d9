// Runs real coding clients where they can reach nothing but a scripted mock, and hold no key of the developer's.
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { test } from "vitest";
import { which } from "../../../src/platform/process/which.ts";
import { checkoutRoot, Project, tempDir } from "../../support/project.js";
import { MOCK_URL } from "./mock.js";

export { MOCK_URL };

/** The built command line, as the start of a command. */
export const PROOFMARK = [process.execPath, path.join(checkoutRoot, "dist/proofmark.js")];

/** The folder that holds the clients. They are never taken from the PATH, where the developer's own are. */
const CLIENTS = process.env.TEST_CLIENTS && path.resolve(process.env.TEST_CLIENTS);
const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

/** With a namespace for processes too, whatever a client leaves running ends with it. */
const UNSHARE = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const isolated = (...command) => [
  ...UNSHARE,
  "sh",
  "-c",
  'ip link set lo up && "$@"; exit',
  "sh",
  ...command,
];

const ENVIRONMENT = {
  LANG: "C.UTF-8",
  SHELL: "/bin/bash",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",

  ANTHROPIC_BASE_URL: MOCK_URL,
  ANTHROPIC_API_KEY: "made-up-anthropic-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",

  CODEX_API_KEY: "made-up-codex-key",

  GOOGLE_GEMINI_BASE_URL: MOCK_URL,
  GEMINI_API_KEY: "made-up-gemini-key",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
};

/** The user's own settings. Codex reaches the mock as a provider that the user chose. */
export const HOME_FILES = {
  ".codex/config.toml": `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.remote_plugin = false

[model_providers.mock]
name = "Mock"
base_url = "${MOCK_URL}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
`,
  ".gemini/settings.json": JSON.stringify({
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  }),
};

/**
 * `test`, for cases that drive these clients. Without them, or without namespaces, the case is skipped and says
 * why. With REQUIRE_TOOLS set, as in CI, a missing client fails it instead.
 */
export function testWithClients(...names) {
  const missing = names.filter((name) => !CLIENTS || !fs.existsSync(path.join(CLIENTS, name))).join(", ");
  const canIsolate = () =>
    spawnSync("unshare", isolated("true"), { env: { PATH: SYSTEM_PATH } }).status === 0;
  if (!missing && canIsolate()) return test;
  return (title) =>
    test(title, ({ skip }) => {
      if (missing && process.env.REQUIRE_TOOLS) throw new Error(`Not in TEST_CLIENTS: ${missing}`);
      skip(missing ? `needs ${missing} in the folder that TEST_CLIENTS names` : "needs network namespaces");
    });
}

/**
 * Runs a command, such as `["claude", "-p", "go"]` or `[...PROOFMARK, "review"]`, beside a mock that follows
 * `script` (see mock.js). `home` adds to HOME_FILES, and `env` to the environment, where undefined unsets.
 *
 * Resolves to `{code, stdout, stderr, requests, home}`. `requests` is the mock's log, `home` is a Project, and
 * `code` is null after a timeout.
 */
export async function runWithMock(
  command,
  { cwd, script = [], home = {}, env = {}, input, timeout = 90_000 },
) {
  // Node's own folder may hold the developer's clients, so its programs are linked one by one.
  const tools = new Project(tempDir()).link("node", process.execPath);
  for (const name of ["git", "npm", "npx", "bwrap"].filter((name) => which(name)))
    tools.link(name, which(name));
  const PATH = [CLIENTS, tools.root, SYSTEM_PATH].join(":");
  // Clients start login shells, and /etc/profile sets the PATH anew.
  const profile = `PATH='${env.PATH ?? PATH}'\n`;
  const user = new Project(tempDir()).write({ ".profile": profile, ...HOME_FILES, ...home });
  const scrubbed = { ...ENVIRONMENT, PATH, HOME: user.root, TMPDIR: tempDir(), ...env };

  const inside = isolated(process.execPath, fileURLToPath(new URL("inside.js", import.meta.url)));
  const running = promisify(execFile)("unshare", inside, { env: { PATH: SYSTEM_PATH }, maxBuffer: 2 ** 28 });
  running.child.stdin.end(JSON.stringify({ command, cwd, env: scrubbed, input, script, timeout }));
  return { ...JSON.parse((await running).stdout), home: user };
}
