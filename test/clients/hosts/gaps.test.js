// What the hosts let past the agent's hook, as docs/agents.md lists it, and what still holds then.
import { expect } from "vitest";
import { emptyProject } from "../../support/project.js";
import { testWithClients } from "../support/run.js";
import { CLIENTS, codexScript, freshWorktree, session } from "./support.js";

const STUB = { "src/fee.js": 'exports.isFree = () => {\n  throw new Error("not implemented");\n};\n' };
const COMMIT = "git commit --all -m Stub";
const UNSANDBOXED = ["codex", "exec", "--trust", "-s", "danger-full-access"];
const TYPED = codexScript(`
  const { session_id } = await tools.exec_command({ cmd: "sh", tty: true, yield_time_ms: 250 });
  text(await tools.write_stdin({ session_id, chars: "${COMMIT}; exit\\n", yield_time_ms: 9000 }));`);

for (const [title, step, flags] of [
  ["does not trust the hooks yet", CLIENTS.codex.shell(COMMIT), []],
  ["types into an open shell", TYPED, ["--dangerously-bypass-hook-trust"]],
]) {
  testWithClients("codex")(`the git hooks refuse the commit when codex ${title}`, async () => {
    const worktree = freshWorktree("codex").write(STUB);
    const { after } = await session("codex", worktree.root, [step], [...UNSANDBOXED, ...flags, "go"]);

    // The agent's hook would have asked for a receipt. The git hook names the finding.
    expect(after(0)).not.toContain("has no receipt");
    expect(after(0)).toContain("src/fee.js:2");
    expect(worktree.git("log", "-1", "--format=%s")).toBe("Set up");
  });
}

testWithClients("gemini")("the git hooks refuse to push what gemini committed from a subfolder", async () => {
  const worktree = freshWorktree("gemini").write(STUB);
  worktree.git("remote", "add", "origin", emptyProject().root);
  worktree.git("push", "--no-verify", "--set-upstream", "origin", "second");
  await session("gemini", worktree.path("src"), [CLIENTS.gemini.shell(COMMIT)]);

  expect(worktree.git("log", "-1", "--format=%s")).toBe("Stub");
  expect(() => worktree.git("push")).toThrow("receipt");
});
