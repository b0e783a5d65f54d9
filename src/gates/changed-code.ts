// Which functions a change alters, how they can be called, and what each was on the base.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { rewrite } from "../core/behaviour/parts.ts";
import type { Value } from "../core/behaviour/value.ts";
import { type ChangedFile, linesAt, linesIn } from "../core/change.ts";
import { codeLinesOf } from "../languages/code-lines.ts";
import { loadImportGraph } from "../languages/imports/index.ts";
import { enclosing, findKinds, lineOf, partsOf } from "../languages/nodes.ts";
import { parse } from "../languages/parse.ts";
import { runsTheSame } from "../languages/same-code.ts";
import { tokensOf } from "../languages/tests/tokens.ts";
import type { Entry } from "../testing/calls/backend.ts";
import {
  CallGraph,
  entriesIn,
  holdsLine,
  indirectOf,
  labelOf,
  ownerOf,
  type Unit,
} from "../testing/calls/entries.ts";
import type { GateInput } from "./gate.ts";
import { filesFor, isSource } from "./scan.ts";

const MOST_TARGETS = 30;
/** The share of its tokens that a function keeps when it is only renamed or moved. */
const LEAST_LIKENESS = 0.6;

/** A function, or another statement such as a constant, that the change edits. */
export interface Target {
  file: string;
  name: string;
  /** Its lines that changed, of which there is at least one. */
  lines: number[];
  /** Absent unless it is a function. */
  own?: Entry;
  callers: Entry[];
  /** Stands for the tests' other calls that reach it, where the recorder can tell which do. */
  indirect?: Entry;
  /** The lines that the change took out of it, and those that it put in. */
  removed: string;
  added: string;
}

export interface ChangedCode {
  targets: Target[];
  /** The functions that were left out because there are so many. */
  surplus: Target[];
  /** An entry as the base has it. Undefined if it is new. */
  formerOf(entry: Entry): Entry | undefined;
  /** Whether it is a new method of an old Python class, and may take the place of one that the class inherited. */
  mayOverride(entry: Entry): boolean;
  /** A call, with the names and files that the base has for those that the change renames. */
  onBase(call: Value): Value;
}

export function entriesOf({ own, callers, indirect }: Target): Entry[] {
  return [own ?? [], callers, indirect ?? []].flat();
}

export async function findChangedCode({ change, context }: GateInput): Promise<ChangedCode> {
  const sources = filesFor(change, { roles: ["source"], codeOnly: true }).files;
  const files = sources.filter((file) => !runsTheSame(file));
  const graph = new CallGraph(context.head, await loadImportGraph(context.head, context));
  const unitsByFile = await Promise.all(files.map(({ path }) => graph.unitsIn(path)));
  const pairs = pairUp(
    change.files.filter(isSource),
    unitsByFile.flat().flatMap(({ entry }) => entry ?? []),
  );
  const changedPaths = new Set(change.files.map(({ path }) => path));
  const formerOf: ChangedCode["formerOf"] = (entry) =>
    changedPaths.has(entry.file) ? pairs.get(entry) : entry;

  const edited = files.flatMap((file, at) => editedUnits(file, unitsByFile[at] ?? []));
  // An indirect call may hold a call of any public function, and must mean the same on both sides.
  const keepsParameters = edited.every(({ own }) => !own || takesTheSame(own, pairs.get(own)));
  const targets: Target[] = [];
  for (const [index, { unit, ...target }] of edited.entries()) {
    const { own } = target;
    const callers = index < MOST_TARGETS ? await graph.callersOf(unit) : [];
    // A constant takes effect where it is read. A reader that was edited too answers for its own calls.
    const isReader = (entry: Entry): boolean =>
      entry.definition.node.text().includes(target.name) && edited.every((other) => other.own !== entry);
    const traced = own ?? callers.find(isReader);
    const former = traced && (formerOf(traced) ?? (mayBeLookedUp(traced, pairs) ? traced : undefined));
    const indirect = keepsParameters && traced && former ? indirectOf(traced) : undefined;
    if (indirect && former) pairs.set(indirect, former);
    targets.push({ ...target, indirect, callers });
  }
  return {
    targets: targets.slice(0, MOST_TARGETS),
    surplus: targets.slice(MOST_TARGETS),
    formerOf,
    mayOverride: (entry) => mayOverride(entry, pairs),
    onBase: renamer(pairs, change.files),
  };
}

/** A hunk that only removes lines belongs to the unit on both sides of the gap. */
function editedUnits(
  file: ChangedFile,
  units: readonly Unit[],
): (Omit<Target, "callers"> & { unit: Unit })[] {
  const [before, after] = [file.before, file.after].map((version) => (version ? codeLinesOf(version) : []));
  const edits = new Map<Unit, { lines: number[]; removed: string[]; added: string[] }>();
  for (const hunk of file.hunks) {
    const [removed, added] = [linesAt(before ?? [], hunk.removed), linesAt(after ?? [], hunk.added)];
    const codeOf = (lines: string[]): string =>
      lines
        .map((line) => line.trimEnd())
        .filter(Boolean)
        .join("\n");
    if (codeOf(removed) === codeOf(added)) continue;
    const written = linesIn(hunk.added).filter((line) => after?.[line - 1]?.trim());
    for (const line of written.length > 0 ? written : [hunk.added.start]) {
      const isInside = (unit: Unit): boolean => written.length > 0 || lineOf(unit.node) < line || !unit.entry;
      const holder = units.find((unit) => holdsLine(unit, line) && isInside(unit));
      const unit =
        holder ?? (written.length === 0 ? units.find((one) => holdsLine(one, line - 1)) : undefined);
      if (!unit) continue;
      const edit = edits.get(unit) ?? { lines: [], removed: [], added: [] };
      edits.set(unit, edit);
      edit.lines.push(line);
      if (written.length > 0) edit.added.push(after?.[line - 1] ?? "");
      edit.removed.push(...removed.filter((text) => !edit.removed.includes(text)));
    }
  }
  return [...edits].map(([unit, { lines, removed, added }]) => ({
    unit,
    file: file.path,
    name: nameOf(unit),
    lines,
    own: unit.entry,
    removed: removed.join("\n"),
    added: added.join("\n"),
  }));
}

/** What a file exports as a whole goes by the name of the file. */
function nameOf({ file, entry, names: [first = "default"] }: Unit): string {
  const name = entry ? labelOf(entry) : first;
  return /^(module|exports|default)$/.test(name) ? posix.basename(file) : name;
}

/** Pairs the head's functions with the base's: by name, and those that are left by their code. */
function pairUp(files: readonly ChangedFile[], entries: readonly Entry[]): Map<Entry, Entry> {
  const former = files.flatMap(({ path, before }) => {
    const parsed = before && parse(before);
    return parsed ? entriesIn(before.path, parsed).map((entry) => ({ entry, path })) : [];
  });
  const left = new Set(former);
  const pairs = new Map<Entry, Entry>();
  const tests: ((now: Entry, old: (typeof former)[number]) => boolean)[] = [
    (now, old) => now.file === old.path && labelOf(now) === labelOf(old.entry),
    (now, old) => labelOf(now) === labelOf(old.entry) && likeness(now, old.entry) >= LEAST_LIKENESS,
    (now, old) => now.file === old.path && ownerOf(now) === ownerOf(old.entry) && isRenamed(now, old.entry),
  ];
  for (const matches of tests) {
    for (const entry of entries.filter((one) => !pairs.has(one))) {
      const match = [...left].find((old) => matches(entry, old));
      if (match && left.delete(match)) pairs.set(entry, match.entry);
    }
  }
  return pairs;
}

function mayOverride(entry: Entry, pairs: ReadonlyMap<Entry, Entry>): boolean {
  const owner = oldClassOfNew(entry, pairs);
  // Every class inherits special methods such as `__eq__`.
  return !!owner && (owner.field("superclasses") !== null || /^__\w+__$/.test(entry.definition.name));
}

/** Whether old code may find a new method by a name that it works out, as a visitor finds `visit_list`. */
function mayBeLookedUp(entry: Entry, pairs: ReadonlyMap<Entry, Entry>): boolean {
  const prefix = /^_?[a-z]+_/.exec(entry.definition.name)?.[0];
  const text = oldClassOfNew(entry, pairs)?.text() ?? "";
  return prefix !== undefined && text.includes("getattr(self") && new RegExp(`["']${prefix}`).test(text);
}

/** The Python class to which the change adds this method, if the base has that class. */
function oldClassOfNew(entry: Entry, pairs: ReadonlyMap<Entry, Entry>): SgNode | undefined {
  const isSibling = (other: Entry): boolean => other.file === entry.file && ownerOf(other) === ownerOf(entry);
  const owner = enclosing(entry.definition.node, "class_definition").at(-1);
  return owner && !pairs.has(entry) && [...pairs.keys()].some(isSibling) ? owner : undefined;
}

/** Only an unchanged body shows that a new name stands for the old function, and not for one that replaces it. */
function isRenamed(now: Entry, old: Entry): boolean {
  const bodyOf = ({ definition: { body, name }, parsed }: Entry): string =>
    tokensOf(body?.text() ?? "", parsed.language.commentSyntax)
      .filter((token) => token !== name)
      .join(" ");
  return bodyOf(now) === bodyOf(old) && parametersOf(now).join() === parametersOf(old).join();
}

function likeness(one: Entry, other: Entry): number {
  const [a = new Set(), b = new Set()] = [one, other].map(
    ({ definition, parsed }) => new Set(tokensOf(definition.node.text(), parsed.language.commentSyntax)),
  );
  return [...a].filter((token) => b.has(token)).length / Math.max(a.size, b.size);
}

/** Whether a function is new or private, or has at most gained parameters at the end. */
function takesTheSame(now: Entry, old: Entry | undefined): boolean {
  if (!old || /^_(?!_\w+__$)/.test(now.definition.name)) return true;
  const parameters = parametersOf(now);
  return parametersOf(old).every((name, at) => parameters[at] === name);
}

export function parametersOf({ definition: { node }, parsed }: Entry): string[] {
  const list = node.field("parameters");
  const parameters = list ? partsOf(list) : [node.field("parameter") ?? []].flat();
  return parameters.map(
    (parameter) => findKinds(parameter, parsed.language.kinds.identifiers)[0]?.text() ?? parameter.text(),
  );
}

function renamer(pairs: ReadonlyMap<Entry, Entry>, files: readonly ChangedFile[]): (call: Value) => Value {
  const topOf = (entry: Entry): string => ownerOf(entry) || entry.definition.name;
  const moved = [...pairs].filter(([now, old]) => now.file !== old.file || labelOf(now) !== labelOf(old));
  const names = new Map(
    moved.map(([now, old]) => [`${now.file}:${topOf(now)}`, { file: old.file, name: topOf(old) }]),
  );
  const methods = new Map(
    moved.filter(([now]) => ownerOf(now)).map(([now, old]) => [now.definition.name, old.definition.name]),
  );
  const paths = new Map(
    files.flatMap(({ path, status, before }) =>
      status === "renamed" && before ? [[path, before.path]] : [],
    ),
  );
  if (moved.length + paths.size === 0) return (call) => call;
  return (call) =>
    rewrite(call, (part) => {
      if (part.kind === "member") return { ...part, name: methods.get(part.name) ?? part.name };
      if (part.kind === "used") {
        return {
          ...part,
          calls: part.calls.map((one) => ({ ...one, name: methods.get(one.name) ?? one.name })),
        };
      }
      if (part.kind !== "name") return part;
      return { ...part, file: paths.get(part.file) ?? part.file, ...names.get(`${part.file}:${part.name}`) };
    });
}
