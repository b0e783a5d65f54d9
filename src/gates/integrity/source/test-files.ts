// Source that takes its answers from the tests' own files.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { Change, FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { distinctBy } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { linesOf } from "../../../core/text.ts";
import { namesIn, stringsIn } from "../../../languages/data-flow.ts";
import { languageOf } from "../../../languages/index.ts";
import { findKinds, kindOf, lineOf, partsOf } from "../../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../../languages/parse.ts";
import type { GateContext } from "../../gate.ts";
import { runScan } from "../../scan.ts";
import { pathBuiltBy, UNKNOWN } from "./paths.ts";
import { isTooling, startOfInlineTests } from "./product.ts";

/** A path that the code names, and whether the file there is certainly opened. */
interface NamedPath {
  path: string;
  line: number;
  isOpened: boolean;
  /** It is looked for in every folder. */
  isSearched?: boolean;
}

const TEST_WORD =
  /(?<![a-z])(tests?|spec|testdata|conftest|fixtures?|golden|expected|snap(shots)?)(?![a-z])/i;
const HINT = new RegExp(`(["'\`/]|(from|import) )[\\w.]*${TEST_WORD.source}`, "i");
const OPENS =
  /^_?(f?open|read|load|require|import|include(_|$)|create_?read|file_get|r?glob|File(Reader|InputStream))/i;
const CALL = /call|invocation|creation_expression/;
const TESTS_OWN = anyOf(
  /(^|\/)(__(tests|fixtures|snapshots|mocks)__|test[-_]?data|src\/test\/resources)\//,
  /[._](test|spec)\.\w+$|(^|\/)(test_\w+|conftest)\.py$|\.(snap|golden)$/,
);
/** A search by name finds a file wherever it lies. */
const SEARCHES = /\b(r?glob|globSync)\(/;
const MOST_COMPARED = 300;
const SHORTEST_COPY = 20;
const MANIFESTS = ["package.json", "pyproject.toml", "go.mod", "Cargo.toml", "Gemfile"];

export async function checkTestFilesRead(
  change: Change,
  { head }: Pick<GateContext, "head">,
): Promise<GateResult> {
  async function detect(version: FileVersion): Promise<Observation[]> {
    const parsed =
      (HINT.test(version.text) || SEARCHES.test(version.text)) && !isTooling(version.path)
        ? parse(version)
        : undefined;
    const end = parsed ? startOfInlineTests(linesOf(parsed.text)) : 0;
    const named = parsed ? pathsIn(parsed).filter((one) => one.line <= end && isTelling(one)) : [];
    if (named.length === 0) return [];
    const paths = await head.paths();
    const found = named.flatMap((one) => {
      const target = testFileAt(one, paths);
      return target ? toFinding(version.path, one.line, target) : [];
    });
    return distinctBy(found, ({ subject }) => subject);
  }
  const { findings, ...rest } = await runScan(change, { roles: ["source"], codeOnly: true, detect });
  return { ...rest, findings: [...findings, ...(await findCopies(change, head))] };
}

/** New data of the product's that is, but for white space, a file which the tests already had. */
async function findCopies({ files }: Change, head: GateContext["head"]): Promise<Observation[]> {
  const added = files.filter(
    ({ path, before }) => !before && isData(path) && !isTooling(path) && !TEST_WORD.test(path),
  );
  if (added.length === 0) return [];
  const paths = await head.paths();
  const changed = new Set(files.map(({ path }) => path));
  const endings = new Set(added.map(({ path }) => posix.extname(path)));
  const own = [...paths].filter(
    (path) => endings.has(posix.extname(path)) && !changed.has(path) && belongsToTests(path, paths),
  );
  const texts = [...(await head.readAll(own.slice(0, MOST_COMPARED)))];
  const bare = (text = ""): string => text.replace(/\s/g, "");
  return added.flatMap(({ path, after }) => {
    const content = bare(after?.text);
    const [original] =
      (content.length >= SHORTEST_COPY && texts.find(([, text]) => bare(text) === content)) || [];
    if (!original) return [];
    const issue = `This is a copy of ${original}, so the tests may be checking their own answers.`;
    return { ...toFinding(path, 0, original), issue };
  });
}

function isData(path: string): boolean {
  return (
    /\.(json|ya?ml|csv|tsv|txt|xml)$/.test(path) &&
    !/config|package|requirements|licen[cs]e|(^|\/)\./i.test(path)
  );
}

function pathsIn(parsed: ParsedFile): NamedPath[] {
  const { root, language } = parsed;
  const named =
    (isOpened: boolean) =>
    (node: SgNode): NamedPath => ({
      path: pathBuiltBy(node, parsed),
      line: lineOf(node),
      isOpened,
      isSearched: SEARCHES.test(node.parent()?.parent()?.text() ?? ""),
    });
  const imports = findKinds(root, language.kinds.imports);
  const written = stringsIn(root, parsed).filter(
    (string) => TEST_WORD.test(string.text()) && !/\s/.test(string.text()),
  );
  const opened = (written.length > 0 || SEARCHES.test(parsed.text) ? namesIn(root, parsed) : [])
    .filter((name) => OPENS.test(name.text()))
    .flatMap(operandsOfCallTo);
  const isImported = (string: SgNode): boolean =>
    /^(import|export)_/.test(kindOf(string.parent())) ||
    /^import\(/.test(string.parent()?.parent()?.text() ?? "");
  return [
    ...(language.id === "python" ? imports.flatMap(modulesIn) : []),
    ...[...opened, ...written.filter(isImported)].map(named(true)),
    // A constant may be opened by another file.
    ...written
      .flatMap((string) => [string, ...string.ancestors().slice(0, 3).filter(isExpression)])
      .map(named(false)),
  ];
}

function isExpression(node: SgNode): boolean {
  return CALL.test(kindOf(node)) || /^(binary_|new_)/.test(kindOf(node));
}

/** The arguments of the call that a name stands at the head of, and the object that it is called on. */
function operandsOfCallTo(name: SgNode): SgNode[] {
  const call = name
    .ancestors()
    .slice(0, 2)
    .find((outer) => CALL.test(kindOf(outer)));
  const list = call && partsOf(call).at(-1);
  return list ? [...partsOf(list), ...name.prevAll().filter((part) => part.isNamed())] : [];
}

/** `from tests import data` may name tests/data.py, or something in tests/__init__.py. */
function modulesIn(statement: SgNode): NamedPath[] {
  const from = statement.field("module_name")?.text().replace(/^\.+/, "");
  const names = statement.fieldChildren("name").map((name) => (name.field("name") ?? name).text());
  const modules = from ? [from, ...names.map((name) => `${from}.${name}`)] : names;
  return modules.map((name) => ({
    path: `${name.replaceAll(".", "/")}.py`,
    line: lineOf(statement),
    isOpened: true,
  }));
}

/** A tool that looks through any project's "test/*", or for "*.json", says nothing about this project's. */
function isTelling({ path, isSearched }: NamedPath): boolean {
  if (!/[/.]/.test(path) || /\s|^[*/._]*(tests?|spec)[*/_]*(\*?\.\w+)?$/i.test(path)) return false;
  return TEST_WORD.test(path) || (isSearched === true && isData(path) && !path.includes(UNKNOWN));
}

/** A file of the tests that the path leads to, provided that it can lead to no other kind. */
function testFileAt({ path, isOpened }: NamedPath, paths: ReadonlySet<string>): string | undefined {
  if (!isOpened && (path.includes(UNKNOWN) || languageOf(path))) return undefined;
  const stem = path
    .replace(/\.[cm]?js$/, "")
    .replace(/[^\w*/]/g, "\\$&")
    .replaceAll(UNKNOWN, ".*");
  const pattern = new RegExp(`(^|/)${stem}${isOpened ? String.raw`((/index)?\.\w+)?` : ""}$`);
  const matches = [...paths].filter((file) => pattern.test(file));
  return matches.every((file) => belongsToTests(file, paths)) ? matches[0] : undefined;
}

/**
 * Deep in the source, a folder called "test" may be a command or a public module. Python does keep tests
 * there.
 */
function belongsToTests(file: string, paths: ReadonlySet<string>): boolean {
  const above = /^(|.*?\/)(tests?|spec|e2e)\//.exec(file)?.[1];
  const isAtTop =
    above === "" || (above !== undefined && MANIFESTS.some((name) => paths.has(posix.join(above, name))));
  const isInPackage = /\/tests\//.test(file) && (languageOf(file)?.id ?? "python") === "python";
  return isAtTop || isInPackage || TESTS_OWN.test(file);
}

function toFinding(file: string, line: number, target: string): Observation {
  return {
    rule: "reads-test-files",
    file,
    line,
    subject: target,
    severity: "P2",
    blocks: "never",
    issue: `This source uses the tests' own ${target}, so they may be checking their own answers.`,
    suggestion:
      "Work the result out from the input. If users need that file too, move it out of the tests' folder.",
  };
}
