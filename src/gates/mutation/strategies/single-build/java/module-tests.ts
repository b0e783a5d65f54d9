import fs from "node:fs";
import path from "node:path";
import { anyOf, sequence } from "../../../../../core/patterns.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { Coverage, SwitchedTrial, TestProgram, TrialEnd } from "../toolchain.ts";
import { type IdleJvms, Jvm } from "./jvm.ts";
import type { TestedModule } from "./maven-build.ts";

/** These stay loaded. Any other library may hold state that a mutant leaves behind, or fails to set. */
const TEST_LIBRARY = sequence(
  /\//,
  anyOf(
    /junit\/junit|org\/(junit|opentest4j|apiguardian|hamcrest)/,
    /org\/assertj\/assertj-core/,
    /org\/(objenesis|mockito\/mockito-(core|junit-jupiter))|net\/bytebuddy/,
  ),
  /\/.*\.jar$/,
);

/** A mutant hangs if its switch is passed this much more often than all switches are with none on. */
const STEP_FACTOR = 100;
const SPARE_STEPS = 1_000_000;

export interface ModuleSetup extends TestedModule {
  /** The folder of the harness's classes. */
  harness: string;
  /** The classes of each mutant that has no switch, by its id. */
  overlays: ReadonlyMap<number, readonly string[]>;
  idle: IdleJvms;
}

interface Outcome extends TrialEnd {
  steps: number;
  /** By the name of each test that ran to its end. What was reached outside tests has the empty name. */
  reached: Map<string, Set<number>>;
}

/** The tests of one Maven module, run in JVMs that stay warm. */
export class ModuleTests implements TestProgram {
  readonly name: string;
  readonly #batch: MutantBatch;
  readonly #setup: ModuleSetup;
  /** This comes to exist if a switch is passed where the worker cannot set it. */
  readonly #ranElsewhere: string;
  #steps: number | undefined;

  constructor(batch: MutantBatch, setup: ModuleSetup) {
    const { root, scratch } = batch.workspace;
    this.name = `the warm JVM for ${path.relative(root, path.join(setup.fork.dir, "pom.xml"))}`;
    this.#batch = batch;
    this.#setup = setup;
    this.#ranElsewhere = path.join(scratch, "ran-elsewhere");
  }

  async observe(timeoutMs: number): Promise<Coverage> {
    const { tests, overlays, skipped } = this.#setup;
    const { end, steps, reached } = await this.#try({ mutant: 0 }, timeoutMs);
    this.#steps = steps;
    return {
      hasPassed:
        end === "passed" &&
        tests.every(({ name }) => reached.has(name)) &&
        !fs.existsSync(this.#ranElsewhere),
      tests: tests.map((test) => ({ ...test, reached: reached.get(test.name) ?? new Set() })),
      shared: new Set([...(reached.get("") ?? []), ...overlays.keys()]),
      skipped,
    };
  }

  async run(trial: SwitchedTrial, timeoutMs: number): Promise<TrialEnd> {
    const { end, failed, fired } = await this.#try(trial, timeoutMs);
    return { end, failed, fired: fired || this.#setup.overlays.has(trial.mutant) };
  }

  async #try({ mutant, tests }: SwitchedTrial, timeoutMs: number): Promise<Outcome> {
    const { fork, overlays, idle } = this.#setup;
    const fresh = [
      ...(overlays.get(mutant) ?? []),
      ...fork.classPath.filter((entry) => !TEST_LIBRARY.test(entry)),
    ];
    const jvm = idle.take(fork) ?? this.#start();
    const reply = await jvm.ask([
      Math.ceil(timeoutMs),
      mutant,
      STEP_FACTOR * (this.#steps ?? 0) + SPARE_STEPS,
      fresh.join(path.delimiter),
      ...(tests ?? this.#setup.tests.map(({ name }) => name)),
    ]);
    if (!reply) {
      // The code called System.exit, or crashed the JVM. Surefire takes either for a failure.
      const end = jvm.result?.end === "out-of-memory" ? "memory" : "failure";
      return { end, fired: true, steps: 0, reached: new Map() };
    }
    const [[end, failed, fired, steps, isSpent] = [], ...rows] = reply.map((line) => line.split("\t"));
    if (isSpent === "true" || end === "memory") await jvm[Symbol.asyncDispose]();
    else await idle.keep(fork, jvm);
    return {
      end: end as TrialEnd["end"],
      failed: failed || undefined,
      fired: fired === "true",
      steps: Number(steps),
      reached: new Map(rows.map(([name = "", ...ids]) => [name, new Set(ids.map(Number))])),
    };
  }

  #start(): Jvm {
    const { fork, harness } = this.#setup;
    const lastId = Math.max(...this.#batch.lines.flat().map(({ id }) => id));
    return new Jvm(this.#batch, {
      ...fork,
      classPath: [...fork.classPath, harness],
      main: ["Worker", fork.framework, String(lastId), String(fork.isolatesClasses), fork.properties],
      env: { ...fork.env, PROOFMARK_RAN_ELSEWHERE: this.#ranElsewhere },
    });
  }
}
