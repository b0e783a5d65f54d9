import { expect, test } from "vitest";
import { parseAgentEvent } from "../../../src/hooks/agents/event.ts";
import { hostNamed } from "../../../src/hooks/agents/hosts/index.ts";
import { toolEvent } from "./support.js";

const PATCH = "*** Begin Patch\n*** Update File: a\n-old\n+new\n*** End Patch";
const whole = { file: "/work/a", added: "new" };
const part = { ...whole, replaced: "old" };

test.each([
  ["copilot", "Write", { path: "a", file_text: "new" }, whole],
  ["copilot", "Edit", { path: "a", old_str: "old", new_str: "new" }, part],
  ["copilot", "Edit", { input: PATCH }, part],
  ["copilot", "Edit", PATCH, part],
  ["opencode", "write", { filePath: "a", content: "new" }, whole],
  ["opencode", "edit", { filePath: "a", oldString: "old", newString: "new" }, part],
  ["opencode", "apply_patch", { patchText: PATCH }, part],
])("reads %s's %s of %j", (name, tool, input, edit) => {
  const event = toolEvent("/work", tool, input, name === "copilot" ? "PreToolUse" : "tool.execute.before");
  expect(parseAgentEvent(hostNamed(name), event).action).toEqual({ kind: "edit", edits: [edit] });
});

test("the hook's own words are not taken for the person's prompt", () => {
  const read = (prompt) =>
    parseAgentEvent(hostNamed("copilot"), { hook_event_name: "UserPromptSubmit", prompt });
  expect(read("Add a fee").action).toEqual({ kind: "prompt", text: "Add a fee" });
  expect(read("Proofmark: a test fails").action).toBeUndefined();
});
