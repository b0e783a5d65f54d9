// Recognises the commands that check code, and reads their options.

import { anyOf } from "../../../core/patterns.ts";
import { knownProgramIn } from "../../../projects/known-programs.ts";
import { isWrapper, type WrapperKind } from "../../../projects/wrappers.ts";
import type { CheckCategory, SettingEntry } from "./model.ts";

export interface CheckCommand {
  tool: string;
  area: CheckCategory;
  options: SettingEntry[];
}

const WRAPPERS: WrapperKind[] = ["environment", "launcher", "package-manager", "coverage"];
/** These also run what follows them. Others like them may not: "command -v eslint" checks nothing. */
const SHELL_WRAPPER = /^(sudo|exec|(ba)?sh)$/;
const TASK_RUNNER = /^(npm|pnpm|yarn|bun|make|just|task|turbo|nx|hatch|pdm|poe|run-[sp]|npm-run-all)$/;
/** After these options of a launcher comes what it installs, and not what it runs. */
const NAMES_PACKAGE = /^--(with|from|package|extra|(only-)?group)$/;
const INSTALLS = /^(install|i|ci|add|pip|sync|tool)$/;

const TASK_NAMES: readonly [RegExp, CheckCategory][] = [
  [/(^|[\s/:_-])(type-?check|check[:-]types|typing)($|[\s:_.-])/i, "types"],
  [/(^|[\s/:_-])(lint|vet|clippy)($|[\s:_.-])/i, "lint"],
  [/(^|[\s/:_-])(tests?|check|coverage|e2e|integration|acceptance|smoke|unit)($|[\s:_.-])/i, "tests"],
];

/** What a task is for, by its name. One that mends or watches checks nothing. */
export function areaOfTask(name: string): CheckCategory | undefined {
  if (/fix|watch|update|clean|upload|report|setup|install/i.test(name)) return undefined;
  return TASK_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

export function checkCommandOf(words: readonly string[]): CheckCommand | undefined {
  const names = words.slice(0, 40).map((word) => word.slice(word.lastIndexOf("/") + 1));
  const [first = "", second = ""] = names;
  const isLaunched = (isWrapper(first, WRAPPERS) || SHELL_WRAPPER.test(first)) && !INSTALLS.test(second);
  for (let start = 0; start < (isLaunched ? names.length : 1); start++) {
    if (NAMES_PACKAGE.test(names[start - 1] ?? "")) continue;
    const program = knownProgramIn(names.slice(start));
    if (!program?.tool || program.purpose === "build") continue;
    const { tool, purpose, nameLength } = program;
    const launcher = /^(nyc|c8)$/.test(first) ? optionsOf("nyc", words.slice(1, start)) : [];
    return {
      tool,
      area: purpose,
      options: [...launcher, ...optionsOf(tool, words.slice(start + nameLength))],
    };
  }
  const task = TASK_RUNNER.test(first)
    ? words.slice(1).find(areaOfTask)
    : names.slice(0, isLaunched ? 2 : 1).find(isScript);
  const area = task && !INSTALLS.test(second) ? areaOfTask(task) : undefined;
  if (!task || !area) return undefined;
  const passedOn = words.includes("--") ? words.slice(words.indexOf("--") + 1) : [];
  return { tool: task, area, options: optionsOf(area === "tests" ? "runner" : "eslint", passedOn) };
}

function isScript(name: string): boolean {
  return /\.(sh|[cm]?[jt]s|py)$/.test(name);
}

/** Options that take no value, so that the word after one stands for itself. */
const SWITCH = anyOf(
  /^--?(v+|q+|x|s|race|cover|short|verbose|quiet|run-?[iI]n-?[bB]and|coverage|ci|test|bail|recursive)$/,
  /^--(check-leaks|exit|parallel|forbid-\w+|full-trace|colors?|silent|force-?[eE]xit|doctest-modules)$/,
  /^--?(all|workspace|locked|release|lib|no-[\w-]+|all-\w+|strict[\w-]*)$/,
);

/** The shell's other spelling of `$NAME`. */
const BRACED_VARIABLE = /^\$\{(\w+)\}$/;

/** Arguments as entries: `--fail-under 90` is "tool.fail-under", and a word that stands alone is "tool.arguments". */
export function optionsOf(tool: string, words: readonly string[]): SettingEntry[] {
  const entries: SettingEntry[] = [];
  // In `tox run`, the word is a subcommand and selects nothing.
  const first = tool === "runner" && words[0] === "run" ? 1 : 0;
  for (let index = first; index < words.length; index++) {
    const word = words[index] ?? "";
    const [, name, attached] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = words[index + 1];
    if (word === "--") continue;
    const isSwitch =
      (SWITCH.test(word) && !(tool === "gradle" && word === "-x")) || (tool === "maven" && name?.[0] === "D");
    const takesNext =
      name && attached === undefined && next !== undefined && !next.startsWith("-") && !isSwitch;
    if (takesNext) index++;
    const value = name ? (attached ?? (takesNext ? next : "true")) : word;
    entries.push({ key: `${tool}.${name ?? "arguments"}`, value: value.replace(BRACED_VARIABLE, "$$$1") });
  }
  return entries;
}
