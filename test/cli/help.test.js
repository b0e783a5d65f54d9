import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { suggestCommand } from "../../src/cli/help.ts";
import { createProgram } from "../../src/cli/main.ts";
import { which } from "../../src/platform/process/which.ts";
import { checkoutRoot, Project, project, tempDir } from "../support/project.js";

const program = createProgram();

function treeOf(command, call = command.name()) {
  const below = command.commands.flatMap((child) => treeOf(child, `${call} ${child.name()}`));
  return [{ call, command }, ...below];
}

function helpOf(command) {
  let text = "";
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

const callsThat = (isSo) =>
  treeOf(program)
    .filter(isSo)
    .map(({ call }) => call);

test("every command that does something takes --json", () => {
  const lacksJson = ({ command }) =>
    command.commands.length === 0 && !command.options.some(({ long }) => long === "--json");
  expect(callsThat(lacksJson)).toEqual([]);
});

test("every command's help has a description and an example of that command", () => {
  const lacksHelp = ({ call, command }) =>
    !command.description() ||
    !helpOf(command)
      .split(/^Examples?:$/m)[1]
      ?.includes(call);
  expect(callsThat(lacksHelp)).toEqual([]);
});

test("the first help puts every command under a heading, starting with the set-up", () => {
  expect(helpOf(program)).toMatch(/Set up:\n {2}init [\s\S]+Judge a change:\n {2}run /);
  expect(helpOf(program)).not.toContain("Commands:");
});

test.each([
  ["scna", "proofmark scan"],
  ["Status", "proofmark status"],
  ["completion", "proofmark completions"],
  ["lint", "proofmark run --only lint"],
  ["scan", undefined],
  ["lib", undefined],
  ["test", undefined],
  ["--fix", undefined],
])("the first word %j suggests %j", (word, call) => {
  expect(suggestCommand(word, program)).toBe(call);
});

test("a mistyped command exits 2 with a suggestion, but a deleted file of that name is still a path", () => {
  const repo = project({ scna: "" }).write({ scna: null });
  expect(repo.cli(["doctr"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mean "proofmark doctor"?'),
  });
  expect(repo.cli(["scna", "--only", "syntax"]).code).toBe(0);
});

test("an old Node is told so before anything else loads", () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"18.20.4"})';
  const args = ["--import", pretend, path.join(checkoutRoot, "dist/proofmark.js")];
  expect(spawnSync(process.execPath, args, { cwd: tempDir(), encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Node 18\.20\.4 is too old\.\nInstall Node 20/),
  });
});

test.each([
  ["2.33.8", 2, "Git 2.33.8 is too old.\nInstall git 2.34"],
  ["2.34.0.windows.1", 0, ""],
])("a git whose trace says %s exits %i", (version, code, message) => {
  const git = `#!/bin/sh\n{ "${which("git")}" "$@" 2>&1 >&3 | sed 's/^version .*/version ${version}/' >&2; } 3>&1\n`;
  const tools = new Project(tempDir()).write({
    git: git.replace("\n", `\n[ "$GIT_TRACE2" ] || exec "${which("git")}" "$@"\n`),
  });
  const env = { PATH: `${tools.root}:${process.env.PATH}` };
  expect(project().cli(["scan"], { env })).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test("a call that lacks required options is told of them all at once", () => {
  const { code, stderr } = project({ "a.txt": "" }).cli(["findings", "reject", "F1"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/Add --reason <reason>: one of HALLUCINATION.*\nAdd --why <text>: /s);
});
