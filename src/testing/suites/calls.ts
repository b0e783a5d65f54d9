import path from "node:path";
import { knownProgramIn } from "../../projects/known-programs.ts";
import { escapePattern, type ShellWord } from "../../projects/shell-words.ts";
import { isWrapper, type WrapperKind } from "../../projects/wrappers.ts";
import { RUNNERS } from "../runners/index.ts";
import type { Runner } from "../runners/runner.ts";
import type { Suite } from "./suite.ts";

/** A runner is looked for only behind wrappers that run it once and pass its environment and exit code on. */
const WRAPPERS: WrapperKind[] = ["environment", "launcher", "package-manager", "coverage", "interpreter"];
/** These bring a runtime or an installation of their own, in which our reporters may not load. */
const SELF_CONTAINED = ["bun", "uvx"];
const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const SEQUENCERS = ["run-s", "run-p", "npm-run-all", "npm-run-all2"];
/** Scripts that must all end by themselves can as well run one after another. */
const SEQUENCER_FLAGS =
  /^(-[splnc]+|--(sequential|serial|parallel|print-(label|name)|continue-on-error|aggregate-output))$/;
/** The words that a launcher takes before the program, as in "npm exec" and "python -m". */
const LAUNCHER_WORD = /^(exec|run|-.*)$/;
const QUIET_FLAGS = ["-s", "--silent", "--if-present"];
/** With these a package manager runs the command elsewhere, perhaps many times. */
const ELSEWHERE = /^(-r|-F|-C|-w|-ws|--recursive|--filter|--dir|--cwd|--prefix|-{0,2}workspaces?)(=|$)/;

export interface RunnerCall {
  runner: Runner;
  /** The index of the word that names it. */
  at: number;
}

export interface ScriptCall {
  /** The package's scripts that are run, in order. */
  names: string[];
  forwarded: ShellWord[];
  /** The package manager that would run them, unless it is left to that of the calling script. */
  manager?: string;
  at: number;
}

/** "node_modules/jest/bin/jest.js" is "jest". */
function programOf(word: ShellWord | undefined): string {
  return path.posix.basename(word?.value ?? "").replace(/\.[cm]?js$/, "");
}

/** The indexes of the words that may name a program: the first, and any after a wrapper. */
function programPositions(command: readonly ShellWord[]): number[] {
  const first = programOf(command[0]);
  return isWrapper(first, WRAPPERS) && !SELF_CONTAINED.includes(first) ? [...command.keys()] : [0];
}

export function runnerCallIn(command: readonly ShellWord[]): RunnerCall | undefined {
  const values = command.map(({ value }) => value);
  const isManaged = MANAGERS.includes(programOf(command[0]));
  for (const at of programPositions(command)) {
    if (isManaged && ELSEWHERE.test(values[at] ?? "")) return undefined;
    const runner = RUNNERS.find(({ matches }) => matches(programOf(command[at]), values.slice(at + 1)));
    // "node test/tape.js" is the project's own script, whatever it is called.
    const isOwnScript = /\.[cm]?js$/.test(values[at] ?? "") && !values[at]?.includes("node_modules/");
    if (runner && !isOwnScript) return { runner, at };
  }
  return undefined;
}

/** Recognises "npm run unit -- --ci", "yarn unit" and "run-s lint test:*". */
export function scriptCallIn(
  command: readonly ShellWord[],
  scripts: Suite["scripts"],
): ScriptCall | undefined {
  for (const at of programPositions(command)) {
    const program = programOf(command[at]);
    const args = command.slice(at + 1).filter(({ value }) => !QUIET_FLAGS.includes(value));
    const call = SEQUENCERS.includes(program) ? sequence(args, scripts) : managerCall(program, args);
    if (!call?.names.length || !call.names.every((name) => Object.hasOwn(scripts, name))) continue;
    return { ...call, at, manager: MANAGERS.includes(program) ? program : undefined };
  }
  return undefined;
}

/** In a pattern, `*` stands for one part of a name, between colons, and `**` for any number. */
function sequence(args: readonly ShellWord[], scripts: Suite["scripts"]): Omit<ScriptCall, "at"> {
  const patterns = args.map(({ value }) => value).filter((value) => !SEQUENCER_FLAGS.test(value));
  const names = patterns.flatMap((pattern) => {
    const source = escapePattern(pattern).replaceAll("\\*\\*", ".*").replaceAll("\\*", "[^:]*");
    const matching = Object.keys(scripts).filter((name) => new RegExp(`^${source}$`).test(name));
    return matching.length > 0 ? matching : pattern;
  });
  return { names: [...new Set(names)], forwarded: [] };
}

function managerCall(program: string, args: readonly ShellWord[]): Omit<ScriptCall, "at"> | undefined {
  if (!MANAGERS.includes(program)) return undefined;
  const saysRun = ["run", "run-script"].includes(args[0]?.value ?? "");
  const [name, ...rest] = args.slice(saysRun ? 1 : 0);
  // "bun test" is Bun's own runner, not the package's script.
  if (!name || (program === "bun" && !saysRun)) return undefined;
  if (rest[0]?.value === "--") return { names: [name.value], forwarded: rest.slice(1) };
  const keepsFlags = program === "npm" && rest.some(({ value }) => value.startsWith("-"));
  if (keepsFlags || rest.some(({ value }) => ELSEWHERE.test(value))) return undefined;
  return { names: [name.value], forwarded: rest };
}

/** Whether a command only reads the code. */
export function isChecker(command: readonly ShellWord[]): boolean {
  const names = command.map(({ value }) => path.posix.basename(value));
  const start = names.findIndex(
    (name) => !isWrapper(name, ["launcher", "package-manager"]) && !LAUNCHER_WORD.test(name),
  );
  return start >= 0 && knownProgramIn(names.slice(start))?.isStatic === true;
}

/** The index of the word that starts the runner once the command's wrappers have set their variables. */
export function launchPositionIn(command: readonly ShellWord[], { at }: RunnerCall): number {
  const lastAssignment = command.slice(0, at).findLastIndex(({ value }) => /^[A-Z_]+=/.test(value));
  const startsRunner = (program: string): boolean =>
    // Pipenv sets the variables of a .env file.
    program !== "pipenv" && isWrapper(program, WRAPPERS) && !isWrapper(program, ["environment"]);
  return command.findIndex(
    (word, index) => index > lastAssignment && (index === at || startsRunner(programOf(word))),
  );
}
