import type { Change, ChangedFile } from "../../core/change.ts";
import { effectsOf } from "../../languages/effects.ts";
import { languageOf } from "../../languages/index.ts";
import { findReaders } from "../../languages/readers.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { isAffectedBy, isSameSuite, type Suite } from "../../testing/suites/suite.ts";

/** One suite as each side of the change defines it. */
export interface SuitePair {
  head?: Suite;
  base?: Suite;
}

const OWN_SETTINGS = [
  /^(proofmark\.yaml|\.mcp\.json|\.(claude|codex|cursor|gemini)\/[^/]+\.(json|toml))$/,
  /^(\.proofmark\/launch\.sh|\.github\/hooks\/proofmark\.json|\.opencode\/plugins\/proofmark\.js)$/,
];

/** What `proofmark init` adds. A review reads it, but it is no reason to run the project's tests. */
function isSetUp({ path, status }: ChangedFile): boolean {
  return status === "added" && OWN_SETTINGS.some((pattern) => pattern.test(path));
}

function roleOfChanged({ path, after, before }: ChangedFile): string {
  return roleOf(path, (after ?? before)?.text);
}

/** Documents and data, which code in any folder may read. Every package has a manifest of the same name. */
export function mayBeRead(file: ChangedFile): boolean {
  const isData = /\.(json|ya?ml)$/.test(file.path) && !/(^|\/)(package|tsconfig|\.)[^/]*$/.test(file.path);
  const role = roleOfChanged(file);
  return !isSetUp(file) && (["docs", "data", "fixture"].includes(role) || (role === "config" && isData));
}

/** The suites to run, outermost first, then those whose command the change took away. */
export async function affectedSuites(
  change: Change,
  atHead: readonly Suite[],
  atBase: readonly Suite[],
  head: Tree,
): Promise<SuitePair[]> {
  const headPaths = await head.paths();
  const readers = await findReaders(change.files.filter(mayBeRead), head);
  const touched = change.files
    .filter((file) => effectsOf(file).includes("code") && !isSetUp(file))
    .flatMap((file) => [file.path, file.before?.path ?? file.path])
    .concat([...readers].flat(2));
  const isAffected = (suite: Suite): boolean => touched.some((path) => isAffectedBy(suite, path));
  const present = atHead.filter(isAffected).map((suite) => ({
    head: suite,
    base: atBase.find((base) => isSameSuite(base, suite)),
  }));
  // A package that was deleted whole takes its tests with it.
  const removed = atBase.filter(
    (base) => headPaths.has(base.definedIn ?? "") && !atHead.some((suite) => isSameSuite(base, suite)),
  );
  return [...present, ...removed.map((base) => ({ base }))];
}

/** Changed code that no suite would test. */
export function uncoveredSources(change: Change, suites: readonly Suite[]): string[] {
  return change.files
    .filter((file) => file.after && languageOf(file.path, file.after.text))
    .filter((file) => ["source", "test"].includes(roleOfChanged(file)))
    .map(({ path }) => path)
    .filter((path) => !suites.some((suite) => suite.tests(path) && isAffectedBy(suite, path)));
}

/** The source files of the change that a suite is there to test. */
export function changedSourcesOf(suite: Suite, { files }: Change): ChangedFile[] {
  return files.filter(
    (file) =>
      file.after &&
      languageOf(file.path, file.after.text) &&
      roleOfChanged(file) === "source" &&
      suite.tests(file.path) &&
      isAffectedBy(suite, file.path),
  );
}

export function hasTestFiles(suite: Suite, paths: ReadonlySet<string>): boolean {
  return [...paths].some((path) => isWithin(suite.dir, path) && suite.tests(path) && roleOf(path) === "test");
}
