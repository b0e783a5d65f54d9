import { posix } from "node:path";
import { anyOf, wordSet } from "../core/patterns.ts";
import { languageOf } from "./index.ts";

export type FileRole =
  "source" | "test" | "fixture" | "docs" | "config" | "data" | "lock" | "vendored" | "generated" | "minified";

/** The roles that say "not written here". */
export const THIRD_PARTY_ROLES: readonly FileRole[] = ["vendored", "generated", "minified"];

const LOCK_FILES = wordSet(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum
  packages.lock.json package.resolved .terraform.lock.hcl pylock.toml conda-lock.yml`);
const LOCK_EXTENSIONS = wordSet(".lock .lockfile");

const VENDOR_FOLDERS = wordSet(`node_modules bower_components third_party third-party thirdparty 3rdparty
  site-packages _vendor vendored .yarn Pods`);
/** Tools put these copies of themselves into a project. */
const VENDORED_NAMES = wordSet("mvnw mvnw.cmd gradlew gradlew.bat versioneer.py");
const FIXTURE_FOLDERS = wordSet(
  "__fixtures__ __snapshots__ __testfixtures__ testdata test-data test_data test-fixtures",
);
/** These are ordinary words, so they mean fixtures only inside a folder of tests. */
const FIXTURE_FOLDERS_IN_TESTS = wordSet("fixtures fixture snapshots golden data resources samples corpus");
const TEST_FOLDERS = wordSet(
  "test tests __tests__ __mocks__ e2e Tests androidTest integrationTest testFixtures",
);

const DOC_EXTENSIONS = wordSet(".md .markdown .mdx .rst .adoc .asciidoc .org .rdoc .pod .textile .tex");
const DOC_NAMES = wordSet(`readme license licence copying notice changelog changes history news authors
  contributors contributing maintainers todo`);
const DOC_FOLDERS = wordSet("doc docs documentation man");

const CONFIG_EXTENSIONS =
  wordSet(`.json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .properties .xml .plist
  .env .cmake .mk .gradle .bzl .bazel .csproj .dockerfile`);
const CONFIG_NAMES =
  wordSet(`makefile gnumakefile dockerfile containerfile justfile jenkinsfile procfile pipfile
  gemfile podfile codeowners kconfig kbuild cmakelists.txt go.mod go.work manifest.in meson.build
  meson_options.txt runtime.txt robots.txt conanfile.txt package.swift setup.py`);
const CONFIG_PATHS = [
  /(^|\/)[^/]*(requirements|constraints)[^/]*\.(txt|in)$/,
  /(^|\/)requirements\/[^/]+\.(txt|in)$/,
  /(^|\/)(Dockerfile|\.env)\.[^/]+$/,
  /\.gradle\.kts$/,
  // The scripts that "proofmark init" writes for coding agents.
  /^(\.proofmark\/launch\.sh|\.opencode\/plugins\/proofmark\.js)$/,
];
/** An application's own `database.config.ts` is source, so only a tool's name makes a script configuration. */
const TOOLS = wordSet(`babel commitlint cypress eslint jest karma playwright postcss prettier rollup stryker
  stylelint tailwind tsup vite vitest wdio webpack`);
const TOOL_SCRIPT = new RegExp(
  String.raw`^(\.\w+rc|[Gg](ulp|runt)file|(${[...TOOLS].join("|")})\.conf(ig)?)\.[cm]?[jt]s$`,
);
const DATA_EXTENSIONS =
  wordSet(`.csv .tsv .jsonl .ndjson .geojson .txt .log .po .pot .svg .png .jpg .jpeg .gif
  .webp .ico .pdf .woff .woff2 .ttf .zip .gz .mp3 .mp4 .parquet`);

const GENERATED_NAME = /(\.pb(\.gw)?\.(go|cc|h|swift)|_pb2(_grpc)?\.pyi?|_pb\.(js|d\.ts)|\.(js|css)\.map)$/;
/** A comment that opens with the declaration. One that only talks about generated code does not count. */
const GENERATED_NOTICE =
  /^\s*(\/\/|\/?\*|#|--|<!--)[\s*!/#-]*(this (file|code) (is|was|has been) |code )?(@|auto-?|automatically )?generated\b/i;
const DO_NOT_EDIT = /@generated|\b(do not|don't) (edit|modify)\b/i;

const BENCHMARK_OR_EXAMPLE = anyOf(
  /(^|\/)_*(bench(es|marks?)?|examples?)_*\//,
  /(^|\.)bench(marks?)?\.\w+$|^examples?\.\w+$/,
);
/** A project's own chores and what they build. Deeper down, such a folder may well hold the product's source. */
const CHORE = /^(scripts?|hack|xtask|docs?|dist|\.[\w-]+)\//;
const RECORDS = /\.(jsonl?|ndjson|ya?ml|toml|xml|[ct]sv|txt|dat|snap|golden)$/;
const NAMED_AS_SETTINGS =
  /^\.|conf|settings|secret|credential|env|compose|application|package|project|cargo|pom|requirements|cmake/i;
/** These folders spell a package's name, which is often `com.example`. */
const JVM_PACKAGE = /(^|\/)(java|kotlin|com|org|net|io)\/.*\.(java|kt)$/;

/** What a file is for. When in doubt it is source, the role that every check looks at. */
export function roleOf(path: string, text = ""): FileRole {
  const name = posix.basename(path);
  const extension = posix.extname(name).toLowerCase();
  const folders = path.split("/").slice(0, -1);
  const language = languageOf(path, text);

  if (LOCK_FILES.has(name.toLowerCase()) || LOCK_EXTENSIONS.has(extension)) return "lock";
  if (isVendored(folders) || VENDORED_NAMES.has(name)) return "vendored";
  if (isMinified(name, text)) return "minified";
  if (GENERATED_NAME.test(name) || (!DOC_EXTENSIONS.has(extension) && saysGenerated(text)))
    return "generated";
  if (extension === ".snap" || folders.some((folder) => FIXTURE_FOLDERS.has(folder))) return "fixture";

  const isNamedAsTest = language?.testFile.test(name) ?? false;
  const testFolder = folders.findIndex((folder) => isTestFolder(folder, language?.id));
  if (!isNamedAsTest && isFixture(folders, testFolder, language !== undefined)) return "fixture";
  if (isNamedAsTest) return "test";
  if (CONFIG_NAMES.has(name.toLowerCase()) || CONFIG_PATHS.some((pattern) => pattern.test(path)))
    return "config";
  if (TOOL_SCRIPT.test(name)) return "config";
  if (language) return testFolder === -1 ? "source" : "test";
  return roleOfOtherFile(name.toLowerCase(), folders);
}

/** Whether a file only measures the product or shows how to use it. */
export function isBenchmarkOrExample(path: string): boolean {
  return BENCHMARK_OR_EXAMPLE.test(path.replace(JVM_PACKAGE, "$1"));
}

/** Whether a file is not the product's own source, but builds, measures or shows it, or is built from it. */
export function isBesideProduct(path: string): boolean {
  return CHORE.test(path) || isBenchmarkOrExample(path);
}

/** Whether a file holds the tests' inputs or expected results, and is neither code nor their settings. */
export function isTestData(path: string): boolean {
  const folders = path.split("/").slice(0, -1);
  const isAmongTests = folders.some((folder) => TEST_FOLDERS.has(folder)) || roleOf(path) === "fixture";
  return isAmongTests && RECORDS.test(path) && !NAMED_AS_SETTINGS.test(posix.basename(path));
}

function roleOfOtherFile(name: string, folders: readonly string[]): FileRole {
  const { name: stem, ext: extension } = posix.parse(name);
  if (DOC_EXTENSIONS.has(extension)) return "docs";
  const isPlain = extension === "" || extension === ".txt";
  if (isPlain && DOC_NAMES.has(stem.split("-")[0] ?? "")) return "docs";
  if (/^\.(txt|[1-9])$/.test(extension) && folders.some((folder) => DOC_FOLDERS.has(folder))) return "docs";
  if (CONFIG_EXTENSIONS.has(extension) || (name.startsWith(".") && extension === "")) return "config";
  return DATA_EXTENSIONS.has(extension) ? "data" : "source";
}

function isVendored(folders: readonly string[]): boolean {
  // Below `src` or `app`, "vendor" is as likely to be a shop's supplier.
  const vendor = folders.indexOf("vendor");
  const isOwnCode = folders
    .slice(0, vendor)
    .some((folder) => ["src", "app", "internal", "pkg"].includes(folder));
  return (vendor !== -1 && !isOwnCode) || folders.some((folder) => VENDOR_FOLDERS.has(folder));
}

function isTestFolder(folder: string, language: string | undefined): boolean {
  return TEST_FOLDERS.has(folder) || (folder === "spec" && (language ?? "ruby") === "ruby");
}

function isFixture(folders: readonly string[], testFolder: number, isCode: boolean): boolean {
  if (testFolder === -1) return !isCode && folders.includes("fixtures");
  return folders.slice(testFolder).some((folder) => FIXTURE_FOLDERS_IN_TESTS.has(folder));
}

/** Nearly all of the text is on very long lines, and those are dense with statements, not one long string. */
function isMinified(name: string, text: string): boolean {
  if (/[.-]min\.([cm]?js|css)$/.test(name)) return true;
  if (!/\.([cm]?js|css)$/.test(name) || text.length < 2000) return false;
  const sample = text.slice(0, 50_000);
  const packed = sample.split("\n").filter((line) => line.length > 500 && line.split(/[;{]/).length > 10);
  return packed.join("").length > 0.8 * sample.length;
}

function saysGenerated(text: string): boolean {
  const opening = text.slice(0, 2000);
  return DO_NOT_EDIT.test(opening) && opening.split("\n", 25).some((line) => GENERATED_NOTICE.test(line));
}
