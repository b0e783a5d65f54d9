import { type ChangedFile, changedLineCount } from "../../core/change.ts";
import { findGate } from "../../core/gates.ts";
import type { Claim } from "../../core/review/claim.ts";
import { scheduleOf } from "../../core/review/cycles.ts";
import {
  type PastReview,
  type ReviewSubject,
  type RoundStart,
  roundStartOf,
  withReview,
} from "../../core/review/rounds.ts";
import { claimIdentity, type TrackedClaim } from "../../core/review/tracking.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { distrustsEarlierReviews } from "../../models/agent-tasks.ts";
import { type CodeListing, listingsOf } from "../../models/listing.ts";
import { findCommit } from "../../platform/git/history.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { haltAfterReview, haltFile } from "../../state/halt.ts";
import { reviewHistoryFile } from "../../state/review-history.ts";
import type { GateContext } from "../gate.ts";
import { planPasses } from "./lenses.ts";
import { fingerprintEdits, fingerprintNearbyCode, type RecheckedClaim, recheckClaim } from "./recheck.ts";
import { batchesOf, briefListingsOf } from "./rules/batches.ts";
import { markBlocking, reviewOutcomeOf } from "./rules/blocking.ts";
import { runCycles, withOpen, withWaivers } from "./run-cycles.ts";
import { isComplete, mapConcurrently, type ReviewSession } from "./session.ts";

export interface ReviewRound {
  claims: Claim[];
  accepted: TrackedClaim[];
  review: PastReview;
}

/** Reviews `files` in the light of the branch's earlier reviews, and records the result for the later ones. */
export async function runReview(
  files: ChangedFile[],
  subject: ReviewSubject,
  session: ReviewSession,
): Promise<ReviewRound> {
  const { context } = session;
  const { profile, review: options } = context.config;
  const deep = options.deep ?? false;
  const standsAlone = await isFullAudit(context);
  const past = standsAlone ? { history: [], tracked: [] } : reviewHistoryFile(context.repository).read();
  const { start, followed } = await resumeFromHistory(past, subject, session);
  const having = (standing: RecheckedClaim["status"]): TrackedClaim[] =>
    followed.filter((item) => item.status === standing).map((item) => item.tracked);

  const passes = await planPasses(files, context);
  // Lenses ask about whole functions and their siblings. A general pass looks up what it needs.
  const isBrief = passes.every(({ isGeneral }) => isGeneral);
  const list = (file: ChangedFile): CodeListing[] =>
    isBrief ? briefListingsOf(file, roleOf(file.path) === "test") : listingsOf(file);
  const graph = await loadImportGraph(context.head, context);
  const plan = {
    schedule: scheduleOf(profile, passes, options.cycles),
    batches: batchesOf(files, (path) => graph.importsOf(path), list),
    bar: { profile, deep, round: start.round, changedLines: changedLineCount(files) },
    keptCycles: start.keptCycles,
    inherited: having("open")
      .filter(({ raisedOn }) => raisedOn !== subject.code)
      .map(carried),
  };
  const run = await runCycles(plan, session);

  // What awaits its recheck is shown, but has no evidence on this code, and so does not block.
  const undecided = having("undecided").map((item) => ({ ...carried(item), evidence: undefined }));
  const claims = markBlocking(
    withOpen(undecided, withOpen(run.claims, having("open").map(carried))),
    plan.bar,
  );
  const outcome = reviewOutcomeOf(claims, isComplete(session));
  const review = {
    ...subject,
    ...start,
    outcome,
    found: [...new Set(claims.filter(({ waiver }) => !waiver).map(({ file }) => file))],
    cleanCycles: Math.min(run.cleanCycles, mostCleanCycles(outcome, plan.schedule.cycles)),
  };
  if (!standsAlone)
    await saveReview(review, followed, await trackNewBlockers(claims, files, session), session);

  const standing = new Set(claims.map(claimIdentity));
  return {
    claims,
    review,
    accepted: having("accepted").filter(({ claim }) => !standing.has(claimIdentity(claim))),
  };
}

/** Where the branch's earlier reviews leave this one: its round, its clean cycles, and the fate of their claims. */
async function resumeFromHistory(
  { history, tracked }: { history: PastReview[]; tracked: TrackedClaim[] },
  subject: ReviewSubject,
  session: ReviewSession,
): Promise<{ start: RoundStart; followed: RecheckedClaim[] }> {
  const { earlier, repository } = session.context;
  const start = roundStartOf(subject, history, (path) => roleOf(path) === "test");
  const isDistrusted = distrustsEarlierReviews(repository);
  const isReset = earlier.some(({ gate, blocking }) => blocking && findGate(gate)?.resetsCleanCycles);

  // A waived claim stays in the state untouched, and so is open again if its waiver goes.
  const marked = withWaivers(
    tracked.map(({ claim }) => claim),
    session,
  );
  const unwaived = tracked.filter((_, index) => !marked[index]?.waiver);
  const followed = await mapConcurrently(unwaived, (item) =>
    recheckClaim(isDistrusted ? { ...item, fixed: undefined } : item, session),
  );
  return { start: isDistrusted || isReset ? { ...start, keptCycles: 0 } : start, followed };
}

/** `--full` judges all that was ever committed, which is not the branch's work. */
async function isFullAudit({ repository, base }: GateContext): Promise<boolean> {
  return base.id === (await emptyTree(repository)) && (await findCommit(repository, "HEAD")) !== undefined;
}

function carried({ claim }: TrackedClaim): Claim {
  return { ...claim, carried: true };
}

/** Only a clean review may count all its cycles, so that any other leaves the next at least one to run. */
function mostCleanCycles(outcome: PastReview["outcome"], cycles: number): number {
  return { clean: cycles, minor: cycles - 1, undecided: cycles - 1, major: 0 }[outcome];
}

function trackNewBlockers(
  claims: Claim[],
  files: ChangedFile[],
  { context, code }: ReviewSession,
): Promise<TrackedClaim[]> {
  return mapConcurrently(
    claims.filter((claim) => claim.binding && !claim.carried),
    async ({ binding: _binding, ...claim }) => ({
      claim,
      raisedOn: code,
      work: await fingerprintEdits(claim.file, files, context),
      standsIn: [await fingerprintNearbyCode(claim, context)],
    }),
  );
}

async function saveReview(
  review: PastReview,
  followed: RecheckedClaim[],
  raised: TrackedClaim[],
  session: ReviewSession,
): Promise<void> {
  const { repository, config } = session.context;
  // Laid over the state as it is by now, so that what another run has raised meanwhile is kept.
  await reviewHistoryFile(repository).update((state) => {
    const byClaim = new Map(state.tracked.map((item) => [claimIdentity(item.claim), item]));
    for (const { status: standing, was, tracked } of followed) {
      byClaim.delete(was);
      if (standing !== "gone") byClaim.set(claimIdentity(tracked.claim), tracked);
    }
    for (const item of raised) {
      const before = byClaim.get(claimIdentity(item.claim))?.standsIn ?? [];
      byClaim.set(claimIdentity(item.claim), { ...item, standsIn: [...before, ...item.standsIn] });
    }
    return { ...state, history: withReview(state.history, review), tracked: [...byClaim.values()] };
  });
  if (config.gates.review === "warn" || !isComplete(session)) return;
  await haltFile(repository).update((halt) => haltAfterReview(halt, review.code, review.outcome));
}
