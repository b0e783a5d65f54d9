// The test programs that Cargo would have started, run without it.
import { quote } from "../../../../../core/shell.ts";
import { NAME_SEPARATOR } from "../../../../../projects/shell-words.ts";
import type { CargoLaunch } from "../../../../../testing/harness/cargo-runner.ts";
import { hasFailed, hasRun, type ReportedTest, type Runner } from "../../../../../testing/runners/runner.ts";
import type { TestProgram } from "../toolchain.ts";
import { type Launch, readTrail, type Switchboard } from "./switchboard.ts";

/** A target with a harness of its own prints no such line, and its tests cannot be chosen. */
const LIBTEST_ENDED = /^test result: /m;
const TAKES_VALUE = /^(--(test-threads|shuffle-seed|logfile)|-Z)$/;

/** One target's tests. `file` is the root of its crate, from the repository's root. */
export function testTarget(launch: Launch, file: string, board: Switchboard, runner: Runner): TestProgram {
  let isLibtest = false;
  const resultsIn = async (stdout: string): Promise<ReportedTest[]> =>
    (await runner.read(stdout, stdout)).tests;
  return {
    name: `the test program of ${file}`,

    async observe(timeoutMs) {
      const { result, trail } = await board.observe(launch, timeoutMs);
      isLibtest = LIBTEST_ENDED.test(result.stdout);
      const results = isLibtest ? await resultsIn(result.stdout) : [];
      const names = new Set(results.filter(hasRun).map(pathOf));
      const tests = [...names].map((name) => ({
        name,
        file,
        reached: board.mutantsAt(trail.filter(({ thread }) => thread === name)),
      }));
      const elsewhere = board.mutantsAt(trail.filter(({ thread }) => !names.has(thread)));
      const shared = new Set([...elsewhere, ...board.strays()]);
      const skipped = results.filter((test) => !hasRun(test)).map(({ name }) => name);
      return { hasPassed: result.code === 0, tests, shared, skipped: isLibtest ? skipped : undefined };
    },

    async run({ mutant, tests }, timeoutMs) {
      const args = tests?.length ? [...withoutFilters(launch.args), "--exact", ...tests] : launch.args;
      const { end, fired, stdout } = await board.try({ ...launch, args }, mutant, timeoutMs);
      const hasLeftEarly = end === "passed" && isLibtest && !LIBTEST_ENDED.test(stdout);
      const [failed] = end === "failure" ? (await resultsIn(stdout)).filter(hasFailed).map(pathOf) : [];
      return { end: hasLeftEarly ? "failure" : end, fired, failed };
    },
  };
}

function pathOf({ name }: ReportedTest): string {
  return name.replaceAll(NAME_SEPARATOR, "::");
}

function withoutFilters(args: readonly string[]): string[] {
  return args.filter((arg, at) =>
    arg.startsWith("-") ? !/^--(skip|exact)\b/.test(arg) : TAKES_VALUE.test(args[at - 1] ?? ""),
  );
}

/** One package's doctests, as rustdoc compiled them. They share no process, so only those that reach a mutant run. */
export function doctests(launches: readonly CargoLaunch[], board: Switchboard): TestProgram {
  const all = launches.map(({ program, args, doctest }) => ({
    command: `${doctest?.succeeds ? "" : "! "}RUSTDOC_DOCTEST_BIN_PATH=${[program, program, ...args].map(quote).join(" ")}`,
    reached: board.mutantsAt(readTrail(doctest?.trail ?? "")),
  }));
  const [{ cwd, env }] = launches as [CargoLaunch];
  const launchOf = (mutant: number): Launch => {
    const chosen = all.filter(({ reached }) => mutant === 0 || reached.has(mutant));
    const lines = chosen.map(({ command }) => `${command} || exit\n`);
    return { program: "/bin/sh", args: ["-c", 'eval "$*"', "sh", ...lines], cwd, env };
  };
  return {
    name: `a doctest of ${env.CARGO_PKG_NAME}`,
    async observe(timeoutMs) {
      const { result, trail } = await board.observe(launchOf(0), timeoutMs);
      return { hasPassed: result.code === 0, tests: [], shared: board.mutantsAt(trail), skipped: [] };
    },
    run: ({ mutant }, timeoutMs) => board.try(launchOf(mutant), mutant, timeoutMs),
  };
}
