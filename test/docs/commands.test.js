import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/main.ts";
import { checkoutRoot } from "../support/project.js";

const program = createProgram();

const pages = ["docs", "examples/ci", "skills", "templates"]
  .flatMap((folder) =>
    fs.readdirSync(path.join(checkoutRoot, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  )
  .filter((name) => /\.(md|yml)$/.test(name));

/** At the start of a line, a code span or a shell command, as far as a comment, a remark or the next command. */
const CALL = /(?:^ *(?:[$-] )?|`|\$\(|&& |\| )proofmark((?: (?:"[^"\n]*"|[^\s`#|<>)"]+))+)/gm;
const PLACEHOLDER = /^(?:[A-Z]+$|[[{$.])/;

const callsIn = (text) => [...text.matchAll(CALL)].map(([, call]) => call.match(/"[^"]*"|\S+/g));
const childOf = (command, name) => command.commands.find((child) => child.name() === name);

/** What the command line would refuse in these words, if anything. */
function faultIn(words, command = program) {
  const [word, ...rest] = words;
  if (word === undefined || word === "--help") return undefined;
  if (command.commands.length > 0) {
    if (childOf(command, word)) return faultIn(rest, childOf(command, word));
    if (command === program && word.startsWith("-")) return faultIn(words, childOf(program, "run"));
    return PLACEHOLDER.test(word) ? undefined : `no command ${word}`;
  }
  if (!word.startsWith("--")) return faultIn(rest, command);
  const option = command.options.find(({ long }) => long === word);
  if (!option) return `no option ${word}`;
  const [value] = rest;
  const isRefused = value && !PLACEHOLDER.test(value) && option.argChoices?.includes(value) === false;
  return isRefused ? `no choice ${value}` : faultIn(rest, command);
}

const faultsIn = (text) => callsIn(text).flatMap((words) => faultIn(words) ?? []);

function examplesOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (part) => (help += part) }).outputHelp();
  return [help.split(/^Examples?:$/m)[1], ...command.commands.map(examplesOf)].join("\n");
}

test.each(["README.md", ...pages])("%s names only real commands, options and choices", (page) => {
  expect(faultsIn(fs.readFileSync(path.join(checkoutRoot, page), "utf8"))).toEqual([]);
});

test("so do the examples of every --help", () => {
  expect(faultsIn(examplesOf(program))).toEqual([]);
});

test.each([
  ["Run `proofmark feature strat NAME` first.", "no command strat"],
  ["$ git add --all && proofmark --stage   # a remark", "no option --stage"],
  ['  - proofmark review --intent "a --b" --format pdf > out', "no choice pdf"],
])("a wrong call is noticed in %s", (text, fault) => {
  expect(faultsIn(text)).toEqual([fault]);
});
