import { once } from "node:events";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { project } from "../../support/project.js";
import { STUB, send, toolEvent } from "./support.js";

const command = "git commit -n";
const said = expect.stringMatching(/^Proofmark: /);
let repo;
beforeAll(() => {
  repo = project({ "a.md": "" }).write({ "refund.js": STUB });
});

test("each host is denied, and let by, in its own protocol", async () => {
  const cursor = { hook_event_name: "beforeShellExecution", workspace_roots: [repo.root] };
  const patch =
    "*** Begin Patch\n*** Add File: a\n+a\n*** Delete File: .proofmark/waivers.yaml\n*** End Patch";
  const replies = await Promise.all([
    send("codex", toolEvent(repo.root, "apply_patch", { command: patch })),
    send("codex", toolEvent(repo.root, "Bash", { command: ["bash", "-lc", command] })),
    send("gemini", toolEvent(repo.root, "run_shell_command", { command }, "BeforeTool")),
    send("cursor", { ...cursor, command }),
    send("cursor", { ...cursor, command: "ls" }),
    send("claude", toolEvent(repo.root, "Bash", { command: "ls" })),
  ]);
  const codex = {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: said,
    },
  };
  expect(replies.map(({ reply }) => reply)).toEqual([
    codex,
    codex,
    { decision: "deny", reason: said },
    { permission: "deny", user_message: said, agent_message: said },
    { permission: "allow" },
    undefined,
  ]);
});

test.each([
  null,
  [],
  7,
  { hook_event_name: "constructor" },
  toolEvent(3, "Bash", null),
  toolEvent("", "Edit", { edits: 1 }),
])("the odd event %j is let by", async (event) => expect(await send("claude", event)).toEqual({}));

test("when a guard cannot decide, a commit is denied and anything else is let by with a warning", async () => {
  const bash = (line, ms) =>
    send("gemini", toolEvent(repo.root, "run_shell_command", { command: line }, "BeforeTool"), ms);
  const padding = "x".repeat(600_000);
  expect((await bash("git commit -am x", 1)).reply.reason).toContain("no answer in");
  expect((await bash(`git commit -m ${padding}`)).reply.reason).toContain("too long");
  expect(await bash(`echo proofmark ${padding}`)).toEqual({
    warning: expect.stringContaining("not checked"),
  });
});

test("the command answers text that is not JSON, and stands aside in a nested run", () => {
  const input = JSON.stringify(toolEvent(repo.root, "Bash", { command }));
  const hook = (options) => repo.cli(["hook", "claude"], options);
  expect(hook({ input: "{" })).toEqual({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("not checked"),
  });
  expect(hook({ input: input.slice(0, -1) }).stdout).toContain("could not check");
  expect(hook({ input, env: { PROOFMARK_NESTED: "1" } })).toEqual({ code: 0, stdout: "", stderr: "" });
});

test.each([0, 1])(
  "the command answers though stdin stays open, with %i characters missing",
  async (missing) => {
    const input = JSON.stringify(toolEvent(repo.root, "Bash", { command }));
    const child = repo.start(["hook", "claude"]);
    child.stdin.write(input.slice(0, input.length - missing));
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    expect([code, JSON.parse(output).hookSpecificOutput.permissionDecision]).toEqual([0, "deny"]);
  },
);
