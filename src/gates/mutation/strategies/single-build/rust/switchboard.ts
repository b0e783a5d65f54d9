// Starts instrumented programs with a mutant on, and reads their trails. The other side is harness/rust/switch.rs.
import fs from "node:fs";
import path from "node:path";
import { linesOf } from "../../../../../core/text.ts";
import { textOf } from "../../../../../platform/files.ts";
import { describeEnd, type RunResult } from "../../../../../platform/process/run.ts";
import type { CargoLaunch } from "../../../../../testing/harness/cargo-runner.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { TrialEnd } from "../toolchain.ts";

/** A mutant hangs if its switch and the loops near it are passed this many times as often as without it, plus the slack. */
const MORE_PASSES = 100;
const SLACK_PASSES = 1_000_000;
const EVERY_SWITCH = 0;
const LOOPS = 0;
const NO_SWITCH = 2 ** 31;

const ENDS: Partial<Record<RunResult["end"], TrialEnd["end"]>> = {
  "timed-out": "hang",
  "too-much-output": "hang",
  "out-of-memory": "memory",
};

/** A line of a trail: a thread has passed a switch this many times. */
export interface Pass {
  switchId: number;
  passes: number;
  thread: string;
}

export type Launch = Omit<CargoLaunch, "doctest">;

export function strayTrailIn(folder: string): string {
  return path.join(folder, "stray.trail");
}

export function readTrail(file: string): Pass[] {
  return linesOf(textOf(file) ?? "").flatMap((line) => {
    const [, switchId, passes, thread = ""] = /^(\d+) (\d+) (.*)/.exec(line) ?? [];
    return switchId ? { switchId: Number(switchId), passes: Number(passes), thread } : [];
  });
}

export class Switchboard {
  readonly #batch: MutantBatch;
  readonly #folder: string;
  readonly #switches: ReadonlyMap<number, number>;
  /** The most that one thread passed each switch with no mutant on, down to a power of two. */
  readonly #usualPasses = new Map<number, number>();
  #runs = 0;

  /** `switches` has the id of each mutant's switch, by its own. */
  constructor(batch: MutantBatch, folder: string, switches: ReadonlyMap<number, number>) {
    this.#batch = batch;
    this.#folder = folder;
    this.#switches = switches;
  }

  /** The ids of the mutants whose switches were passed. */
  mutantsAt(trail: readonly Pass[]): Set<number> {
    const passed = new Set(trail.map(({ switchId }) => switchId));
    return new Set([...this.#switches].flatMap(([mutant, switchId]) => (passed.has(switchId) ? mutant : [])));
  }

  /** The mutants whose code ran where none can be switched on: in the compiler, or in a process with other variables. */
  strays(): Set<number> {
    return this.mutantsAt(readTrail(strayTrailIn(this.#folder)));
  }

  async observe(launch: Launch, timeoutMs: number): Promise<{ result: RunResult; trail: Pass[] }> {
    const observed = await this.#start(launch, { SWITCH: EVERY_SWITCH }, timeoutMs);
    for (const { switchId, passes } of observed.trail)
      this.#usualPasses.set(switchId, Math.max(this.#usualPasses.get(switchId) ?? 0, passes));
    return observed;
  }

  async try(
    launch: Launch,
    mutant: number,
    timeoutMs: number,
  ): Promise<TrialEnd & Pick<RunResult, "stdout">> {
    const switchId = this.#switches.get(mutant) ?? NO_SWITCH;
    const usual = (this.#usualPasses.get(switchId) ?? 0) + (this.#usualPasses.get(LOOPS) ?? 0);
    const most = MORE_PASSES * usual + SLACK_PASSES;
    const settings = { SWITCH: switchId, MUTANT: mutant, MOST_PASSES: most };
    const { result, trail } = await this.#start(launch, settings, timeoutMs);
    const isEndless = trail.some(({ passes }) => passes > most);
    return {
      end: result.code === 0 ? "passed" : isEndless ? "hang" : (ENDS[result.end] ?? "failure"),
      fired: this.mutantsAt(trail).has(mutant) && !this.strays().has(mutant),
      stdout: result.stdout,
    };
  }

  async #start(
    { program, args, cwd, env }: Launch,
    settings: Record<string, number>,
    timeoutMs: number,
  ): Promise<{ result: RunResult; trail: Pass[] }> {
    const { workspace, suite } = this.#batch;
    const file = path.join(this.#folder, `${++this.#runs}.trail`);
    const ours = Object.entries({ ...settings, TRAIL: file }).map(([name, value]) => [
      `PROOFMARK_${name}`,
      String(value),
    ]);
    // A backtrace takes far longer to print than most tests take to run.
    const variables = { ...env, RUST_BACKTRACE: suite.env.RUST_BACKTRACE, ...Object.fromEntries(ours) };
    const result = await workspace.run([program, ...args], { cwd, env: variables, timeoutMs });
    if (result.end === "not-started") throw new Error(`${program} ${describeEnd(result)}`);
    const trail = readTrail(file);
    fs.rmSync(file, { force: true });
    return { result, trail };
  }
}
