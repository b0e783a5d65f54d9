// Gathers what a model reads about the change. prompts.ts says what to do with it.

import { posix } from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { takeWithin } from "../../core/lists.ts";
import type { Claim } from "../../core/review/claim.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { type CodeListing, listingAround, listingsOf } from "../../models/listing.ts";
import { fenced } from "../../models/task-prompt.ts";
import { differencesIn, evidenceAbout, fencedDifferences } from "./evidence.ts";
import { isTriggered, joinsGeneralPass, loadLenses } from "./lenses.ts";
import { fencedChange, fencedIntent, fencedRows, lensSection, PREAMBLE } from "./prompts.ts";
import { fencedCallers, fencedMentions, fencedTests, findNeighbours, mayBeShown } from "./related.ts";
import { orderForCycle, type ReviewBatch } from "./rules/batches.ts";
import { excerptOf, showsLine } from "./rules/excerpts.ts";
import { reviewScopeOf } from "./scope.ts";
import type { ReviewSession } from "./session.ts";
import { abridged, fencedLessons, fencedStandards, readStandards } from "./standards.ts";

const ROWS_NEAR_A_CLAIM = 20;
const ROWS_NEAR_OTHER_EDITS = 2;

/** The opening of every review of one batch. What batches share comes first, for providers' prompt caches. */
export async function gatherMaterial(batch: ReviewBatch, session: ReviewSession, cycle = 1): Promise<string> {
  const { change, context } = session;
  const files = change.files.filter((file) => batch.some(({ path }) => path === file.path));
  const paths = files.map(({ path }) => path);
  return [
    ...(await opening(session)),
    ...fencedStandards(await readStandards(paths, session), session),
    fencedChange(orderForCycle(cycle, batch)),
    ...otherFiles(batch, session),
    ...(await fencedCallers(files, context)),
    ...evidenceAbout(paths, session),
  ].join("\n\n");
}

/** All that it takes to judge one claim: its code, the rules that it rests on, and related edits up to `room` characters. */
export async function gatherClaimMaterial(
  claim: Claim,
  room: number,
  session: ReviewSession,
): Promise<string> {
  const { change, context } = session;
  const { file, line, issue } = claim;
  const { files } = reviewScopeOf(change.files);
  const changed = files.find(({ path }) => path === file);
  const stored = changed || !mayBeShown(file, context) ? undefined : await context.head.read(file);
  const text = changed?.after?.text ?? maskSecrets(stored ?? "");
  const parts = changed ? listingsOf(changed) : [];
  const part = parts.find((listing) => showsLine(listing, line));
  const own = excerptAround(
    line,
    part ?? { path: file, changedLines: 0, text: listingAround(file, text, line) },
    room,
  );
  const related = [
    ...parts.filter((other) => other !== part),
    ...(await findRelatedEdits(claim, files, session)),
  ];
  const excerpts = related.map((listing) => excerptOf(listing, { edits: ROWS_NEAR_OTHER_EDITS }));
  const edits = takeWithin(excerpts, room - own.text.length, ({ text }) => text.length);
  const cited = (await readStandards([file], session)).filter(({ path }) =>
    issue.includes(posix.basename(path)),
  );
  return [
    ...(await opening(session)),
    ...fencedStandards(cited, session),
    ...(await lensesBehind(claim, own, session)),
    ...(text ? [fenced("The code that it is about", own.text)] : []),
    ...(edits.length > 0 ? [fencedChange(edits)] : []),
    ...otherFiles([own, ...edits], session),
    ...(await fencedMentions(claim, text, context)),
    ...(await fencedTests(file, context)),
    ...fencedDifferences(differencesIn([file], session)),
  ].join("\n\n");
}

async function opening(session: ReviewSession): Promise<string[]> {
  const intent = abridged("the intent", session.change.intent.trim(), session);
  return [PREAMBLE, fencedIntent(intent), ...(await fencedLessons(session))];
}

/** With the file's other edits too, if there is room for them. */
function excerptAround(line: number, listing: CodeListing, room: number): CodeListing {
  const around = { line, rows: ROWS_NEAR_A_CLAIM };
  const whole = excerptOf(listing, { around, edits: ROWS_NEAR_OTHER_EDITS });
  return whole.text.length <= room ? whole : excerptOf(listing, { around });
}

/** The edits at a claim's other places, and then those next to its file by import. */
async function findRelatedEdits(
  { file, also = [] }: Claim,
  files: readonly ChangedFile[],
  { context }: ReviewSession,
): Promise<CodeListing[]> {
  const paths = new Set([...also.map(({ file }) => file), ...(await findNeighbours(file, context))]);
  paths.delete(file);
  return [...paths].flatMap((path) => files.filter((changed) => changed.path === path).flatMap(listingsOf));
}

/** The lens that it names, and the project's own, whose rules a verifier could not otherwise know. */
async function lensesBehind(claim: Claim, code: CodeListing, { context }: ReviewSession): Promise<string[]> {
  return (await loadLenses(context.base))
    .filter((lens) => lens.name === claim.lens || (joinsGeneralPass(lens) && isTriggered(lens, [code])))
    .filter(({ shadow }) => !shadow)
    .map(lensSection);
}

function otherFiles(shown: readonly CodeListing[], { change }: ReviewSession): string[] {
  const others = change.files.filter((file) => !shown.some(({ path }) => path === file.path));
  return fencedRows(
    "Also changed, and not shown here",
    others.map((file) => `${JSON.stringify(file.path)} (${file.status})`),
  );
}
