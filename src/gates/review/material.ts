// Gathers what a model reads about the change. prompts.ts says what to do with it.

import { posix } from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import type { Claim } from "../../core/review/claim.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { clip, count, linesOf, squeeze } from "../../core/text.ts";
import { enclosingFunction, type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { parseText } from "../../languages/parse.ts";
import { roleOf } from "../../languages/roles.ts";
import { headingOf, listingAround } from "../../models/listing.ts";
import { fenced } from "../../models/task-prompt.ts";
import { foldersAbove } from "../../platform/folders.ts";
import { witnessLine } from "../../reports/witness.ts";
import type { GateContext } from "../gate.ts";
import { differencesIn } from "./differences.ts";
import { isTriggered, loadLenses, STANDARD_PASSES } from "./lenses.ts";
import { fencedChange, fencedIntent, fencedRows, judgingOf, PREAMBLE } from "./prompts.ts";
import { orderForCycle, type ReviewBatch } from "./rules/batches.ts";
import type { ReviewSession } from "./session.ts";

const STANDARDS_FILES = ["AGENTS.md", "CLAUDE.md", "REVIEW.md", "CONTRIBUTING.md"];
const LONGEST_DOCUMENT = 16_000;

/** The opening of every task about one batch. What batches share comes first, for providers' prompt caches. */
export async function gatherMaterial(batch: ReviewBatch, session: ReviewSession, cycle = 1): Promise<string> {
  const intent = session.change.intent.trim();
  const files = session.change.files.filter((file) => batch.some(({ path }) => path === file.path));
  return [
    PREAMBLE,
    await loadSharedJudging(batch, session),
    fencedIntent(abridged("the intent", intent, session)),
    ...(await readStandards(batch, session)),
    ...standingRules(session),
    fencedChange(orderForCycle(cycle, batch)),
    ...otherFiles(batch, session),
    ...(await findRelatedPlaces(files, session.context)),
    ...fencedRows(
      "Differences in behaviour, seen by running the old and the new code (call: before → after)",
      differencesIn(batch, session).map((found) => `${found.file}:${found.line} ${witnessLine(found)}`),
    ),
  ].join("\n\n");
}

/** What a verifier needs beyond the batch: the claim's own code, and where that code is used. */
export async function gatherSurroundings(
  { file, line }: Claim,
  material: string,
  session: ReviewSession,
): Promise<string[]> {
  const stored = await session.context.head.read(file);
  if (stored === undefined || !mayBeShown(file, session.context)) return [];
  const text = session.change.files.find(({ path }) => path === file)?.after?.text ?? maskSecrets(stored);
  const parsed = parseText(file, text);
  const name = parsed && enclosingFunction(parsed, line)?.name;
  const isInView =
    material.includes(`\n${headingOf(file)} (`) &&
    material.includes(` ${line} | ${linesOf(text)[line - 1]}\n`);
  return [
    ...(isInView ? [] : [fenced("The code that the claim is about", listingAround(file, text, line))]),
    ...(name
      ? fencedRows("Lines that mention the enclosing function", await findMentions(name, session))
      : []),
  ];
}

/** Read from the base, so that a change is not judged by standards that it wrote itself. */
async function readStandards(batch: ReviewBatch, session: ReviewSession): Promise<string[]> {
  const folders = new Set(batch.flatMap(({ path }) => foldersAbove(path).reverse()));
  const paths = [...folders].flatMap((folder) => STANDARDS_FILES.map((name) => posix.join(folder, name)));
  const texts = await session.context.base.readAll([...paths, ".github/CONTRIBUTING.md"]);
  return [...texts].map(([path, text]) =>
    fenced("The project's standards", `${headingOf(path)}\n${abridged(path, maskSecrets(text), session)}`),
  );
}

function standingRules(session: ReviewSession): string[] {
  const rules = session.context.waivers
    .filter(({ constraint }) => constraint)
    .map(({ why, file }) => `- ${squeeze(why)}${file ? ` (decided on a finding in ${file})` : ""}`);
  if (rules.length === 0) return [];
  const text = abridged("the standing rules", maskSecrets(rules.join("\n")), session);
  return [fenced("The project's standing rules, which are among its standards", text)];
}

function abridged(name: string, text: string, session: ReviewSession): string {
  if (text.length <= LONGEST_DOCUMENT) return text;
  session.warnings.add(
    `The reviewer was given the first ${count(LONGEST_DOCUMENT, "character")} of ${name}.`,
  );
  return `${text.slice(0, LONGEST_DOCUMENT)}\n(the rest is not shown)`;
}

function otherFiles(batch: ReviewBatch, { change }: ReviewSession): string[] {
  const others = change.files.filter((file) => !batch.some((listing) => listing.path === file.path));
  return fencedRows(
    "Also changed, and not shown here",
    others.map((file) => `${JSON.stringify(file.path)} (${file.status})`),
  );
}

async function findMentions(name: string, session: ReviewSession): Promise<string[]> {
  const matches = await session.context.head.grep([name]);
  const files = [...new Set(matches.map((match) => match.file))];
  const shown = new Set(files.filter((file) => mayBeShown(file, session.context)));
  return matches
    .filter(({ file }) => shown.has(file))
    .map(({ file, line, text }) => `${file}:${line}: ${clip(maskSecrets(text).trim(), 200)}`);
}

/** Every pass, and the verifier, holds a kind of defect to the same standard, whichever lens found it. */
async function loadSharedJudging(batch: ReviewBatch, { context }: ReviewSession): Promise<string> {
  const lenses = (await loadLenses(context.base)).filter(
    (lens) => lens.lane === "code" && !lens.shadow && STANDARD_PASSES.some((pass) => pass === lens.pass),
  );
  return judgingOf(lenses.filter((lens) => isTriggered(lens, batch)));
}

async function findRelatedPlaces(files: readonly ChangedFile[], context: GateContext): Promise<string[]> {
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
function mayBeShown(path: string, { config }: GateContext): boolean {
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
