// Which of the project's files a pattern reaches. Leaving out `dist`, or tests that do not exist, loosens nothing.
import { posix } from "node:path";
import { matcher } from "../../../core/globs.ts";
import { languageOf } from "../../../languages/index.ts";
import { roleOf } from "../../../languages/roles.ts";
import { type KnownSetting, toolOf } from "./known-settings.ts";
import type { InFile } from "./model.ts";

const EXTENSIONS: readonly [tools: RegExp, files: RegExp][] = [
  [/^(vitest|jest|mocha|node|playwright|nyc|eslint|biome|tsc)$/, /\.[cm]?[jt]sx?$/],
  [/^(pytest|ruff|flake8|pylint|mypy|pyright)$/, /\.py$/],
  [/^(go|golangci)$/, /\.go$/],
  [/^(maven|gradle)$/, /\.(java|kt)$/],
];

/** Code that projects leave out of coverage and lint as a matter of course. */
const PERIPHERAL =
  /(^|\/)(\.[^/]+|docs?|examples?|bench\w*|scripts|build|dist|migrations|generated)\/|\.d\.ts$|\.config\./;

/** Files that lie among the tests, and hold none. */
const TEST_SUPPORT = /\/_?(helpers?|support|setup|common)(\/|\.\w+$)/;

/** The files that a fact's tool would check if nothing were left out. */
export function filesInScope(fact: InFile<KnownSetting>, paths: readonly string[]): string[] {
  const extensions = EXTENSIONS.find(([tools]) => tools.test(toolOf(fact)))?.[1];
  const folder = folderOf(fact);
  return paths.filter((path) => {
    if (!path.startsWith(folder) || extensions?.test(path) === false) return false;
    const language = languageOf(path);
    if (!language) return false;
    if (fact.area !== "tests")
      return roleOf(path) === "source" && !PERIPHERAL.test(path.slice(folder.length));
    // A test of types is compiled, and no runner of tests would have run it.
    if (/[.-]d\.[cm]?ts$/.test(path)) return false;
    const isNamedAsTest = language.testFile.test(posix.basename(path));
    const runsAnyName = /^(mocha|node)$/.test(toolOf(fact));
    return roleOf(path) === "test" && (isNamedAsTest || (runsAnyName && !TEST_SUPPORT.test(path)));
  });
}

/** Tools write paths as globs, regular expressions, packages or classes, so each reading is tried. */
export function reaches(fact: InFile<KnownSetting>): (path: string) => boolean {
  const folder = folderOf(fact);
  const pattern = fact.value.replace(/^<rootDir>|^\.\/|\/?\.\.\.$|::.*|\.class$/g, "");
  if (/^[./]*$|\$[\w(]|`/.test(pattern)) return () => true;
  const asGlob = matcher([pattern, `${pattern}.*`]);
  const alternatives = /[{]|[?@+*]\(/.test(pattern) ? [] : pattern.split("|").map(fragmentsOf);
  const isRegex = /Regex|Patterns?$|mypy|golangci|maven|gradle|omit|arguments/.test(fact.key);
  return (path) =>
    asGlob(path.slice(folder.length)) ||
    (isRegex && alternatives.some((fragments) => holdsInOrder(`/${path}`, fragments)));
}

function folderOf({ file }: InFile<KnownSetting>): string {
  return file.slice(0, file.lastIndexOf("/") + 1).replace(/(^|\/)(\.[^/]+|scripts?|ci)\/.*/, "$1");
}

/** The literal parts of a pattern. It is never run as a regular expression, which could take for ever. */
function fragmentsOf(pattern: string): string[] {
  return pattern
    .split(/\.[*+]|\*+\/?|\[[^\]]*\]|\w?\?|[()^$+]/)
    .map((fragment) => fragment.replaceAll("\\", ""))
    .filter(Boolean);
}

function holdsInOrder(path: string, fragments: readonly string[]): boolean {
  let from = 0;
  return fragments.every((fragment) => {
    const at = path.indexOf(fragment, from);
    from = at + fragment.length;
    return at !== -1;
  });
}
