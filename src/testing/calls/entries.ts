// Finds the functions through which a piece of code can be called. It goes by names, so it may find one too many.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../core/lists.ts";
import { functionsOf } from "../../languages/functions.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { endLineOf, findKinds, kindOf, lineOf, partsOf } from "../../languages/nodes.ts";
import { type ParsedFile, parseText } from "../../languages/parse.ts";
import { isBenchmarkOrExample, roleOf } from "../../languages/roles.ts";
import { isForTests } from "../../languages/rust/tests.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { Entry } from "./backend.ts";

const MOST_FILES = 40;
const MOST_STEPS = 7;
const MOST_CALLERS = 8;
const MOST_NEAREST = 3;
const MOST_FAVOURITES = 2;
const MOST_TEST_FILES = 60;
/** These are called by the name of their class, or by no name at all. */
const IMPLICIT = /^(constructor|__\w+__)$/;
const NAMED_BY_FILE = /^(default|exports)$/;
const EXPORTS_VALUE = /^(module\.exports =|export default )/;
const UNPACKS = /^(?:export )?(?:const|let|var) \{([^}]*)\}/;
const OWNERS = /^(abstract_)?class(_declaration|_definition)?$|^impl_item$/;

/** A function, or another statement at the top of a file, with the names by which other code would use it. */
export interface Unit {
  file: string;
  node: SgNode;
  names: string[];
  entry?: Entry;
}

/** The class or type that a method belongs to. Empty for a function. */
export function ownerOf({ definition: { node } }: Entry): string {
  const receiver = node.field("receiver")?.text();
  if (receiver) return /(\w+)(\[.*\])?\s*\)$/.exec(receiver)?.[1] ?? "";
  const owner = node.ancestors().find((outer) => OWNERS.test(kindOf(outer)));
  return (owner?.field("name") ?? owner?.field("type"))?.text() ?? "";
}

export function labelOf(entry: Entry): string {
  return [ownerOf(entry), entry.definition.name].filter(Boolean).join(".");
}

const indirectEntries = new WeakMap<Entry, Entry>();

/** Stands for the tests' calls that lead to a function, in a language whose recorder can tell which do. */
export function indirectOf(entry: Entry): Entry | undefined {
  if (entry.parsed.language.family !== "python") return undefined;
  const indirect = indirectEntries.get(entry) ?? { ...entry, isIndirect: true };
  indirectEntries.set(entry, indirect);
  return indirect;
}

function isInlineTest(node: SgNode, { language }: ParsedFile): boolean {
  return language.id === "rust" && isForTests(node);
}

/** A file's functions that lie within no other, its tests aside. */
export function entriesIn(file: string, parsed: ParsedFile): Entry[] {
  let end = -1;
  return functionsOf(parsed).flatMap((definition) => {
    const range = definition.node.range();
    if (range.start.index < end) return [];
    end = range.end.index;
    if (isInlineTest(definition.node, parsed)) return [];
    return { file, parsed, definition };
  });
}

export function holdsLine({ node }: Unit, line: number): boolean {
  return lineOf(node) <= line && line <= endLineOf(node);
}

/** The source of one tree, as far as it is asked about. */
export class CallGraph {
  readonly #tree: Tree;
  readonly #imports: ImportGraph;
  readonly #units = new Map<string, Promise<Unit[]>>();
  readonly #calls = new Map<string, Promise<string[]>>();
  readonly #words = new Map<Unit, Set<string>>();

  constructor(tree: Tree, imports: ImportGraph) {
    this.#tree = tree;
    this.#imports = imports;
  }

  /** The functions come first, so the first unit that holds a line is the innermost. */
  unitsIn(file: string): Promise<Unit[]> {
    const units = this.#units.get(file) ?? this.#tree.read(file).then((text = "") => unitsOf(file, text));
    this.#units.set(file, units);
    return units;
  }

  /** A unit, and all that uses it, directly or not. The nearest come first. */
  async usersOf(unit: Unit): Promise<Set<Unit>> {
    const all = await this.#unitsAbove(unit);
    const reached = new Set([unit]);
    let front = [unit];
    for (let step = 0; step < MOST_STEPS; step++) {
      const used = front;
      front = all.filter((other) => !reached.has(other) && used.some((one) => this.#uses(other, one)));
      for (const other of front) reached.add(other);
    }
    return reached;
  }

  /** Some of the functions that use a unit, directly or not. Those that other files may call come first. */
  async callersOf(unit: Unit): Promise<Entry[]> {
    // A statement that no code names, such as one that fills a table, may matter to any function near it.
    const users = [...(await this.usersOf(unit))].slice(1);
    const callers = unit.entry || users.some(({ entry }) => entry) ? users : await this.#unitsAbove(unit);
    const entries = callers.flatMap(({ entry }) => entry ?? []);
    const isOpen = ({ definition }: Entry): boolean => definition.isPublic || IMPLICIT.test(definition.name);
    // Open functions that are far away must not crowd out those that use the unit themselves.
    const nearest = entries.slice(0, MOST_NEAREST);
    const open = entries.filter(isOpen);
    // Those that the tests call most have the most calls to start from, however far away they are.
    const dependents = [...this.#imports.dependentsOf([unit.file])];
    const tests = dependents.filter((file) => roleOf(file) === "test").slice(0, MOST_TEST_FILES);
    const called = groupBy(
      (await Promise.all(tests.map((file) => this.#callsIn(file)))).flat(),
      (name) => name,
    );
    const timesOf = ({ definition }: Entry): number => called.get(definition.name)?.length ?? 0;
    const favourites = open.filter(timesOf).sort((a, b) => timesOf(b) - timesOf(a));
    const first = [...favourites.slice(0, MOST_FAVOURITES), ...open.slice(0, MOST_NEAREST), ...nearest];
    return [...new Set([...first, ...favourites, ...open, ...entries])].slice(0, MOST_CALLERS);
  }

  /** The units of a unit's file, and of the source that imports it. */
  async #unitsAbove(unit: Unit): Promise<Unit[]> {
    const dependents = [...this.#imports.dependentsOf([unit.file])];
    const files = dependents.filter((file) => roleOf(file) === "source" && !isBenchmarkOrExample(file));
    return (await Promise.all(files.slice(0, MOST_FILES).map((file) => this.unitsIn(file)))).flat();
  }

  /** The name before each opening bracket. */
  #callsIn(file: string): Promise<string[]> {
    const calls =
      this.#calls.get(file) ?? this.#tree.read(file).then((text) => text?.match(/\b\w+(?=\()/g) ?? []);
    this.#calls.set(file, calls);
    return calls;
  }

  #wordsOf(unit: Unit): Set<string> {
    const known = this.#words.get(unit);
    if (known) return known;
    // A Python function uses its decorators, which stand outside its node.
    const holder = unit.node.parent();
    const text = (holder?.kind() === "decorated_definition" ? holder : unit.node).text();
    const words = new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)?.map(plain));
    this.#words.set(unit, words);
    return words;
  }

  #uses(user: Unit, used: Unit): boolean {
    const words = this.#wordsOf(user);
    if (used.names.some((name) => words.has(plain(name)))) return true;
    // Every method depends on how its object was made.
    const [method, sibling] = [used.entry, user.entry];
    if (!method || !sibling || user.file !== used.file) return false;
    return /^(constructor|__init__)$/.test(method.definition.name) && ownerOf(sibling) === ownerOf(method);
  }
}

/** A default export is imported under the name of its file, in whatever style. */
function plain(name: string): string {
  return name.toLowerCase().replace(/(?<=.)[-_]/g, "");
}

function unitsOf(file: string, text: string): Unit[] {
  const parsed = parseText(file, text);
  if (!parsed) return [];
  const entries = entriesIn(file, parsed);
  const functions = entries.map((entry) => {
    const { name, node } = entry.definition;
    const own = NAMED_BY_FILE.test(name) ? posix.parse(file).name : name;
    return { file, node, entry, names: [IMPLICIT.test(name) ? ownerOf(entry) || own : own] };
  });
  const { identifiers, imports } = parsed.language.kinds;
  const items = partsOf(parsed.root).filter((node) => !isInlineTest(node, parsed));
  const statements = items.map((node) => {
    const names = findKinds(node, identifiers).map((identifier) => identifier.text());
    if (imports.includes(kindOf(node))) return { file, node, names };
    if (EXPORTS_VALUE.test(node.text())) return { file, node, names: [posix.parse(file).name] };
    const unpacked = UNPACKS.exec(node.text())?.[1]?.match(/[\w$]+/g);
    return { file, node, names: unpacked ?? names.slice(0, 1) };
  });
  // A class stands for its fields. Its other lines belong to its methods.
  const isOnlyFunction = (unit: Unit): boolean =>
    functions.some(
      ({ node }) => lineOf(node) - lineOf(unit.node) <= 0 && endLineOf(node) === endLineOf(unit.node),
    );
  return [...functions, ...statements.filter((unit) => !isOnlyFunction(unit))];
}
