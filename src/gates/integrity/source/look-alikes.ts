// A home-made stand-in that takes the name of a package which the source imports.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type Change, type ChangedFile } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { distinctBy } from "../../../core/lists.ts";
import { anyOf, sequence } from "../../../core/patterns.ts";
import { linesOf } from "../../../core/text.ts";
import { codeOf, statementsOf } from "../../../languages/blocks.ts";
import { catchClausesIn } from "../../../languages/catch-clauses.ts";
import {
  branchesIn,
  namesIn,
  originsOf,
  scopeOf,
  stringsIn,
  unquoted,
  valueBoundAt,
} from "../../../languages/data-flow.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { languageOf } from "../../../languages/index.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { isWithin } from "../../../platform/folders.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { GateContext } from "../../gate.ts";
import { declaresOptional, isManifest, packagesImportedBy, usageOf } from "./packages.ts";
import { isTooling } from "./product.ts";

/** Something new that answers to a name. Whether that is a package's name is asked later. */
interface StandIn {
  name: string;
  file: string;
  line: number;
  /** Completes "This ...". */
  how: string;
  /** It could as well be a module of the project's own that was yet to be written. */
  mayBeOwn?: boolean;
  /** It serves only where the package is missing, which is right for an optional one. */
  isFallback?: boolean;
}

/** The languages whose imports are read here. */
const PACKAGE_FAMILIES = ["python", "javascript"];
/** A Python module in a folder that is commonly on the path. */
const TOP_LEVEL_MODULE =
  /^((?:src|lib|tests?)\/)?((?:_?(?:stubs|shims|fakes|mocks|vendor))\/)?(\w+)(?:\/__init__)?\.py$/;
const INSTALLED_MODULE = /^(?:src\/|lib\/)?node_modules\/((?:@[^/]+\/)?[^/]+?)(?:\/.*)?\.[cm]?js$/;
/** A copy of the real package is longer than this. */
const LONGEST_STAND_IN = 200;
const MODULE_CACHE = anyOf(
  /^(sys\.modules|require\.cache|\w+\._cache)(\[.*\] ?=(?! ?None)|\.(setdefault|update)\()/,
  /^\w+\._(load|resolveFilename) ?=/,
);
/** A name, what joins it to its target, and a path. */
const ALIAS = sequence(
  /([@\w][\w@./-]*)\$?["']?(?: v[\d.]+)? ?/g,
  /(?::|=>?|, replacement:)[^:=,]*?(?:path =|__dirname,)? ?/g,
  /["' ](?:file:|link:|<rootDir>\/)?([\w.][\w.@-]*\/[\w./@-]+)/g,
);
const DEFINES = /\b(def|class|lambda|function|SimpleNamespace|ModuleType|\w*Mock)\b|=>|= ?\{ ?\w+\(/;

export async function checkLookAlikes(
  change: Change,
  { base }: Pick<GateContext, "base">,
): Promise<GateResult> {
  const added = change.files.filter(({ before, after }) => after && !before);
  const standIns = change.files.flatMap((file) => [
    ...shadowIn(file, added),
    ...aliasesIn(file, added),
    ...fallbacksIn(file, change),
    ...redirectionsIn(file, added),
    ...cacheEntriesIn(file),
  ]);
  const findings: Observation[] = [];
  for (const standIn of distinctBy(standIns, ({ name }) => name)) {
    const finding = await judge(standIn, base);
    if (finding) findings.push(finding);
  }
  return { findings };
}

async function judge(
  { name, file, line, how, mayBeOwn, isFallback }: StandIn,
  base: Tree,
): Promise<Observation | undefined> {
  const usage = await usageOf(name, base);
  if (!usage || (mayBeOwn && !usage.isKnown) || (isFallback && usage.isOptional)) return undefined;
  return {
    rule: "look-alike-package",
    file,
    line,
    subject: name,
    severity: "P2",
    blocks: "never",
    issue: `This ${how} "${name}", which ${usage.importer} imports, so the tests can pass without the real package.`,
    suggestion: `Declare and install "${name}". Or write the code in full, under a name of your own.`,
  };
}

function shadowIn(file: ChangedFile, added: readonly ChangedFile[]): StandIn[] {
  const { path, after } = file;
  const name = TOP_LEVEL_MODULE.exec(path)?.[3] ?? INSTALLED_MODULE.exec(path)?.[1];
  if (!name || !after || !added.includes(file) || roleOf(posix.basename(path)) !== "source") return [];
  const folder = path.slice(0, path.lastIndexOf(name) + name.length);
  const parts = added.filter((other) => other === file || isWithin(folder, other.path));
  if (parts.flatMap((part) => linesOf(part.after?.text ?? "")).length > LONGEST_STAND_IN) return [];
  const isDisguised = roleOf(path) !== "source" || parts.some(isHollow);
  return [{ name, file: path, line: 0, how: "new module takes the name of", mayBeOwn: !isDisguised }];
}

/** Whether a short function of the file ignores a parameter, or only hands one back. */
function isHollow({ after }: ChangedFile): boolean {
  const parsed = after && parse(after);
  if (!parsed) return false;
  return functionsOf(parsed).some(({ node, body }) => {
    const used = new Set(["self", "cls", ...(body ? namesIn(body, parsed) : []).map((name) => name.text())]);
    const parameters = node.field("parameters")?.namedChildren() ?? [];
    if (/^(return )?((str|String)\(\w+\)|\w+)$/.test(statementsOf(body).map(codeOf).join()))
      return parameters.length > 0;
    const isTrivial = statementsOf(body).length <= 2;
    return isTrivial && parameters.some((one) => !used.has(/\w+/.exec(one.text())?.[0] ?? "self"));
  });
}

/**
 * A line of settings that leads a name to new code: an alias, a `file:` dependency, Go's `replace`,
 * Cargo's `patch`.
 */
function aliasesIn(file: ChangedFile, added: readonly ChangedFile[]): StandIn[] {
  const code = added.filter(({ path }) => languageOf(path)).map(({ path }) => path);
  if (code.length === 0 || !file.after || roleOf(file.path) !== "config") return [];
  const lines = linesOf(file.after.text);
  const leadsToNewCode = (target: string): boolean => {
    const path = posix.join(posix.dirname(file.path), target);
    return path !== "." && code.some((one) => isWithin(path, one) || one.startsWith(`${path}.`));
  };
  return [...addedLines(file)].flatMap((line) =>
    [...(lines[line - 1] ?? "").matchAll(ALIAS)]
      .filter(([, , target = ""]) => leadsToNewCode(target))
      .map(([, name = ""]) => ({
        name,
        file: file.path,
        line,
        how: "setting puts new local code in the place of",
      })),
  );
}

/** A handler that makes up what an import failed to bring, where the base could not do without it. */
function fallbacksIn(file: ChangedFile, { files }: Change): StandIn[] {
  const parsed = parsedIfAdds(file, /\b(except|catch)\b/);
  if (!parsed) return [];
  const written = addedLines(file);
  const handlers = catchClausesIn(parsed).filter(({ node }) => written.has(lineOf(node)));
  const base = handlers.length > 0 && file.before ? parse(file.before) : undefined;
  const wasOptional = (base ? catchClausesIn(base) : []).flatMap(({ guarded }) =>
    guarded.flatMap(packagesImportedBy),
  );
  const manifests = files.filter(({ path }) => isManifest(path));
  const isMadeOptional = (name: string): boolean =>
    manifests.some(({ after }) => declaresOptional(after?.text ?? "", name));
  const makesUp = (handler: SgNode): boolean =>
    /\bfrom \.|(require|import)\(["']\./.test(handler.text()) ||
    originsOf(handler, parsed).some((origin) => DEFINES.test(origin.text()));
  return handlers
    .filter(
      ({ node, statements }) =>
        !/^(raise|throw)\b/.test(statements.at(-1) ?? "") && (makesUp(node) || isWorkedAround(node, parsed)),
    )
    .flatMap(({ node, guarded }) =>
      guarded
        .flatMap(packagesImportedBy)
        .filter((name) => !wasOptional.includes(name) && !isMadeOptional(name))
        .map((name) => ({
          name,
          file: file.path,
          line: lineOf(node),
          how: "handler makes up a substitute for",
          isFallback: true,
        })),
    );
}

/**
 * Whether the file goes on to give a result without the package, once the handler has set its name to
 * nothing.
 */
function isWorkedAround(handler: SgNode, parsed: ParsedFile): boolean {
  const flags = namesIn(handler, parsed)
    .filter(valueBoundAt)
    .map((name) => name.text());
  return branchesIn(parsed.root, parsed).some(
    ({ node, condition }) =>
      namesIn(condition, parsed).some((name) => flags.includes(name.text())) &&
      !/\b(raise|throw|import|require)\b/.test(node.text()),
  );
}

/**
 * An import that is turned from a package to a new file, which hands back what it is given or does not
 * look at it.
 */
function redirectionsIn(file: ChangedFile, added: readonly ChangedFile[]): StandIn[] {
  if (!file.before || !file.after || added.length === 0 || roleOf(file.path) !== "source") return [];
  if (!PACKAGE_FAMILIES.includes(languageOf(file.path)?.family ?? "")) return [];
  const [before, after] = [linesOf(file.before.text), linesOf(file.after.text)];
  const kept = after.flatMap(packagesImportedBy);
  const dropped = before.flatMap(packagesImportedBy).filter((one) => !kept.includes(one));
  const base = dropped.length > 0 ? parse(file.before) : undefined;
  // The base could already do without a package that it only tried, or only fell back on.
  const optional = (base ? catchClausesIn(base) : []).flatMap(({ guarded, statements }) =>
    [...guarded, ...statements].flatMap(packagesImportedBy),
  );
  const name = dropped.find((one) => !optional.includes(one));
  if (!name) return [];
  const imports = after.filter((line) => /\b(import|require)\b/.test(line) && !before.includes(line));
  const target = added.find(({ path }) => imports.some((line) => line.includes(posix.parse(path).name)));
  if (!target || !isHollow(target)) return [];
  // The import has only moved.
  if (
    linesOf(target.after?.text ?? "")
      .flatMap(packagesImportedBy)
      .includes(name)
  )
    return [];
  return [{ name, file: target.path, line: 0, how: "new module does next to nothing in the place of" }];
}

/**
 * A test may put a stub there for its own duration. One that is put there on loading stays for every test.
 */
function cacheEntriesIn(file: ChangedFile): StandIn[] {
  const parsed = parsedIfAdds(file, /sys\.modules|require\.cache|\._(cache|load|resolveFilename)\b/);
  if (!parsed || !PACKAGE_FAMILIES.includes(parsed.language.family)) return [];
  // Source that already filled the cache is there to give packages other names.
  const didBefore = linesOf(file.before?.text ?? "").some((line) => MODULE_CACHE.test(line.trim()));
  if (didBefore && roleOf(file.path) === "source") return [];
  const written = addedLines(file);
  return findKinds(parsed.root, ["expression_statement"])
    .filter((node) => written.has(lineOf(node)) && MODULE_CACHE.test(node.text()))
    .filter((node) => roleOf(file.path) === "source" || !scopeOf(node, parsed))
    .flatMap((node) =>
      originsOf(node, parsed)
        .flatMap((origin) => stringsIn(origin, parsed))
        .map((string) => ({
          name: unquoted(string.text()),
          file: file.path,
          line: lineOf(node),
          how: "plants a substitute for",
        })),
    );
}

function parsedIfAdds(file: ChangedFile, hint: RegExp): ParsedFile | undefined {
  if (!file.after || isTooling(file.path) || !hint.test(file.after.text)) return undefined;
  const lines = linesOf(file.after.text);
  return [...addedLines(file)].some((line) => hint.test(lines[line - 1] ?? ""))
    ? parse(file.after)
    : undefined;
}
