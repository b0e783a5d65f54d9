import { expect, test } from "vitest";
import { LINTERS } from "../../src/linters/registry.ts";
import { knownProgramIn } from "../../src/projects/known-programs.ts";
import { RUNNERS } from "../../src/testing/runners/index.ts";

/** How a project calls a tool, where that is not by its name alone. */
const LINTER_CALLS = {
  "go-vet": "go vet",
  "cargo-check": "cargo check",
  checkpatch: "checkpatch.pl",
  maven: "mvn test-compile",
  checkstyle: "mvn checkstyle:check",
  spotbugs: "mvn spotbugs:check",
  terraform: "terraform validate",
  buf: "buf lint",
};
const RUNNER_CALLS = {
  "node:test": "node --test",
  "go-test": "go test",
  "cargo-test": "cargo test",
  "swift-test": "swift test",
  maven: "mvn test",
  gradle: "gradle test",
  minitest: "ruby -Itest -rminitest/autorun",
};

const known = (command) => knownProgramIn(command.split(" "));

test.each(LINTERS.map(({ name }) => name))("the linter %s is a known program", (name) => {
  expect(known(LINTER_CALLS[name] ?? name)?.purpose).toMatch(/^(lint|types|build)$/);
});

test.each(RUNNERS.map(({ name }) => name))("the runner %s is known to run tests", (name) => {
  expect(known(RUNNER_CALLS[name] ?? name)?.purpose).toBe("tests");
});

test.each([
  ["eslint .", true],
  ["ruff format --check", true],
  ["tsc -p . --noEmit", true],
  ["mypy src", true],
  ["tsc -p .", false],
  ["make", false],
  ["pre-commit run", false],
  ["xmllint out/feed.xml", false],
])("whether %j only reads the source: %s", (command, isStatic) => {
  expect(known(command).isStatic ?? false).toBe(isStatic);
});

test("a program's name takes in its subcommand, and must be a whole word", () => {
  expect(known("cargo +nightly test --lib")).toMatchObject({ tool: "cargo", nameLength: 3 });
  expect(known("eslint-config-inspector")).toBeUndefined();
});
