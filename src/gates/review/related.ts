// Places outside the change that bear on it. A list of them saves a model its first searches.
import type { ChangedFile } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import { groupBy } from "../../core/lists.ts";
import type { QuotedPlace } from "../../core/review/claim.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { clip, linesOf } from "../../core/text.ts";
import { enclosingFunction, type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { parseText } from "../../languages/parse.ts";
import { roleOf } from "../../languages/roles.ts";
import type { GateContext } from "../gate.ts";
import { fencedRows } from "./prompts.ts";

/** A name that is mentioned more often than this is a common word, or is better searched for. */
const MOST_CALLERS = 12;
const MOST_MENTIONS = 8;
const MOST_TESTS = 3;
const LONGEST_MENTION = 160;

const isTest = (path: string): boolean => roleOf(path) === "test";

/** Of the files outside the change, only code that the user has not ignored is ever sent. */
export function mayBeShown(path: string, { config }: GateContext): boolean {
  return ["source", "test"].includes(roleOf(path)) && !matcher(config.ignore)(path);
}

/** By place only, in files that load the changed ones. */
export async function fencedCallers(files: readonly ChangedFile[], context: GateContext): Promise<string[]> {
  const paths = files.map(({ path }) => path);
  const among = new Set((await findDependents(paths, context)).filter((path) => !isTest(path)));
  const names = [...new Set(files.filter(({ path }) => !isTest(path)).flatMap(changedFunctions))];
  if (among.size === 0 || names.length === 0) return [];
  const uses = (await context.head.grep(names))
    .filter(({ file }) => among.has(file))
    .flatMap(({ file, line, text }) => {
      const words = new Set(text.match(/[\w$]+/g));
      return names.filter((name) => words.has(name)).map((name) => ({ name, place: `${file}:${line}` }));
    });
  const rows = [...groupBy(uses, ({ name }) => name)]
    .filter(([, { length }]) => length <= MOST_CALLERS)
    .map(([name, own]) => `${name}: ${own.map(({ place }) => place).join(", ")}`);
  return fencedRows("Likely callers of some of the changed functions", rows);
}

export async function fencedTests(file: string, context: GateContext): Promise<string[]> {
  const tests = (await findDependents([file], context)).filter(isTest);
  return fencedRows("Tests that load this code, nearest first", tests, MOST_TESTS);
}

/** The lines that name the function around a place, with source before tests. `text` is that of its file. */
export async function fencedMentions(
  { file, line }: QuotedPlace,
  text: string,
  context: GateContext,
): Promise<string[]> {
  const parsed = parseText(file, text);
  const definition = parsed && enclosingFunction(parsed, line);
  if (!definition?.name) return [];
  const matches = await context.head.grep([definition.name]);
  const files = [...new Set(matches.map(({ file }) => file))].filter((path) => mayBeShown(path, context));
  // A line alone may not look like a secret, so whole files are masked.
  const texts = await context.head.readAll(files);
  const shown = new Map([...texts].map(([path, whole]) => [path, linesOf(maskSecrets(whole))]));
  const rows = matches
    .filter((match) => shown.has(match.file) && (match.file !== file || match.line !== definition.line))
    .sort((a, b) => Number(isTest(a.file)) - Number(isTest(b.file)))
    .map(({ file, line }) => {
      const mention = shown.get(file)?.[line - 1] ?? "";
      return `${file}:${line}: ${clip(mention.trim(), LONGEST_MENTION)}`;
    });
  return fencedRows("Lines that mention the enclosing function", rows, MOST_MENTIONS);
}

/** The files that `file` imports, and those that import it. */
export async function findNeighbours(file: string, context: GateContext): Promise<string[]> {
  const graph = await loadImportGraph(context.head, context);
  return [...new Set([...graph.importsOf(file), ...graph.importersOf(file)])].sort();
}

async function findDependents(paths: readonly string[], context: GateContext): Promise<string[]> {
  const graph = await loadImportGraph(context.head, context);
  return [...new Set(graph.dependentsOf(paths))].filter(
    (path) => !paths.includes(path) && mayBeShown(path, context),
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

function functionsIn(path: string, text: string): FunctionDefinition[] {
  const parsed = parseText(path, text);
  return parsed ? functionsOf(parsed) : [];
}
