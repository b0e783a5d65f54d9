import { expect, test } from "vitest";
import { DEFAULT_CONFIG, withSettings } from "../../../src/config/config.ts";
import { cleanedMessage, messageProblems, withoutVerdicts } from "../../../src/hooks/git/commit-msg.ts";

const forbid = { commit: { attribution: "forbid" } };
const require = { commit: { attribution: "require" } };
const by = (author) => `Add sums\n\nCo-authored-by: ${author}\n`;

test.each([
  ["Add sums # post-review-c3", {}, /gate marker/],
  ["Add \u202esums", {}, /Line 1.*direction/],
  ["Add sums \u2014 fast", { profile: "strict" }, /ASCII/],
  [by("Claude <noreply@anthropic.com>"), forbid, /forbids/],
  [by("Copilot <1+Copilot@users.noreply.github.com>"), forbid, /forbids/],
  [by("Cursor Agent <cursoragent@cursor.com>"), forbid, /forbids/],
  [by("Claude Martin <claude@example.com>"), require, /requires/],
])("%j is refused under %j", (message, settings, reason) => {
  expect(messageProblems(message, withSettings(DEFAULT_CONFIG, settings))).toEqual([
    expect.stringMatching(reason),
  ]);
});

test.each([
  ["Refuse `post-review-c3` in messages", {}],
  ["Gr\u00f6\u00dfe \u2014 \u267b\ufe0f", {}],
  ["Add \u202esums", { gates: { unicode: "off" } }],
  [by("Claude Martin <claude@example.com>"), forbid],
  [by("Claude <claude@example.com>"), forbid],
  ["Add sums\n\nAssisted-by: none", require],
  ["Merge branch 'sums'", require],
])("%j passes under %j", (message, settings) => {
  expect(messageProblems(message, withSettings(DEFAULT_CONFIG, settings))).toEqual([]);
});

test("comments and the diff below the scissors are no part of a message", () => {
  const diff = `# ${"-".repeat(24)} >8 ${"-".repeat(24)}\n QC-Verdict: in a file\n`;
  const text = withoutVerdicts(`Sum\r\n\r\n    qc-verdict: PASS\r\n# Note\n${diff}`);
  expect(text).toBe(`Sum\r\n\r\n# Note\n${diff}`);
  expect(cleanedMessage(text, "#").trim()).toBe("Sum");
});
