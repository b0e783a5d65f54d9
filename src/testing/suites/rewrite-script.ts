import path from "node:path";
import { quote } from "../../core/shell.ts";
import { commandsIn, type ShellCommand } from "../../projects/shell.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import type { Runner, RunnerRequest, TestSelection } from "../runners/runner.ts";
import { type RunnerCall, runnerCallIn, type ScriptCall, scriptCallIn } from "./calls.ts";
import type { Suite } from "./suite.ts";

/** One call of a runner within a suite's script. */
export interface RunnerStep {
  runner: Runner;
  report: string;
  /** Once the call has ended, this file holds its exit code and then its working folder, a line each. */
  ending: string;
}

/** A suite's script, with each runner that it calls made to write a report. */
export interface ScriptPlan {
  script: string;
  steps: RunnerStep[];
  /** To be written before the script runs: contents by absolute path. */
  files: Map<string, string>;
}

const DOES_NOTHING = ["true", ":", "echo", "printf", "exit"];

/** `folder` is for the plan's files and reports, and `cache` for builds. The selection's files are absolute. */
export function planRun(suite: Suite, folder: string, selection: TestSelection, cache = folder): ScriptPlan {
  const planner = new Planner(suite, folder, selection, cache);
  const script = planner.rewrite(suite.script, []);
  return { script, steps: planner.steps, files: planner.files };
}

/** Every command that a suite comes to, with calls of the package's scripts followed. */
export function commandsOf({ script, scripts }: Suite): ShellWord[][] {
  const follow = (text: string, callers: readonly string[]): ShellWord[][] =>
    commandsIn(text).flatMap(({ words }) => {
      const call = scriptCallIn(words, scripts);
      if (!call || call.names.some((name) => callers.includes(name))) return [words];
      return stagesOf(call, scripts).flatMap(({ name, text: body }) => follow(body, [...callers, name]));
    });
  return follow(script, []);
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

class Planner {
  readonly steps: RunnerStep[] = [];
  readonly files = new Map<string, string>();
  readonly #suite: Suite;
  readonly #folder: string;
  readonly #selection: TestSelection;
  readonly #cache: string;

  constructor(suite: Suite, folder: string, selection: TestSelection, cache: string) {
    this.#cache = cache;
    this.#suite = suite;
    this.#folder = folder;
    this.#selection = selection;
  }

  rewrite(script: string, callers: readonly string[]): string {
    let rewritten = "";
    let copiedTo = 0;
    let scripts = this.#suite.scripts;
    for (const command of commandsIn(script)) {
      if (command.pos < copiedTo) continue;
      // After a change of folder, "npm test" means another package's script.
      if (command.words[0]?.value === "cd") scripts = {};
      const scriptCall = scriptCallIn(command.words, scripts);
      const replacement = scriptCall
        ? this.#inline(script, command, scriptCall, callers)
        : this.#report(script, command, runnerCallIn(command.words));
      if (replacement === undefined) continue;
      rewritten += script.slice(copiedTo, command.pos) + replacement;
      // What a runner is piped into only formats its output, which no longer goes there.
      copiedTo = command.pipelineEnd;
    }
    return rewritten + script.slice(copiedTo);
  }

  /** Scripts that reach a runner are run from rewritten copies. Others are left to the package manager. */
  #inline(
    script: string,
    command: ShellCommand,
    call: ScriptCall,
    callers: readonly string[],
  ): string | undefined {
    if (call.names.some((name) => callers.includes(name))) return undefined;
    const stepsBefore = this.steps.length;
    const stages = stagesOf(call, this.#suite.scripts).map(({ name, text }) => {
      const body = this.rewrite(text, [...callers, name]);
      return `(\nexport npm_lifecycle_event=${quote(name)}\n${body}\n)`;
    });
    if (this.steps.length === stepsBefore && !this.#suite.overridesScripts) return undefined;
    const file = this.#provide("script.sh", stages.join(" && "));
    return `${script.slice(command.pos, command.words[call.at]?.pos)}/bin/sh ${quote(file)}`;
  }

  #report(script: string, command: ShellCommand, call: RunnerCall | undefined): string | undefined {
    if (!call) return undefined;
    const { runner, at } = call;
    const stem = path.join(this.#folder, `step-${this.steps.length}`);
    const step = { runner, report: `${stem}.report`, ending: `${stem}.ending` };
    this.steps.push(step);
    const request: RunnerRequest = {
      cache: this.#cache,
      ...this.#selection,
      report: step.report,
      provide: (name, content) => this.#provide(name, content),
    };
    const args = runner.arguments(command.words.slice(at + 1), request);
    const redirection = `>${quote(step.report)}${runner.printsReport === "both" ? " 2>&1" : ""}`;
    const invocation = [
      ...Object.entries(runner.env?.(request) ?? {}).map(([name, value]) => `${name}=${quote(value)}`),
      script.slice(command.pos, command.words[at]?.end),
      ...args.map(({ text }) => text),
      runner.printsReport ? redirection : script.slice(command.words.at(-1)?.end, command.end),
    ].join(" ");
    // The script goes on after failing tests, so that an old failure here cannot hide a new one further on.
    const afterwards = this.#selection.bail ? '[ "$code" = 0 ]' : "true";
    const record = `printf '%s\\n' "$code" "$PWD" >${quote(step.ending)}`;
    return `{ code=0; ${invocation} || code=$?; ${record}; ${afterwards}; }`;
  }

  #provide(name: string, content: string): string {
    const file = path.join(this.#folder, `${this.files.size}-${name}`);
    this.files.set(file, content);
    return file;
  }
}
