// What the source says of the inputs on which two versions of some lines may part.
import type { Hints } from "../../core/behaviour/edit.ts";
import type { NeighbourRules } from "../../core/behaviour/neighbourhood.ts";
import { linesOf } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import type { CallBackend } from "./backend.ts";
import { constantsBetween, constantsIn } from "./constants.ts";
import { examplesBetween } from "./examples.ts";
import type { CallContext } from "./groups.ts";
import type { Place, Probes } from "./probes.ts";

/** A line that defines a name at the top of its file, or a name in capitals anywhere. */
const DEFINITION =
  /^(?:[a-z]+ )*(?:\w+\.)*([\w$]+)(?:: [^=]+)? = |^(?:[a-z]+ )*(?:function|def|func|fn) ([\w$]+)|^\s+(?:[a-z]+ )*([A-Z][A-Z\d_]+)(?::| =) /;
const FUNCTION = /^.*(=>|\b(function|def|func|fn)\b)/;
const MOST_LINES = 25;
const MOST_FILES = 20;

/** The source of each name's definition. */
type Definitions = ReadonlyMap<string, string>;

export interface EditedLines {
  removed: string;
  added: string;
  /** The functions that hold them, or that lead to them. */
  around: string;
  places: readonly Place[];
}

/** How to search for a call that tells the two versions apart. */
export async function rulesFor(
  edit: EditedLines,
  { backend, definitions, probes }: { backend: CallBackend; definitions: Definitions; probes: Probes },
): Promise<NeighbourRules> {
  const [changed, guards] = [probes.branchesAt(edit.places), probes.branchesAround(edit.places)];
  return {
    ...(await hintsFor(edit, probes.guardsOf(edit.places), definitions)),
    strangersFor: backend.strangersBetween?.(edit.removed, edit.added),
    isChanged: (branch) => changed.has(branch),
    isGuard: (branch) => guards.has(branch),
  };
}

/** A constant counts as if it stood where its name does. */
async function hintsFor(
  { removed, added, around }: EditedLines,
  guards: string,
  known: Definitions,
): Promise<Hints> {
  const namedIn = (code: string): string[] =>
    [...new Set(code.match(/[\w$]+/g))].flatMap((name) => known.get(name) ?? []);
  const spelt = (code: string): string =>
    [code, ...namedIn(code).filter((text) => !FUNCTION.test(text))].join("\n");
  const [before, after] = [spelt(removed), spelt(added)];
  return {
    touched: constantsBetween(before, after),
    close: constantsIn([before, after, spelt(guards), ...namedIn(added)].join("\n")),
    nearby: constantsIn(spelt(around)),
    examples: await examplesBetween(before, after),
  };
}

/** The definitions in some files, and in the files that they import. */
export async function definitionsFor(files: readonly string[], context: CallContext): Promise<Definitions> {
  const graph = await loadImportGraph(context.head, context);
  const near = [...new Set([...files, ...files.flatMap((file) => graph.importsOf(file))])].slice(
    0,
    MOST_FILES,
  );
  const texts = await context.head.readAll(near);
  return definitionsIn(near.map((file) => texts.get(file) ?? ""));
}

/** A definition goes on while its lines are indented further than its first. Of two with one name, the first counts. */
export function definitionsIn(texts: readonly string[]): Definitions {
  const definitions = new Map<string, string>();
  const lines = texts.flatMap((text) => linesOf(text));
  for (const [at, line] of lines.entries()) {
    const name = DEFINITION.exec(line)?.slice(1).join("");
    if (!name || definitions.has(name) || line.includes("require(")) continue;
    const rest = lines.slice(at + 1, at + MOST_LINES);
    const end = rest.findIndex((next) => /\S/.test(next) && next.search(/\S/) <= line.search(/\S/));
    definitions.set(name, [line, ...(end < 0 ? rest : rest.slice(0, end))].join("\n"));
  }
  return definitions;
}
