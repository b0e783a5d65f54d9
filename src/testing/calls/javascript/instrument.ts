// Edits the source so that it reports its calls, whatever runs the tests.
import fs from "node:fs/promises";
import path from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { tryParseJson } from "../../../core/json.ts";
import { groupBy } from "../../../core/lists.ts";
import { parseWith } from "../../../languages/grammars.ts";
import { withoutTypeChecks } from "../../../languages/javascript/type-checks.ts";
import { endOf, findKinds, kindOf, nameOf, partsOf, startOf } from "../../../languages/nodes.ts";
import { type ParsedFile, parseText } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { applyWraps, type TextWrap, wrapOf } from "../../../languages/wraps.ts";
import { isWithin } from "../../../platform/folders.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { RecorderSettings, Site } from "../../harness/calls/protocol.ts";
import type { BackendRequest, Entry, Instrumentation } from "../backend.ts";
import { entriesIn } from "../entries.ts";
import { siteOf } from "./sites.ts";

const SCRIPT = /(?<!\.d)\.[cm]?[jt]sx?$/;
const CLASSES = ["class_declaration", "abstract_class_declaration"];
/** How much is instrumented besides the entries' files, for the sake of its classes. */
const MOST_OTHER = { files: 30, characters: 300_000 };
const RECORDER = "__proofmarkRecorder()";

export async function instrument(request: BackendRequest, folder: string): Promise<Instrumentation> {
  const { session, suite, tree, entries } = request;
  const { root, scratch } = session.workspace;
  const settingsFile = path.join(scratch, `${path.basename(folder)}.json`);
  const keyOf = ({ file, definition }: Entry): string => `${file}:${startOf(definition.node)}`;
  const places = new Map(entries.map((entry, place) => [keyOf(entry), place]));
  const files = new Map([
    ...(await filesWithClasses(request)),
    ...entries.map(({ file, parsed }) => [file, parsed] as const),
  ]);
  const manifest = tryParseJson((await tree.read(path.posix.join(suite.dir, "package.json"))) ?? "");
  const packageName = String(Object(manifest).name ?? "");
  const sites: Site[] = [];
  const edits = new Map<string, string>();
  for (const [file, parsed] of files) {
    const wraps = entriesIn(file, parsed).flatMap((entry) => {
      const site = siteOf(entry, packageName);
      if (typeof site === "string") return [];
      sites.push({ ...site, entry: places.get(keyOf(entry)) });
      return reporting(entry, site, sites.length - 1);
    });
    edits.set(file, instrumented(file, parsed, wraps, settingsFile));
  }
  const testFiles = [...(await tree.paths())].filter(
    (file) => SCRIPT.test(file) && roleOf(file) !== "source",
  );
  const settings: RecorderSettings = { root, folder, sites, testFiles };
  await fs.writeFile(settingsFile, JSON.stringify(settings));
  return { edits };
}

/**
 * An entry may be given an object of any of the project's classes. Those nearest to the entries come first.
 */
async function filesWithClasses({ tree, suite, entries }: BackendRequest): Promise<Map<string, ParsedFile>> {
  const matches = await tree.grep(["class", "prototype"], ["*js", "*ts", "*jsx", "*tsx"]);
  const defining = matches.filter(({ text }) => /^[\w\s=.]*\bclass\b.*\{|\.prototype(\.\w+)? =/.test(text));
  const folders = [...new Set(entries.map(({ file }) => path.posix.dirname(file)))];
  const distanceOf = (file: string): number =>
    Math.min(...folders.map((from) => path.posix.relative(from, file).split("/").length));
  const nearest = [...groupBy(defining, ({ file }) => file).keys()]
    .filter((file) => SCRIPT.test(file) && isWithin(suite.dir, file) && roleOf(file) === "source")
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  const files = new Map<string, ParsedFile>();
  let room = MOST_OTHER.characters;
  for (const [file, text] of await tree.readAll(nearest.slice(0, MOST_OTHER.files))) {
    const parsed = text.length <= room && roleOf(file, text) === "source" ? parseText(file, text) : undefined;
    // Where the grammar lost its way, an edit could break a file that the change never touched.
    if (!parsed || findKinds(parsed.root, ["ERROR"]).length > 0) continue;
    room -= text.length;
    files.set(file, parsed);
  }
  return files;
}

function instrumented(
  file: string,
  parsed: ParsedFile,
  wraps: readonly TextWrap[],
  settings: string,
): string {
  const { root, language, text } = parsed;
  const isTyped = language.id === "typescript";
  const naming = (node: SgNode): string =>
    `;${RECORDER}.name(${nameOf(node)}, ${JSON.stringify({ kind: "name", file, name: nameOf(node) })});`;
  const declared = partsOf(root).map((statement) => statement.field("declaration") ?? statement);
  // A class is named at once, since the statements after it may make instances.
  const classes = declared
    .filter((node) => CLASSES.includes(kindOf(node)))
    .map((node) => wrapOf(node, "", naming(node)));
  const functions = declared.filter((node) => kindOf(node).endsWith("function_declaration"));
  // These may be functions that a factory made.
  const results = declared
    .filter((node) => /^(lexical|variable)_declaration$/.test(kindOf(node)))
    .flatMap(partsOf)
    .filter(
      (node) =>
        kindOf(node.field("name")) === "identifier" && kindOf(node.field("value")) === "call_expression",
    );
  const names = [...functions, ...results].map(naming).join("");
  const edited = `${applyWraps(text, [...classes, ...wraps])}\n${names}${prelude(settings, isTyped)}`;
  return isTyped ? withoutTypeChecks(edited, parseWith(language.grammar, edited)) : edited;
}

/** Where a statement can go first in a block: after directives such as "use strict". */
export function startOfStatements(block: SgNode): number {
  const isDirective = (node: SgNode): boolean =>
    kindOf(node) === "expression_statement" && kindOf(node.child(0)) === "string";
  const statements = partsOf(block);
  const firstOther = statements.findIndex((node) => !isDirective(node));
  const last = firstOther < 0 ? statements.at(-1) : statements[firstOther - 1];
  return last ? endOf(last) : startOf(block) + 1;
}

function reporting({ parsed, definition }: Entry, site: Site, id: number): TextWrap[] {
  const { node, body = node } = definition;
  if (kindOf(node) === "arrow_function") return [wrapOf(node, `${RECORDER}.wrap(${id}, `, ")")];
  const isConstructor = site.kind === "constructor";
  // There is no `this` until `super` has been called.
  const superCall = partsOf(body).find((statement) => isConstructor && /^super\s*\(/.test(statement.text()));
  if (isConstructor && !superCall && /\bsuper\s*\(/.test(body.text())) return [];
  const mayBeClass = site.hasReceiver && kindOf(node).startsWith("function") && /^[A-Z]/.test(site.name);
  const made = isConstructor ? ", this.constructor" : mayBeClass ? ", new.target" : "";
  const enter = `${RECORDER}.enter(${id}, this, arguments${made})`;
  const range = { start: superCall ? endOf(superCall) : startOfStatements(body), end: endOf(body) - 1 };
  if (site.isDeferred) return [{ ...range, before: `;${enter}.leave();`, after: "" }];

  const inner = site.hasClosures
    ? findKinds(body, parsed.language.kinds.functions).map((one) => one.range())
    : [];
  const isOwn = (at: number): boolean =>
    at >= range.start && !inner.some(({ start, end }) => start.index <= at && at < end.index);
  const results = findKinds(body, ["return_statement"])
    .filter((statement) => isOwn(startOf(statement)))
    .flatMap((statement) => partsOf(statement).slice(0, 1));
  return [
    {
      ...range,
      before: `;var __proofmarkCall = ${enter}; try {`,
      after: "} finally { __proofmarkCall.leave(); }",
    },
    ...results.map((result) => wrapOf(result, " __proofmarkCall.gives((", "))")),
  ];
}

/**
 * It is hoisted, so it can stand at the end of the file. `runInThisContext` leads out of a runner's sandbox,
 * so that mocked modules do not affect the recorder. The types keep those that the file's importers see as
 * they were.
 */
function prelude(settings: string, isTyped: boolean): string {
  const recorder = JSON.stringify(shippedPath("dist/harness/call-recorder.cjs"));
  const open = `process.getBuiltinModule("module").createRequire(${recorder})(${recorder}).open(${JSON.stringify(settings)})`;
  const type = `: {
  enter(...call: unknown[]): { gives<T>(result: T): T; leave(): void };
  wrap<T>(site: number, arrow: T): T;
  name(value: unknown, address: unknown): void;
}`;
  return `
;var __proofmarkOpened;
function ${RECORDER}${isTyped ? type : ""} {
  if (__proofmarkOpened) return __proofmarkOpened;
  try {
    return __proofmarkOpened = globalThis.process.getBuiltinModule("vm").runInThisContext(${JSON.stringify(open)});
  } catch (error) {
    var idle = { gives: function (result) { return result; }, leave: function () {} };
    return __proofmarkOpened = {
      enter: function () { return idle; }, wrap: function (site, arrow) { return arrow; },
      name: idle.leave
    };
  }
}
`;
}
