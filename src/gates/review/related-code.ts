// Says where to look beyond the diff. Places only: pasted context distracts a reviewer, who can read what it needs.

import type { ChangedFile } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import { linesOf } from "../../core/text.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { parseText } from "../../languages/parse-text.ts";
import { roleOf } from "../../languages/roles.ts";
import type { GateContext } from "../gate.ts";
import { fencedRows } from "./prompts.ts";

export async function findRelatedPlaces(
  files: readonly ChangedFile[],
  context: GateContext,
): Promise<string[]> {
  const graph = await loadImportGraph(context.head, context);
  const paths = files.map(({ path }) => path);
  const outside = (found: Iterable<string>): string[] =>
    [...new Set(found)].filter((path) => !paths.includes(path) && mayBeShown(path, context));
  const dependents = outside(graph.dependentsOf(paths));
  const imported = outside(paths.flatMap((path) => graph.importsOf(path)));
  const importers = outside(paths.flatMap((path) => graph.importersOf(path)));
  const isTest = (path: string): boolean => roleOf(path) === "test";
  return [
    ...fencedRows(
      "Likely callers of the changed functions",
      await findCallers(files, new Set(dependents), context),
    ),
    ...fencedRows(
      "Likely definitions of what the added lines call",
      await findCallees(files, imported, context),
    ),
    ...fencedRows(
      "Files that import the changed files",
      importers.filter((path) => !isTest(path)),
    ),
    ...fencedRows("Tests that load the changed files, nearest first", dependents.filter(isTest)),
  ];
}

/** Of the files outside the change, only code that the user has not ignored is ever sent. */
export function mayBeShown(path: string, { config }: GateContext): boolean {
  return ["source", "test"].includes(roleOf(path)) && !matcher(config.ignore)(path);
}

async function findCallers(
  files: readonly ChangedFile[],
  among: ReadonlySet<string>,
  { head }: GateContext,
): Promise<string[]> {
  if (among.size === 0) return [];
  const names = [...new Set(files.flatMap(changedFunctions))];
  return (await head.grep(names))
    .filter(({ file }) => among.has(file))
    .map(
      ({ file, line, text }) => `${file}:${line} ${names.filter((name) => text.includes(name)).join(", ")}`,
    );
}

async function findCallees(
  files: readonly ChangedFile[],
  among: readonly string[],
  { head }: GateContext,
): Promise<string[]> {
  const called = new Set(files.flatMap(addedText).flatMap((line) => line.match(/\b\w+(?=\()/g) ?? []));
  return [...(await head.readAll(among))].flatMap(([path, text]) =>
    functionsIn(path, text)
      .filter(({ name }) => called.has(name))
      .map(({ name, line }) => `${path}:${line} ${name}`),
  );
}

/** The old version counts too: the callers of a function that is gone matter most. */
function changedFunctions({ path, before, after, hunks }: ChangedFile): string[] {
  const touched = (text: string | undefined, side: "added" | "removed"): string[] =>
    functionsIn(path, text ?? "")
      .filter(({ line, endLine }) =>
        hunks.some(({ [side]: { start, count } }) => count > 0 && start <= endLine && line < start + count),
      )
      .map(({ name }) => name);
  return [...touched(after?.text, "added"), ...touched(before?.text, "removed")];
}

function addedText({ after, hunks }: ChangedFile): string[] {
  const lines = linesOf(after?.text ?? "");
  return hunks.flatMap(({ added }) => lines.slice(added.start - 1, added.start - 1 + added.count));
}

function functionsIn(path: string, text: string): FunctionDefinition[] {
  const parsed = parseText(path, text);
  return parsed ? functionsOf(parsed) : [];
}
