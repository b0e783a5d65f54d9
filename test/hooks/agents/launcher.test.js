// The installed commands, started as a host starts them.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { hostNamed } from "../../../src/hooks/agents/hosts/index.ts";
import { installAgent } from "../../../src/hooks/agents/install/install.ts";
import { which } from "../../../src/platform/process/which.ts";
import { checkoutRoot, Project, project, tempDir } from "../../support/project.js";
import { toolEvent } from "./support.js";

const SKIP = "git commit --no-verify";

/** The only programs on the PATH. Git is not among them, as the launcher must do without it. */
function programs() {
  const folder = new Project(tempDir()).link("node", process.execPath);
  return folder.link("sh", which("sh")).link("cat", which("cat")).link("readlink", which("readlink"));
}

function fire(repo, name, event, { tool = "Bash", command = SKIP, bin = programs() } = {}) {
  const [entry] = JSON.parse(repo.read(hostNamed(name).hooksFile)).hooks[event];
  const { status, stdout, stderr } = spawnSync(
    "sh",
    ["-c", entry.hooks?.[0].command ?? entry.command ?? entry.bash],
    {
      cwd: repo.root,
      env: { ...process.env, PATH: bin.root, CLAUDE_PROJECT_DIR: repo.root },
      input: JSON.stringify(toolEvent(repo.root, tool, { command }, event)),
      encoding: "utf8",
    },
  );
  return { status, stdout, stderr };
}

const denied = { status: 0, stdout: expect.stringMatching(/"deny".*--no-verify/), stderr: "" };

test.each([
  ["claude", "PreToolUse", "Bash"],
  ["codex", "PreToolUse", "Bash"],
  ["gemini", "BeforeTool", "run_shell_command"],
  ["cursor", "beforeShellExecution", "Shell"],
  ["copilot", "PreToolUse", "Bash"],
])(
  "%s finds the main worktree's copy from a fresh one with a space in its path",
  async (name, event, tool) => {
    const main = project({ ".gitignore": "node_modules\n" }).link("node_modules/proofmark", checkoutRoot);
    await installAgent(name, main.root);
    const worktree = new Project(path.join(tempDir(), "second worktree"));
    main.commit().git("worktree", "add", "--quiet", worktree.root, "--detach");

    expect(fire(worktree, name, event, { tool })).toEqual(denied);
  },
);

test("the project's copy comes first, then the PATH, then the copy that ran init", async () => {
  const repo = project();
  await installAgent("claude", repo.root);
  expect(fire(repo, "claude", "PreToolUse")).toEqual(denied);
  const bin = programs().write({ proofmark: '#!/bin/sh\necho "PATH $*"' });
  expect(fire(repo, "claude", "PreToolUse", { bin }).stdout).toBe("PATH hook claude\n");
  repo.write({ ".git/proofmark/program": null });
  const linked = programs().link("proofmark", path.join(checkoutRoot, "dist/proofmark.js"));
  expect(fire(repo, "claude", "PreToolUse", { bin: linked })).toEqual(denied);
  repo.link("node_modules/proofmark", checkoutRoot);
  expect(fire(repo, "claude", "PreToolUse", { bin })).toEqual(denied);
});

test("the launcher is no way round the guard on a person's commands", async () => {
  const repo = project();
  await installAgent("cursor", repo.root);
  const { stderr } = spawnSync("sh", [".proofmark/launch.sh", "unblock"], {
    cwd: repo.root,
    encoding: "utf8",
  });
  expect(stderr).toContain("starts only");
});

describe.each([
  ["is not installed", { ".git/proofmark/program": null }, "not found"],
  ["crashes", { "node_modules/proofmark/dist/proofmark.js": 'throw new Error("damaged")' }, "damaged"],
  ["has lost its launcher", { ".proofmark/launch.sh": null }, "launch.sh"],
])("when Proofmark %s", (_title, damage, cause) => {
  test("a commit or push is denied, and other work goes on with a message", async () => {
    const repo = project();
    for (const name of ["claude", "copilot"]) await installAgent(name, repo.root);
    repo.write(damage);
    const told = { stdout: "", stderr: expect.stringContaining(cause) };

    expect(fire(repo, "claude", "PreToolUse")).toEqual({ status: 2, ...told });
    expect(fire(repo, "claude", "PreToolUse", { command: "git -C . push" }).status).toBe(2);
    expect(fire(repo, "claude", "PreToolUse", { command: "npm ci" })).toEqual({
      ...told,
      status: 0,
      stdout: expect.stringMatching(/^{"systemMessage":".*not checked/),
    });
    expect(fire(repo, "claude", "Stop")).toEqual({ status: 1, ...told });
    // To Copilot, any exit code but 0 is a denial without a reason.
    expect(JSON.parse(fire(repo, "copilot", "PreToolUse").stdout).permissionDecision).toBe("deny");
    expect(fire(repo, "copilot", "PreToolUse", { command: "npm ci" })).toEqual({
      ...told,
      status: 0,
      stdout: "{}\n",
    });
  });
});
