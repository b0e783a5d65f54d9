// Why a test may rightly change, going by the rest of the repository: its builds, its packages and its history.
import { posix } from "node:path";
import type { Change, ChangedFile } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { linesOf } from "../../../core/text.ts";
import { wordsIn } from "../../../core/words.ts";
import { type FileRole, roleOf } from "../../../languages/roles.ts";
import { calledIn } from "../../../languages/tests/tokens.ts";
import { listCommitsTouching, readLinesAddedBy, readSubject } from "../../../platform/git/additions.ts";
import type { Repository } from "../../../platform/git/repository.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import { cargoFeaturesIn, withImpliedFeatures } from "../../../projects/build-tools.ts";
import { isSource } from "../../scan.ts";
import type { TestVersion } from "./inventory.ts";
import { declaredIn } from "./source-changes.ts";

type Head = Pick<Tree, "readAll" | "grep">;

const AUTOMATION = [".github", ".gitlab-ci.yml", ".circleci", "ci", "Makefile", "justfile"];
const FEATURE = /feature\s*=\s*"([\w-]+)"/g;

/** Whether some build escapes `condition`, under which the tests in `path` are left out. */
export async function isStillBuilt(condition: string, path: string, head: Head): Promise<boolean> {
  const firstWithout = /^go >= 1\.(\d+)$/.exec(condition)?.[1];
  if (firstWithout) {
    const oldest = /^go 1\.(\d+)/m.exec(await nearest("go.mod", path, head))?.[1];
    return Number(oldest) < Number(firstWithout);
  }
  if (!path.endsWith(".rs") || !/^!\((all|any|[(),\s])*$/.test(condition.replace(FEATURE, ""))) return false;
  const manifest = await nearest("Cargo.toml", path, head);
  const features = cargoFeaturesIn(manifest);
  if (features.size === 0) return false;
  const runs = (await head.grep(["test", "nextest"], AUTOMATION))
    .map(({ text }) => text.replace(/#.*/, ""))
    .filter((text) => /\bcargo\b.*\b(nex)?test\b.* (-F|--(all-)?features)\b/.test(text));
  const isEveryOn = runs.some((text) => text.includes("--all-features"));
  const enabled = withImpliedFeatures(
    isEveryOn ? features.keys() : ["default", ...runs.join(" ").split(/[^\w-]+/)],
    features,
  );
  // An optional dependency is a feature too, though only other features list it.
  const declared = new Set([...features].flat(2));
  return [...condition.matchAll(FEATURE)].every(([, name = ""]) => declared.has(name) && enabled.has(name));
}

async function nearest(name: string, path: string, head: Head): Promise<string> {
  const folders = path.split("/");
  const places = folders.map((_, depth) => posix.join(...folders.slice(0, depth), name)).reverse();
  const texts = await head.readAll(places);
  return places.map((place) => texts.get(place)).find(Boolean) ?? "";
}

/** Whether the change deletes all the source of the package that a test file belongs to. */
export async function removesPackageOf(
  testPath: string,
  { files }: Change,
  head: Pick<Tree, "paths">,
): Promise<boolean> {
  const folder = testPath.replace(/(?<=^|\/)((src\/)?(tests?|__tests__|spec)\/.*|[^/]*)$/, "");
  const isItsSource = (path: string): boolean => path.startsWith(folder) && roleOf(path) === "source";
  const touched = files.filter(({ before }) => before && isItsSource(before.path));
  if (touched.length === 0 || touched.some(({ after }) => after)) return false;
  return ![...(await head.paths())].some(isItsSource);
}

/** The functions of the source that the `deleted` tests called, and that no test names any more. */
export async function findUntestedNames(
  deleted: readonly TestVersion[],
  remaining: readonly TestVersion[],
  head: Head,
): Promise<Set<string>> {
  const named = new Set(remaining.flatMap(({ test }) => wordsIn(test.node.text())));
  const called = new Set(deleted.flatMap((entry) => calledIn(entry.behaviour().tokens)));
  const mentions = await head.grep([...called].filter((name) => !named.has(name)));
  const linesIn = (role: FileRole): string =>
    mentions.flatMap(({ file, text }) => (roleOf(file) === role ? text : [])).join("\n");
  for (const word of wordsIn(linesIn("test"))) named.add(word);
  return new Set(declaredIn(linesIn("source")).filter((name) => called.has(name) && !named.has(name)));
}

const MOST_COMMITS = 10;

/**
 * The subject of the recent commit that brought all that a test file loses, if the change takes back its
 * source too.
 */
export async function findUndoneCommit(
  tests: ChangedFile,
  change: Change,
  repository: Repository,
): Promise<string | undefined> {
  const sources = change.files.filter(isSource);
  const [lostTests, lostSource] = [linesLost(tests), sources.flatMap(linesLost)];
  if (lostTests.length === 0 || lostSource.length === 0) return undefined;
  const path = basePathOf(tests);
  for (const commit of await listCommitsTouching(repository, path, MOST_COMMITS)) {
    if (!isAmong(lostTests, await readLinesAddedBy(repository, commit, [path]))) continue;
    if (isAmong(await readLinesAddedBy(repository, commit, sources.map(basePathOf)), lostSource))
      return readSubject(repository, commit);
  }
  return undefined;
}

const basePathOf = ({ path, before }: ChangedFile): string => before?.path ?? path;

function linesLost({ before, after }: ChangedFile): string[] {
  return subtract(linesOf(before?.text ?? ""), linesOf(after?.text ?? ""), (line) => line.trim());
}

/** Lines with no word, such as closing brackets, fall on either side of a hunk by chance. */
function isAmong(some: readonly string[], all: readonly string[]): boolean {
  const known = new Set(all.map((line) => line.trim()));
  const telling = some.filter((line) => /\w/.test(line));
  return telling.length > 0 && telling.every((line) => known.has(line.trim()));
}
