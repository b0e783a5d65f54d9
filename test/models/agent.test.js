import { expect, test } from "vitest";
import { AgentTaskQueue } from "../../src/models/agent-tasks.ts";
import { tempDir } from "../support/project.js";

const clean = '{"findings": []}';

async function queueWithTask() {
  const folder = tempDir();
  const queue = new AgentTaskQueue(folder);
  await queue.setSubject({ tree: "one" });
  await queue.post({ id: "a", kind: "review", prompt: "Review.", schema: {} });
  return new AgentTaskQueue(folder);
}

test("a malformed reply leaves the task open, and a good one cannot be replaced", async () => {
  const queue = await queueWithTask();
  await expect(queue.submit("a", "Fine!")).rejects.toThrow(/no JSON/);
  await queue.submit("a", clean);
  await expect(queue.submit("a", clean)).rejects.toThrow(/has been answered/);
  expect([queue.pending(), queue.replyTo("a")]).toEqual([[], clean]);
});

test("replies last as long as the tree", async () => {
  const queue = await queueWithTask();
  await queue.submit("a", clean);
  await queue.setSubject({ tree: "one" });
  expect(queue.replyTo("a")).toBe(clean);
  await queue.setSubject({ tree: "two" });
  expect(queue.replyTo("a")).toBeUndefined();
});
