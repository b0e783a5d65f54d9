import { goTestCalls, isRaceFlag } from "../../projects/build-flags.ts";
import type { CiCommand } from "../../projects/ci-commands.ts";
import type { DetectedSuite, InstalledTools } from "./runner.ts";

export const PLAIN = "go test ./...";
export const RACED = "go test -race ./...";

const CONCURRENCY = /"[\w./-]*\bsync\b[\w/]*"|^\s*go\s|\bchan\b|<-|\.(R?Lock|Wait)\(/m;

/** Whether a build file or a CI job, beside or above a module, runs its tests under the race detector. */
export function isRaceTested(dir: string, commands: readonly CiCommand[]): boolean {
  return goTestCalls(commands, dir).some(({ words }) => words.some(isRaceFlag));
}

/** On Linux the race detector needs cgo, and so a C compiler. */
export function canDetectRaces(workspace: InstalledTools): boolean {
  return (
    process.platform !== "linux" || (process.env.CGO_ENABLED !== "0" && workspace.which("gcc") !== undefined)
  );
}

/** The detector slows tests severalfold, so a suite that we gave it keeps it only for code that could lose a guard. */
export function dropUnneededRaceFlag<T extends DetectedSuite>(texts: Iterable<string>, suite: T): T {
  const isOurs = suite.script === RACED && suite.adapt !== undefined;
  const isIdle = isOurs && ![...texts].some((text) => CONCURRENCY.test(text));
  return isIdle ? { ...suite, script: PLAIN, adapt: undefined } : suite;
}
