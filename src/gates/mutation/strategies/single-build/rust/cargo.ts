// Runs the suite's own `cargo test`, and reads what Cargo and the compiler say.
import fs from "node:fs";
import path from "node:path";
import { quote } from "../../../../../core/shell.ts";
import { linesOf } from "../../../../../core/text.ts";
import { entriesOf, parentsOf, statOf, textOf } from "../../../../../platform/files.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import type { RunResult } from "../../../../../platform/process/run.ts";
import { which } from "../../../../../platform/process/which.ts";
import { commandsIn } from "../../../../../projects/shell.ts";
import { words } from "../../../../../projects/shell-words.ts";
import type { Runner, RunnerRequest } from "../../../../../testing/runners/runner.ts";
import { runnerCallIn } from "../../../../../testing/suites/calls.ts";
import { withoutCheckers } from "../../../../../testing/suites/checkers.ts";
import { buildCacheOf } from "../../../../../workspace/builds/build-cache.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { RECEIPT } from "./instrument.ts";

export interface CompileError {
  /** "E0308", or the name of a lint. */
  code: string;
  message: string;
  /** Absolute. */
  file: string;
  /** In bytes. */
  offset: number;
}

export interface CargoRun extends RunResult {
  errors: CompileError[];
  artifacts: CargoMessage[];
}

export interface CargoCall {
  runner: Runner;
  /** Builds the tests and runs the doctests. Cargo starts harness/cargo-runner.ts in place of each program. */
  run(): Promise<CargoRun>;
}

interface CargoMessage {
  reason: string;
  manifest_path?: string;
  target?: { src_path: string };
  filenames?: string[];
  executable?: string | null;
  message?: { level: string; message: string; code: { code: string } | null; spans: Span[] };
}

interface Span {
  file_name: string;
  byte_start: number;
  is_primary: boolean;
  expansion: { span: Span } | null;
}

/**
 * Goes before the runner in Node, whose start takes about as long as compiling a doctest. Most doctests pass no switch,
 * and there is then nothing to note. The arguments are Node, the runner, its folder and the program's command.
 */
const SKIP_IDLE_DOCTEST = [
  'if [ "${4##*/}" = rust_out ]; then',
  'trail="$3/$$-$RANDOM.first";',
  'PROOFMARK_TRAIL="$trail" RUSTDOC_DOCTEST_BIN_PATH="$4" "${@:4}"; status=$?;',
  '[ -e "$trail" ] || exit $status;',
  'export PROOFMARK_ENDED="$status $trail";',
  'fi; exec "$@"',
].join(" ");

/** Undefined if the suite's command does more than call Cargo. `folder` is for the notes of the launches. */
export function cargoCallOf(batch: MutantBatch, folder: string): CargoCall | undefined {
  const { workspace, suite, deadline } = batch;
  const { script } = withoutCheckers(suite);
  const [command, ...others] = commandsIn(script).filter(({ words: [first] }) => first?.value !== "true");
  const call = command && runnerCallIn(command.words);
  if (!command || others.length > 0 || call?.at !== 0) return undefined;

  const { runner } = call;
  const request = { cache: buildCacheOf(workspace, suite.dir) } as RunnerRequest;
  const runsInNode = [process.execPath, shippedPath("dist/harness/cargo-runner.cjs"), folder];
  // Other shells would drop a variable such as CARGO_BIN_EXE_my-tool.
  const bash = which("bash");
  const standIn = [...(bash ? [bash, "-pc", SKIP_IDLE_DOCTEST, "bash"] : []), ...runsInNode];
  const ours = words(
    "--message-format=json",
    "--config",
    `target."cfg(all())".runner=${JSON.stringify(standIn)}`,
  );
  const args = runner
    .arguments(command.words.slice(1), request)
    .flatMap((arg) => (arg.value.startsWith("--message-format") ? ours : arg));
  const variables = script.slice(command.pos, command.words[0]?.pos);
  const line = [quote(command.words[0]?.value ?? ""), ...args.map(({ text }) => text)].join(" ");
  const run = async (): Promise<CargoRun> => {
    const result = await workspace.run(`${runner.prelude?.(request)}\n${variables}${line}`, {
      cwd: suite.dir,
      env: { ...suite.env, ...runner.env?.(request) },
      timeoutMs: Math.max(1, deadline - performance.now()),
    });
    return { ...result, ...readMessages(result.stdout) };
  };
  return { runner, run };
}

function readMessages(stdout: string): Omit<CargoRun, keyof RunResult> {
  const lines = linesOf(stdout).filter((line) => line.startsWith('{"reason":') && line.endsWith("}"));
  const messages = lines.map((line) => JSON.parse(line) as CargoMessage);
  return {
    errors: [...messages.flatMap(errorsIn), ...errorsOfDoctests(stdout)],
    artifacts: messages.filter(({ reason }) => reason === "compiler-artifact"),
  };
}

function errorsIn({ message: said, manifest_path: manifest = "" }: CargoMessage): CompileError[] {
  let span = said?.level === "error" ? said.spans.find((one) => one.is_primary) : undefined;
  if (!said || !span) return [];
  while (span.expansion) span = span.expansion.span as Span;
  const { file_name: name, byte_start: offset } = span;
  // The name starts at the root of the Cargo workspace, which the message does not give.
  const file = parentsOf(manifest)
    .map((folder) => path.resolve(folder, name))
    .find((candidate) => fs.existsSync(candidate));
  return [{ code: said.code?.code ?? "", message: said.message, file: file ?? name, offset }];
}

/** Rustdoc prints them as text, and they lie in no file of ours. */
function errorsOfDoctests(stdout: string): CompileError[] {
  const errors = [...stdout.matchAll(/^error\[(E\d+)\]: (.*)/gm)];
  return errors.map(([, code = "", message = ""]) => ({ code, message, file: "", offset: 0 }));
}

/** The switches that were compiled, as the dep-info files that rustc has written since `sinceMs` tell. */
export function compiledSwitches({ artifacts }: CargoRun, sinceMs: number): Set<number> {
  const outputs = artifacts.flatMap(({ filenames = [] }) => filenames.map((file) => path.dirname(file)));
  const folders = new Set(outputs.flatMap((folder) => [folder, path.join(folder, "deps")]));
  const texts = [...folders]
    .flatMap((folder) => entriesOf(folder).map(({ name }) => path.join(folder, name)))
    .filter((file) => file.endsWith(".d") && (statOf(file)?.mtimeMs ?? 0) >= sinceMs)
    .map(textOf);
  const receipts = texts.join("\n").match(new RegExp(`(?<=^# env-dep:${RECEIPT})\\d+`, "gm"));
  return new Set(receipts?.map(Number));
}
