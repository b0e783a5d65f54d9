import { posix as path } from "node:path";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { DetectedSuite, InstalledTools } from "./runner.ts";

export const PLAIN = "go test ./...";
export const RACED = "go test -race ./...";

const CONCURRENCY = /"[\w./-]*\bsync\b[\w/]*"|^\s*go\s|\bchan\b|<-|\.(R?Lock|Wait)\(/m;
const BUILD_FILE = /(^|\/)((GNU)?makefile|justfile|Taskfile\.ya?ml)$/i;
const CI_FILE = /^(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config)\.ya?ml$/;
const RACED_CALL =
  /(\bgo|\$[({]GO\w*[)}]) +test\b[^\n;&|]* --?race(?![\w=-])|\bgotestsum\b[^\n;&|]* -race(?![\w=-])/;

/** Those of the modules whose tests a build file or a CI job, beside or above them, runs under the race detector. */
export async function findRaceTestedModules(dirs: readonly string[], tree: Tree): Promise<string[]> {
  if (dirs.length === 0) return [];
  const scripts = [...(await tree.paths())].filter((file) => BUILD_FILE.test(file) || CI_FILE.test(file));
  const folders = [...(await tree.readAll(scripts))]
    .filter(([, text]) => RACED_CALL.test(text.replace(/(^|[ \t])#.*/gm, "").replace(/\\\r?\n\s*/g, " ")))
    .map(([file]) => (CI_FILE.test(file) ? "." : path.dirname(file)));
  return dirs.filter((dir) => folders.some((folder) => isWithin(folder, dir)));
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
