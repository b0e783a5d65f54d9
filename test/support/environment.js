// Runs before each test file: no test sees the developer's keys, git settings or Proofmark state.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

const kept =
  /^(PATH|HOME|LANG|TMPDIR|MODE|REQUIRE_TOOLS|RUNNER_MODULES|TEST_GGUF|TEST_CLIENTS|VITEST.*|PYENV_ROOT|CARGO_HOME|RUSTUP_HOME|GO(PATH|ROOT|CACHE)|JAVA_HOME)$/;
for (const name of Object.keys(process.env)) {
  if (!kept.test(name)) delete process.env[name];
}

const sandbox = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-test-")));
Object.assign(process.env, {
  TEST_SANDBOX: sandbox,
  XDG_CONFIG_HOME: path.join(sandbox, "config"),
  XDG_CACHE_HOME: path.join(sandbox, "cache"),
  // Go's cache would follow XDG_CACHE_HOME, and each test file would compile the standard library anew.
  GOCACHE: process.env.GOCACHE ?? path.join(os.homedir(), ".cache/go-build"),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});

afterAll(() => fs.rmSync(sandbox, { recursive: true, force: true, maxRetries: 3 }));
