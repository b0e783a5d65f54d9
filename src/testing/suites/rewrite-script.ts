import path from "node:path";
import { quote } from "../../core/shell.ts";
import { isInside } from "../../platform/files.ts";
import { commandsIn, type ShellCommand } from "../../projects/shell.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import { type WorkspaceTask, workspaceTasksOf } from "../../projects/workspace-tasks.ts";
import type { Runner, RunnerRequest, TestSelection } from "../runners/runner.ts";
import {
  isChecker,
  launchPositionIn,
  type RunnerCall,
  runnerCallIn,
  type ScriptCall,
  scriptCallIn,
} from "./calls.ts";
import { commandsOf, roleOfCommand, stagesOf, suiteOfTask, tasksOf } from "./commands.ts";
import type { Suite } from "./suite.ts";

/** One call of a runner within a suite's script. */
export interface RunnerStep {
  runner: Runner;
  report: string;
  /** Once the call has ended, this file holds its exit code and then its working folder, a line each. */
  ending: string;
}

/** Another command of the script, such as a linter. The script goes on if it fails. */
export interface OtherStep {
  name: string;
  /** The file with what it printed. */
  output: string;
  ending: string;
  /** It is known to make nothing that the tests need. */
  isCheck: boolean;
  /** How many calls of a runner come before it. */
  position: number;
}

/** A suite's script, with each runner that it calls made to write a report. */
export interface ScriptPlan {
  script: string;
  steps: RunnerStep[];
  otherSteps: OtherStep[];
  /** To be written before the script runs: contents by absolute path. */
  files: Map<string, string>;
}

/** With this, a plan also follows a monorepo's scripts into its packages, and reports the other steps. */
export interface PlanFolders {
  /** The repository's root. */
  root: string;
  /** For builds. */
  cache: string;
}

/** Where a piece of script stands. */
interface Scope {
  suite: Suite;
  selection: TestSelection;
  /** The names of the scripts that led here. */
  callers: readonly string[];
  /** A failure here fails the whole script. */
  isDecisive: boolean;
}

/** `folder` is for the plan's files and reports. The selection's files are absolute. */
export function planRun(
  suite: Suite,
  folder: string,
  selection: TestSelection,
  folders?: PlanFolders,
): ScriptPlan {
  if (suite.isVerbatim) return { script: suite.script, steps: [], otherSteps: [], files: new Map() };
  const planner = new Planner(suite, folder, folders);
  const script = planner.rewrite(suite.script, { suite, selection, callers: [], isDecisive: true });
  return { script, steps: planner.steps, otherSteps: planner.otherSteps, files: planner.files };
}

class Planner {
  readonly steps: RunnerStep[] = [];
  readonly otherSteps: OtherStep[] = [];
  readonly files = new Map<string, string>();
  readonly #suite: Suite;
  readonly #folder: string;
  readonly #folders: PlanFolders | undefined;

  constructor(suite: Suite, folder: string, folders: PlanFolders | undefined) {
    this.#suite = suite;
    this.#folder = folder;
    this.#folders = folders;
  }

  rewrite(script: string, outer: Scope): string {
    let rewritten = "";
    let copiedTo = 0;
    let { suite } = outer;
    for (const command of commandsIn(script)) {
      if (command.pos < copiedTo) continue;
      // After a change of folder, "npm test" means another package's script.
      if (command.words[0]?.value === "cd") suite = { ...suite, scripts: {}, monorepo: undefined };
      const scope = { ...outer, suite, isDecisive: outer.isDecisive && command.isDecisive };
      const replacement = this.#replace(script, command, scope);
      if (replacement === undefined) continue;
      rewritten += script.slice(copiedTo, command.pos) + replacement;
      // What a runner is piped into only formats its output, which no longer goes there.
      copiedTo = command.pipelineEnd;
    }
    return rewritten + script.slice(copiedTo);
  }

  /** Scripts that reach a runner or a check are run from rewritten copies. Others are left to the package manager. */
  #replace(script: string, command: ShellCommand, scope: Scope): string | undefined {
    const { suite, callers } = scope;
    const text = script.slice(command.pos, command.pipelineEnd);
    const part = { ...suite, script: script.slice(command.pos, command.end) };
    const scriptCall = scriptCallIn(command.words, suite.scripts);
    if (scriptCall?.names.some((name) => callers.includes(name))) return undefined;
    const isFollowed = this.#reachesRunner(part) || suite.overridesScripts;
    if (scriptCall && (isFollowed || (callers.length === 0 && this.#hasChecks(part, scope)))) {
      const stages = this.#stages(scriptCall, scope);
      return `${script.slice(command.pos, command.words[scriptCall.at]?.pos)}${this.#script(stages)}`;
    }
    const tasks =
      suite.monorepo &&
      workspaceTasksOf(
        command.words.map(({ value }) => value),
        suite.monorepo,
      );
    if (tasks && this.#reachesRunner(part)) {
      const body = this.#script(tasks.map((task) => this.#task(task, scope)));
      return `${script.slice(command.pos, command.words[0]?.pos)}${body}`;
    }
    const runnerCall = scriptCall ? undefined : runnerCallIn(command.words);
    return runnerCall ? this.#report(script, command, runnerCall, scope) : this.#otherStep(text, part, scope);
  }

  #reachesRunner(suite: Suite): boolean {
    const members = this.#folders ? tasksOf(suite).map((task) => suiteOfTask(suite, task)) : [];
    return [suite, ...members].some((one) => commandsOf(one).some(runnerCallIn));
  }

  /** Whether a script mixes checks with other commands, which an old complaint would keep from running. */
  #hasChecks(suite: Suite, { isDecisive }: Scope): boolean {
    const commands = commandsOf(suite);
    return (
      this.#folders !== undefined && isDecisive && commands.some(isChecker) && !commands.every(isChecker)
    );
  }

  #stages(call: ScriptCall, scope: Scope): string[] {
    return stagesOf(call, scope.suite.scripts).map(({ name, text }) => {
      const body = this.rewrite(text, { ...scope, callers: [...scope.callers, name] });
      return `(\n${variablesOf(name, scope.suite.scripts[name] ?? "", call.manager)}\n${body}\n)`;
    });
  }

  /** One package's script, with the chosen files that lie in the package. */
  #task(task: WorkspaceTask, scope: Scope): string {
    const suite = suiteOfTask(scope.suite, task);
    const dir = path.join(this.#folders?.root ?? "", suite.dir);
    const files = scope.selection.files?.filter((file) => isInside(dir, file));
    const inner = { ...scope, suite, selection: { ...scope.selection, files }, callers: [] };
    const variables = Object.entries(suite.env).filter(([name]) => /^\w+$/.test(name));
    const [call] = commandsIn(suite.script).flatMap(({ words }) => scriptCallIn(words, suite.scripts) ?? []);
    return [
      `(\ncd ${quote(dir)} || exit`,
      'export PATH="$PWD/node_modules/.bin:$PATH"',
      ...variables.map(([name, value = ""]) => `export ${name}=${quote(value)}`),
      `${(call ? this.#stages(call, inner) : ["true"]).join(" && ")}\n)`,
    ].join("\n");
  }

  #report(script: string, command: ShellCommand, call: RunnerCall, { selection }: Scope): string {
    if (selection.files?.length === 0) return "true";
    const { runner, at } = call;
    const stem = path.join(this.#folder, `step-${this.steps.length}`);
    const step = { runner, report: `${stem}.report`, ending: `${stem}.ending` };
    this.steps.push(step);
    const own = command.words.slice(at + 1);
    let saveArguments = "";
    const request: RunnerRequest = {
      cache: this.#folders?.cache ?? this.#folder,
      ...selection,
      report: step.report,
      isWholeScript: commandsOf(this.#suite).length === 1,
      provide: (name, content) => this.#provide(name, content),
      ownArguments() {
        const print = own.length > 0 ? `printf '%s\\0' ${textsOf(own).join(" ")}` : ":";
        saveArguments = `${print} >${quote(`${stem}.arguments`)}; `;
        return `${stem}.arguments`;
      },
    };
    const args = runner.arguments(own, request);
    const prelude = runner.prelude?.(request);
    const launch = command.words[launchPositionIn(command.words, call)]?.pos;
    const redirection = `>${quote(step.report)}${runner.printsReport === "both" ? " 2>&1" : ""}`;
    const invocation = [
      ...Object.entries(runner.env?.(request) ?? {}).map(([name, value]) => `${name}=${quote(value)}`),
      script.slice(command.pos, launch).trimEnd(),
      prelude && `/bin/sh ${quote(this.#provide("launch.sh", `${prelude}\nexec "$@"\n`))}`,
      script.slice(launch, command.words[at]?.end),
      ...textsOf(args),
      runner.printsReport ? redirection : script.slice(command.words.at(-1)?.end, command.end),
    ];
    // The script goes on after failing tests, so that an old failure here cannot hide a new one further on.
    const afterwards = selection.bail ? '[ "$code" = 0 ]' : "true";
    return `{ ${saveArguments}${recorded(invocation.filter(Boolean).join(" "), step.ending)}; ${afterwards}; }`;
  }

  #otherStep(text: string, part: Suite, { selection, callers, isDecisive }: Scope): string | undefined {
    const role = this.#folders && isDecisive ? roleOfCommand(part, callers) : "preparation";
    // Where no runner is known, any command but a check may be the tests, and the exit code decides.
    const hasRunner = this.#reachesRunner(this.#suite);
    const isAlone = !hasRunner && commandsOf(this.#suite).length === commandsOf(part).length;
    if (role === "preparation" || isAlone || (role === "unknown" && !hasRunner)) return undefined;
    // A run that stops at the first failure asks only whether the tests notice something.
    if (role === "check" && (selection.bail || selection.skipsChecks)) return "true";
    if (selection.bail) return undefined;
    const stem = path.join(this.#folder, `other-${this.otherSteps.length}`);
    const step = {
      name: part.dir === this.#suite.dir ? text : `${text} (in ${part.dir})`,
      output: `${stem}.output`,
      ending: `${stem}.ending`,
      isCheck: role === "check",
      position: this.steps.length,
    };
    this.otherSteps.push(step);
    return `{ ${recorded(`{ ${text}\n} >${quote(step.output)} 2>&1`, step.ending)}; }`;
  }

  #script(parts: readonly string[]): string {
    return `/bin/sh ${quote(this.#provide("script.sh", parts.join(" && ")))}`;
  }

  #provide(name: string, content: string): string {
    const file = path.join(this.#folder, `${this.files.size}-${name}`);
    this.files.set(file, content);
    return file;
  }
}

const textsOf = (words: readonly ShellWord[]): string[] => words.map(({ text }) => text);

/** Runs a command, and writes its exit code and working folder to `ending`. */
function recorded(command: string, ending: string): string {
  return `code=0; ${command} || code=$?; printf '%s\\n' "$code" "$PWD" >${quote(ending)}`;
}

/** What a package manager would tell the script, besides the suite's variables. */
function variablesOf(name: string, text: string, manager: string | undefined): string {
  const ofManager = [
    `npm_execpath="$(command -v ${manager})"`,
    `npm_config_user_agent="${manager}/? node/? ${process.platform} ${process.arch}"`,
    'npm_node_execpath="$(command -v node)" NODE="$(command -v node)" INIT_CWD="${INIT_CWD:-$PWD}"',
  ];
  const ofScript = `npm_lifecycle_event=${quote(name)} npm_lifecycle_script=${quote(text)}`;
  return `export ${ofScript} npm_command=run-script npm_package_json="$PWD/package.json" ${manager ? ofManager.join(" ") : ""}`;
}
