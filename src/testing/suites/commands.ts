// What the commands of a suite's script are, without running or changing them.

import path from "node:path";
import { anyOf } from "../../core/patterns.ts";
import { quote } from "../../core/shell.ts";
import { commandsIn } from "../../projects/shell.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import { type WorkspaceTask, workspaceTasksOf } from "../../projects/workspace-tasks.ts";
import { isChecker, type ScriptCall, scriptCallIn } from "./calls.ts";
import type { Suite } from "./suite.ts";

const DOES_NOTHING = ["true", ":", "echo", "printf", "exit"];
const SHELL_OR_FILES =
  /^(cd|export|set|unset|source|\.|eval|exec|trap|umask|ulimit|wait|test|\[|sleep|rm|rimraf|del(-cli)?|cp|mv|ln|mkdirp?|touch|chmod)$/;
const NAMES_CHECK = /lint|style|format|\bfmt|prettier|spell|type-?check|check[:-]types|(^|:)types$/i;
const NAMES_BUILD = anyOf(
  /(^|[^a-z])((pre|post|re|un|es)?build|compile|bundle(?! exec)|gen(erate)?|codegen)(?![a-z])/i,
  /(^|[^a-z])(prepare|migrate|c?make|rollup|webpack|babel|tsup|tsdown|swc|microbundle)(?![a-z])/i,
);

/** Every command that a suite comes to, with calls of the package's scripts followed. */
export function commandsOf({ script, scripts }: Suite): ShellWord[][] {
  const follow = (text: string, callers: readonly string[]): ShellWord[][] =>
    commandsIn(text).flatMap(({ words }, index, all) => {
      // After a change of folder, "npm test" means another package's script.
      const hasMoved = all.slice(0, index).some((earlier) => earlier.words[0]?.value === "cd");
      const call = hasMoved ? undefined : scriptCallIn(words, scripts);
      if (!call || call.names.some((name) => callers.includes(name))) return [words];
      return stagesOf(call, scripts).flatMap(({ name, text: body }) => follow(body, [...callers, name]));
    });
  return follow(script, []);
}

/** Equal for suites that run the same commands. */
export function definitionOf(suite: Suite): string {
  return JSON.stringify(commandsOf(suite).map((command) => command.map(({ text }) => text)));
}

/** Whether the script plainly runs no test, as `true` and `echo skipped` do. */
export function doesNothing(suite: Suite): boolean {
  const commands = commandsOf(suite);
  return commands.length > 0 && commands.every(([name]) => DOES_NOTHING.includes(name?.value ?? ":"));
}

/** The scripts that a call runs, with their `pre` and `post` scripts. */
export function stagesOf(
  { names, forwarded }: ScriptCall,
  scripts: Suite["scripts"],
): { name: string; text: string }[] {
  return names.flatMap((main) =>
    [`pre${main}`, main, `post${main}`].flatMap((name) => {
      const body = scripts[name];
      if (!body) return [];
      return { name, text: name === main ? [body, ...forwarded.map(({ text }) => text)].join(" ") : body };
    }),
  );
}

/** The packages' scripts that a monorepo's suite runs. */
export function tasksOf(suite: Suite): WorkspaceTask[] {
  const { monorepo } = suite;
  if (!monorepo) return [];
  return commandsOf(suite).flatMap(
    (words) =>
      workspaceTasksOf(
        words.map(({ value }) => value),
        monorepo,
      ) ?? [],
  );
}

export function suiteOfTask(suite: Suite, { member: { dir, scripts, env }, script }: WorkspaceTask): Suite {
  const manager = /^(pnpm|yarn|bun) /.exec(suite.script)?.[1] ?? "npm";
  return { ...suite, dir, scripts, env, script: `${manager} run ${quote(script)}`, monorepo: undefined };
}

/**
 * What a command that calls no runner is to the tests. Nothing after a failed preparation can be trusted, while a check
 * leaves nothing behind. `callers` names the scripts that led to it.
 */
export function roleOfCommand(suite: Suite, callers: readonly string[]): "check" | "preparation" | "unknown" {
  const called = commandsIn(suite.script).flatMap(
    ({ words }) => scriptCallIn(words, suite.scripts)?.names ?? [],
  );
  const names = [...callers, ...called];
  const commands = commandsOf(suite).filter(([first]) => first && !DOES_NOTHING.includes(first.value));
  const lines = commands.map((words) => words.map(({ value }) => path.posix.basename(value)).join(" "));
  if (commands.every(([first]) => SHELL_OR_FILES.test(first?.value ?? ""))) return "preparation";
  if (commands.every(isChecker)) return "check";
  if (names.some((name) => NAMES_BUILD.test(name))) return "preparation";
  if (names.some((name) => NAMES_CHECK.test(name)) || lines.every((line) => /^make lint$/.test(line)))
    return "check";
  const others = lines.filter((_, index) => !isChecker(commands[index] ?? []));
  return others.some((line) => NAMES_BUILD.test(line)) ? "preparation" : "unknown";
}
