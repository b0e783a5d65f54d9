import path from "node:path";
import { quote } from "../../core/shell.ts";
import { linesOf } from "../../core/text.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { DetectedSuite } from "./runner.ts";

const EVERY_PACKAGE = " ./...";
const LISTING = '{{.Dir}}{{"\\t"}}{{.ImportPath}}{{"\\t"}}{{.ForTest}}{{"\\t"}}{{join .Deps " "}}';
/** With these, a test can build, run or read code that it does not import. */
const REACH_FURTHER = ["os/exec", "plugin", "go/parser"];
const TIMEOUT_MS = 60_000;

/** A package, or one as it is compiled with its tests. */
interface GoPackage {
  dir: string;
  importPath: string;
  isTest: boolean;
  /** All that it imports, directly or not. */
  needs: string[];
}

/** A detected Go suite without the packages that an edit of `files` cannot affect. In any doubt it stays whole. */
export async function narrowToAffectedPackages<T extends DetectedSuite & { env: Environment }>(
  files: readonly string[],
  suite: T,
  workspace: Workspace,
): Promise<T> {
  const script = suite.adapt?.(workspace) ?? suite.script;
  const listing = script.replace("go test", () => `go list -e -test -f ${quote(LISTING)}`);
  const result = await workspace.run(listing, { cwd: suite.dir, env: suite.env, timeoutMs: TIMEOUT_MS });
  if (result.code !== 0) return suite;
  const edited = files.map((file) => path.dirname(path.join(workspace.root, file)));
  const dirs = affectedAmong(linesOf(result.stdout).flatMap(readListed), edited);
  if (!dirs) return suite;
  const targets = dirs.map((dir) => quote(`./${path.relative(path.join(workspace.root, suite.dir), dir)}`));
  return { ...suite, adapt: () => script.replace(EVERY_PACKAGE, () => ` ${targets.join(" ")}`) };
}

function readListed(line: string): GoPackage[] {
  const [dir = "", importPath = "", forTest = "", needs = ""] = line.split("\t");
  // The program that Go generates to call the tests imports os/exec itself.
  if (!dir || importPath.endsWith(".test")) return [];
  return [{ dir, importPath, isTest: forTest !== "", needs: needs.split(" ") }];
}

/** The folders to test. Undefined if Go does not list an edited one, or none of them has tests. */
function affectedAmong(packages: readonly GoPackage[], edited: readonly string[]): string[] | undefined {
  const own = packages.filter(({ dir }) => edited.includes(dir));
  if (!edited.every((folder) => own.some(({ dir }) => dir === folder))) return undefined;
  const signs = new Set([...own.map(({ importPath }) => importPath), ...REACH_FURTHER]);
  const affected = [...own, ...packages.filter(({ needs }) => needs.some((need) => signs.has(need)))];
  return affected.some(({ isTest }) => isTest) ? [...new Set(affected.map(({ dir }) => dir))] : undefined;
}
