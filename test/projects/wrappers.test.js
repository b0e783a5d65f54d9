import { expect, test } from "vitest";
import { checkCommandOf } from "../../src/gates/integrity/settings/programs.ts";
import { words } from "../../src/projects/shell-words.ts";
import { isChecker, runnerCallIn } from "../../src/testing/suites/calls.ts";

const wordsOf = (command) => words(...command.split(" "));

test.each([
  ["python3.12 -m pytest", "pytest"],
  ["timeout 60 npx c8 mocha", "mocha"],
  ["bundle exec rspec", "rspec"],
  ["exec jest", undefined],
  ["xargs jest", undefined],
  ["bun x vitest", undefined],
])("the runner whose call can be rewritten in %j is %s", (command, runner) => {
  expect(runnerCallIn(wordsOf(command))?.runner.name).toBe(runner);
});

test.each([
  ["npx npm@10 audit", true],
  ["bundle exec rubocop", true],
  ["node eslint", false],
  ["npx --yes", false],
])("whether %j only checks the source: %s", (command, expected) => {
  expect(isChecker(wordsOf(command))).toBe(expected);
});

test.each([
  ["sudo pytest", "pytest"],
  ["bundle exec rspec", "runner"],
  ["bundle add rubocop", undefined],
  ["command -v eslint", undefined],
])("the check that %j runs is %s", (command, tool) => {
  expect(checkCommandOf(command.split(" "))?.tool).toBe(tool);
});
