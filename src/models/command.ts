import path from "node:path";
import type { CommandModelSettings } from "../config/config.ts";
import { environmentWithoutRepository } from "../platform/process/environment.ts";
import { type Command, type RunResult, run } from "../platform/process/run.ts";
import { type Model, ModelError, type ModelFailureKind, type OpenModelOptions } from "./model.ts";
import { describeEndWithoutKeys } from "./redact.ts";
import { timeoutMs } from "./timeout.ts";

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
