// Runs one package's test binary, confined, and reads what its switches logged.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { linesOf } from "../../../../../core/text.ts";
import { remove, textOf } from "../../../../../platform/files.ts";
import type { Environment } from "../../../../../platform/process/environment.ts";
import type { RunResult } from "../../../../../platform/process/run.ts";
import { NAME_SEPARATOR } from "../../../../../projects/shell-words.ts";
import type { Workspace } from "../../../../../workspace/workspace.ts";
import type { Coverage, SwitchedTrial, TestProgram, TrialEnd } from "../toolchain.ts";
import type { TestBinary } from "./go-tool.ts";

const OBSERVING = -1;
/** The names become one argument, whose length the system limits. */
const MOST_NAMES = 1000;
const FILTER = "-test.run=";
const PASSED = /^--- PASS: (\S+) \(([\d.]+)s\)$/gm;
/** A program's last word, unless something called os.Exit(0) first. A TestMain may do so on purpose, and then says so. */
const FINISHED = /PASS$|\b(skip|Skip|SKIP)/m;

/** What the programs of one build have in common. */
export interface ProgramContext {
  workspace: Workspace;
  env: Environment;
  /** A folder for logs. */
  folder: string;
  /** The log of the processes that tests start without our variables. */
  strayLog: string;
  fileOfTest(dir: string, name: string): string | undefined;
  /** For a mutant without a switch, the package's binary with that mutant in it. Undefined for any other mutant. */
  binaryWith(mutant: number, dir: string): Promise<TestBinary | undefined> | undefined;
}

export class GoTestProgram implements TestProgram {
  readonly name: string;
  readonly #dir: string;
  readonly #binary: TestBinary;
  readonly #context: ProgramContext;

  constructor(binary: TestBinary, context: ProgramContext) {
    this.#dir = path.relative(context.workspace.root, binary.dir);
    this.name = `the package ./${this.#dir}`;
    this.#binary = binary;
    this.#context = context;
  }

  /** What a parallel test reaches may be put down to a later one. That costs only time, since survivors meet all tests. */
  async observe(timeoutMs: number): Promise<Coverage> {
    const verbose = { ...this.#binary, args: ["-test.v", ...this.#binary.args] };
    const { ending, log } = await this.#start(verbose, [OBSERVING], timeoutMs);
    const shared = this.#strays();
    const byTest = new Map<string, Set<number>>();
    let reached = shared;
    for (const line of log) {
      if (/^\d+$/.test(line)) reached.add(Number(line));
      else {
        reached = byTest.get(line) ?? new Set();
        byTest.set(line, reached);
      }
    }
    const seconds = new Map(
      [...ending.stdout.matchAll(PASSED)].map(([, name, time]) => [name, Number(time)]),
    );
    const tests = [...byTest].map(([name, ids]) => ({
      name,
      file: this.#context.fileOfTest(this.#dir, name),
      reached: ids,
      ms: (seconds.get(name) ?? 0) * 1000,
    }));
    return { hasPassed: endOf(ending) === "passed", tests, shared, skipped: skippedIn(ending.stdout) };
  }

  async run(trial: SwitchedTrial, timeoutMs: number): Promise<TrialEnd> {
    const own = this.#context.binaryWith(trial.mutant, this.#binary.dir);
    const binary = own ? await own : this.#binary;
    if (!binary) return { end: "passed", fired: false };
    const { ending, log } = await this.#start(binary, [trial.mutant], timeoutMs, trial.tests);
    // A binary of its own does not log the mutant. Only a program that a test has built without it does.
    const wasOn = log.includes(String(trial.mutant)) !== (own !== undefined);
    return {
      end: endOf(ending),
      failed: /^--- FAIL: (\S+)/m.exec(ending.stdout)?.[1],
      fired: wasOn && !this.#strays().has(trial.mutant),
      isApart: own !== undefined,
    };
  }

  async runTogether(mutants: readonly number[], timeoutMs: number): Promise<number[]> {
    const { ending, log } = await this.#start(this.#binary, mutants, timeoutMs);
    const strays = this.#strays();
    return endOf(ending) === "passed"
      ? mutants.filter((id) => log.includes(String(id)) && !strays.has(id))
      : [];
  }

  async #start(
    { dir, file, args, variables }: TestBinary,
    mutants: readonly number[],
    timeoutMs: number,
    tests?: readonly string[],
  ): Promise<{ ending: RunResult; log: string[] }> {
    const { workspace, env, folder } = this.#context;
    const logFile = path.join(folder, `${randomUUID()}.log`);
    const ending = await workspace.run(
      ["/bin/sh", "-c", '. "$0"; exec "$@"', variables, file, "-test.failfast", ...choosing(tests, args)],
      {
        cwd: dir,
        timeoutMs,
        env: { ...env, PROOFMARK_MUTANT: mutants.join(), PROOFMARK_SWITCH_LOG: logFile },
      },
    );
    const log = linesOf(textOf(logFile) ?? "").filter(Boolean);
    remove(logFile);
    return { ending, log };
  }

  #strays(): Set<number> {
    return new Set(textOf(this.#context.strayLog)?.match(/^\d+$/gm)?.map(Number));
  }
}

/** The project's own filter stays if it chooses among subtests, since ours would let the others in. */
function choosing(tests: readonly string[] | undefined, args: readonly string[]): readonly string[] {
  const choosesSubtests = args.some((arg) => arg.startsWith(FILTER) && arg.includes("/"));
  if (!tests || tests.length > MOST_NAMES || choosesSubtests) return args;
  return [`${FILTER}^(${tests.join("|")})$`, ...args.filter((arg) => !arg.startsWith(FILTER))];
}

/** Undefined if the program left before its last word. */
function skippedIn(output: string): string[] | undefined {
  const names = output.match(/(?<=--- SKIP: )\S+/g) ?? [];
  return /PASS$/m.test(output) ? names.map((name) => name.replaceAll("/", NAME_SEPARATOR)) : undefined;
}

function endOf({ end, code, stdout, stderr }: RunResult): TrialEnd["end"] {
  if (end === "out-of-memory") return "memory";
  if (end === "timed-out" || end === "too-much-output") return "hang";
  return code === 0 && FINISHED.test(`${stdout}\n${stderr}`) ? "passed" : "failure";
}
