import fs from "node:fs/promises";
import path from "node:path";
import { quote } from "../../../../../core/shell.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import type { Environment } from "../../../../../platform/process/environment.ts";
import type { RunResult } from "../../../../../platform/process/run.ts";
import { commandsIn } from "../../../../../projects/shell.ts";
import { type ShellWord, withoutFlags } from "../../../../../projects/shell-words.ts";
import {
  FILE_LIST_VARIABLE,
  MAILBOX_VARIABLE,
  ROOT_VARIABLE,
} from "../../../../../testing/harness/warm/protocol.ts";
import { isChecker, runnerCallIn, scriptCallIn } from "../../../../../testing/suites/calls.ts";
import { commandsOf, stagesOf } from "../../../../../testing/suites/commands.ts";
import type { Suite } from "../../../../../testing/suites/suite.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { FallbackError, type WorkerLauncher } from "./worker.ts";

const WORKER = "dist/harness/node-worker.cjs";

/** Since Node 22, node:test sets the exit code only when the process ends, which a warm worker never does. */
const REPORTER = `export default async function* (events) {
  for await (const { type, data } of events) {
    if (type === "test:fail" && (data.todo ?? false) === false) process.exitCode = 1;
  }
}`;

export function launcherFor(job: MutantBatch, runner: string): WorkerLauncher {
  const plain = (args: readonly ShellWord[]): string[] => asPlainNode(args, shippedPath(WORKER));
  const command = runnerCommand(job.suite, runner === "node:test" ? plain : undefined);
  const { root, scratch } = job.workspace;
  return {
    scratch,
    deadline: job.deadline,
    launch: (mailbox) => runPreloaded(job, command, { [MAILBOX_VARIABLE]: mailbox, [ROOT_VARIABLE]: root }),
  };
}

/** The files that `node --test` runs. Its rules for folders and patterns differ between versions, so it is asked. */
export async function listTestFiles(
  job: MutantBatch,
  targets: readonly string[],
  folder: string,
): Promise<string[]> {
  const stats = await Promise.all(targets.map((target) => fs.stat(target).catch(() => undefined)));
  if (stats.length > 0 && stats.every((stat) => stat?.isFile())) return [...targets];
  const list = path.join(folder, "files");
  await runPreloaded(job, runnerCommand(job.suite), { [FILE_LIST_VARIABLE]: list });
  const files = await readLines(list);
  if (files.length === 0) throw new FallbackError("node --test found no files");
  return files.sort();
}

async function readLines(file: string): Promise<string[]> {
  return (await fs.readFile(file, "utf8").catch(() => "")).split("\n").filter(Boolean);
}

function runPreloaded(
  { workspace, suite, deadline }: MutantBatch,
  command: string,
  env: Environment,
): Promise<RunResult> {
  const preload = quote(`--require ${JSON.stringify(shippedPath(WORKER))} `);
  return workspace.run(`export NODE_OPTIONS=${preload}"$NODE_OPTIONS"\n{ ${command}\n} >/dev/null`, {
    cwd: suite.dir,
    timeoutMs: Math.max(1, deadline - performance.now()),
    env: { npm_config_yes: "false", ...suite.env, NODE_TEST_CONTEXT: undefined, ...env },
  });
}

/** Commands that make nothing that the tests could use. */
const ONLY_REPORTS = /^(npx )?(echo|true|(c8|nyc) (report|check-coverage)|(tap|faucet)[\w-]*)( |$)/;
const COVERAGE_TOOLS = ["c8", "nyc"];

/** Why the runner's call cannot stand for the whole script, if it cannot. */
export function whyRunnerCallIsNotEnough(suite: Suite): string | undefined {
  const commands = commandsOf(suite);
  if (commands.filter(runnerCallIn).length !== 1) return "the test script does not call one runner once";
  const other = commands
    .filter((words) => !runnerCallIn(words) && !isChecker(words))
    .map((words) => words.map(({ value }) => value).join(" "))
    .find((command) => !ONLY_REPORTS.test(command));
  return other === undefined ? undefined : `the test script also runs "${other}"`;
}

/** The runner's call alone, with its variables and wrappers, but no coverage tool. */
export function runnerCommand(
  suite: Suite,
  edit: (args: readonly ShellWord[]) => string[] = textsOf,
): string {
  const find = (script: string, callers: readonly string[]): string[] =>
    commandsIn(script).flatMap(({ pos, words }) => {
      const before = (at: number): string => {
        const tool = words.slice(0, at).find(({ value }) => COVERAGE_TOOLS.includes(value));
        return script.slice(pos, (tool ?? words[at])?.pos);
      };
      const call = scriptCallIn(words, suite.scripts);
      if (call && !call.names.some((name) => callers.includes(name))) {
        return stagesOf(call, suite.scripts).flatMap(({ name, text }) =>
          find(text, [...callers, name]).map(
            (inner) =>
              `${before(call.at)}/bin/sh -c ${quote(`export npm_lifecycle_event=${quote(name)}; ${inner}`)}`,
          ),
        );
      }
      const at = runnerCallIn(words)?.at;
      return at === undefined ? [] : before(at) + [words[at]?.text, ...edit(words.slice(at + 1))].join(" ");
    });
  return find(suite.script, []).join("");
}

/** Makes `node --test` a plain `node`, with the worker as its last argument. */
function asPlainNode(args: readonly ShellWord[], worker: string): string[] {
  const quiet = withoutFlags(args, ["--test-reporter", "--test-reporter-destination"], /./);
  const plain = withoutFlags(quiet, ["--test", "--watch", "--experimental-test-coverage"]);
  return [
    quote(`--test-reporter=data:text/javascript,${encodeURIComponent(REPORTER)}`),
    ...textsOf(plain),
    quote(worker),
  ];
}

function textsOf(args: readonly ShellWord[]): string[] {
  return args.map(({ text }) => text);
}
