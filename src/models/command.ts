import fs from "node:fs";
import path from "node:path";
import type { CommandModelSettings } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import { quote } from "../core/shell.ts";
import { listSome } from "../core/text.ts";
import { environmentWithoutRepository } from "../platform/process/environment.ts";
import { type Command, type RunResult, run } from "../platform/process/run.ts";
import {
  type Model,
  type ModelContext,
  ModelError,
  type ModelFailureKind,
  type OpenModelOptions,
  timeoutMs,
} from "./model.ts";
import { describeEndWithoutKeys } from "./redact.ts";

/** What a shell exits with when it cannot find the program. */
const SHELL_NOT_FOUND = 127;

const INTERPRETER = /^(node|deno|bun|python[\d.]*|ruby|perl|sh|bash)$/;

/** A model that is the user's own program: the task as JSON on stdin, the reply on stdout. */
export function openCommand(settings: CommandModelSettings, { cwd }: OpenModelOptions): Model {
  const label = `command:${nameOf(settings.command)}`;
  return {
    label,
    async answer(task, signal) {
      const result = await run(settings.command, {
        cwd,
        signal,
        timeoutMs: timeoutMs(settings),
        env: { ...environmentWithoutRepository(), PROOFMARK_NESTED: "1" },
        input: `${JSON.stringify(task)}\n`,
      });
      if (result.code !== 0) throw failureOf(label, result);
      const text = result.stdout.trim();
      if (!text)
        throw new ModelError("empty", `${label} printed nothing. It must write its reply to stdout.`);
      return { text, tokens: { input: 0, output: 0 } };
    },
  };
}

/** The program, or the script that an interpreter is given. Other words may be secrets, and are left out. */
function nameOf(command: Command): string {
  const words = typeof command === "string" ? command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) : command;
  const [program = "", script = ""] = (words ?? [])
    .filter((word) => !/^\w+=/.test(word))
    .map((word) => word.replaceAll(/["']/g, ""));
  const runsScript = INTERPRETER.test(path.basename(program)) && script !== "" && !script.startsWith("-");
  return path.basename(runsScript ? script : program);
}

function failureOf(label: string, result: RunResult): ModelError {
  const end = describeEndWithoutKeys(result);
  const failure = (kind: ModelFailureKind, remedy: string): ModelError =>
    new ModelError(kind, `${label} ${end.replace(/\.$/, "")}. ${remedy}`);
  if (result.end === "timed-out") return failure("timeout", "Raise this model's `timeout`.");
  if (result.end === "not-started" || result.code === SHELL_NOT_FOUND) {
    return failure("not-found", "Check this model's `command`.");
  }
  return failure("crashed", "It must read a task on stdin, write its reply to stdout and exit 0.");
}

interface CommandTree {
  tree: TreeId;
  /** The content of the files that the command names. */
  scripts: string[];
  warning?: string;
}

/** A command runs in a copy of the base, so that a change cannot rewrite its own reviewer. */
export async function findCommandTree(
  settings: CommandModelSettings,
  { base, head }: ModelContext,
): Promise<CommandTree> {
  const named = filesNamedBy(settings);
  const inBase = await base.readAll(named);
  const inHead = await head.readAll(inBase.size > 0 ? [] : named);
  if (inHead.size === 0) return { tree: base.id, scripts: [...inBase.values()] };
  const warning = `The reviewer, ${listSome([...inHead.keys()])}, comes from the change that it reviewed.`;
  return { tree: head.id, scripts: [...inHead.values()], warning };
}

/** Programs that find what to run in the project around them. */
const LAUNCHER =
  /(^|[\s/])((npm|npx|pnpm|yarn|bunx?|deno|make|just|uv|poetry|bundle|cargo|go)\s|python[\d.]* -m )/;

/** Whether the command would fail in an empty folder. */
export function needsProject({ command }: CommandModelSettings, { scripts }: CommandTree): boolean {
  return scripts.length > 0 || LAUNCHER.test([command].flat().join(" "));
}

const SHELL_WORD = /"[^"]*"|'[^']*'|[^\s;&|<>]+/g;
const OPTION_NAME = /^--?[\w-]+=/;

/** The same command, naming the files of the current folder by their full paths, so that it runs anywhere. */
export function withFullPaths(settings: CommandModelSettings): CommandModelSettings {
  const inFull = (word: string, written = (file: string): string => file): string => {
    const file = fileNamedBy(word);
    if (!file || !fs.existsSync(file) || !fs.statSync(file).isFile()) return word;
    return (OPTION_NAME.exec(word)?.[0] ?? "") + written(path.resolve(file));
  };
  const { command } = settings;
  return {
    ...settings,
    command:
      typeof command === "string"
        ? command.replace(SHELL_WORD, (word) => inFull(word, quote))
        : command.map((word) => inFull(word)),
  };
}

function filesNamedBy({ command }: CommandModelSettings): string[] {
  const words = typeof command === "string" ? (command.match(SHELL_WORD) ?? []) : command;
  return words.flatMap((word) => fileNamedBy(word) ?? []);
}

/** A bare word does not count: adding a file named `review` must not move `npm run review` to the head. */
function fileNamedBy(word: string): string | undefined {
  const name = word.replace(OPTION_NAME, "").replace(/^["']|["']$/g, "");
  return /[./]/.test(name) && !path.isAbsolute(name) ? path.posix.normalize(name) : undefined;
}
