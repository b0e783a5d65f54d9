import { expect, test } from "vitest";
import { filesLosingTests } from "../../src/core/mutation/deletion.ts";

test("only integrity's deleted tests are in question, each file once and in order", () => {
  const findings = [
    ["integrity", "test-deleted", "b"],
    ["integrity", "test-deleted", "a"],
    ["integrity", "test-deleted", "b"],
    ["integrity", "test-skipped", "c"],
    ["lint", "test-deleted", "d"],
  ].map(([gate, rule, file]) => ({ gate, rule, file }));
  expect(filesLosingTests(findings)).toEqual(["a", "b"]);
});
