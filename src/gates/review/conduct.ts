import { type ChangedFile, changedLineCount } from "../../core/change.ts";
import { batchesOf } from "../../core/review/batches.ts";
import { outcomeOf, ruled } from "../../core/review/blocking.ts";
import type { Claim } from "../../core/review/claim.ts";
import { scheduleOf } from "../../core/review/cycles.ts";
import { afterReview } from "../../core/review/halt.ts";
import {
  type Footing,
  footingOf,
  isSetback,
  type PastReview,
  type Subject,
  withReview,
} from "../../core/review/rounds.ts";
import { identityOf, type Tracked } from "../../core/review/tracking.ts";
import { importGraphOf } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { distrustsEarlierReviews } from "../../models/agent/tasks.ts";
import { isAudit, workBehind } from "./branch-work.ts";
import { runCycles, withOpen, withWaivers } from "./cycles.ts";
import { type Panel, panelFor } from "./panel.ts";
import { type FollowUp, followUp } from "./recheck.ts";
import { inTurns, isComplete, type Session } from "./session.ts";
import { haltFile, reviewFile } from "./state.ts";
import { vicinityOf } from "./vicinity.ts";

export interface Conducted {
  claims: Claim[];
  accepted: Tracked[];
  review: PastReview;
}

/** Reviews `files` in the light of the branch's earlier reviews, and records the result for the later ones. */
export async function conduct(files: ChangedFile[], subject: Subject, session: Session): Promise<Conducted> {
  const { context } = session;
  const { profile, review: options } = context.config;
  const deep = options.deep ?? false;
  const standsAlone = await isAudit(context);
  const past = standsAlone ? { history: [], tracked: [] } : reviewFile(context.repository).read();
  const { footing, followed } = await takeUp(past, subject, session);
  const having = (standing: FollowUp["standing"]): Tracked[] =>
    followed.filter((item) => item.standing === standing).map((item) => item.tracked);

  const panel = await panelFor(files, { profile, deep }, context);
  const graph = await importGraphOf(context.head, context);
  const course = {
    schedule: scheduleOf(profile, passesOf(panel), options.cycles),
    batches: batchesOf(files, (path) => graph.importsOf(path)),
    bar: { profile, deep, round: footing.round, changedLines: changedLineCount(files) },
    keptCycles: footing.keptCycles,
    inherited: having("open")
      .filter(({ raisedOn }) => raisedOn !== subject.code)
      .map(carried),
  };
  const run = await runCycles(course, session);

  // What awaits its recheck is shown, but has no evidence on this code, and so does not block.
  const undecided = having("undecided").map((item) => ({ ...carried(item), evidence: undefined }));
  const claims = ruled(withOpen(undecided, withOpen(run.claims, having("open").map(carried))), course.bar);
  const outcome = outcomeOf(claims, isComplete(session));
  const review = {
    ...subject,
    ...footing,
    outcome,
    found: [...new Set(claims.filter(({ waiver }) => !waiver).map(({ file }) => file))],
    cleanCycles: Math.min(run.cleanCycles, mostCleanCycles(outcome, course.schedule.cycles)),
  };
  if (!standsAlone) await record(review, followed, await raisedAmong(claims, files, session), session);

  const standing = new Set(claims.map(identityOf));
  return {
    claims,
    review,
    accepted: having("accepted").filter(({ claim }) => !standing.has(identityOf(claim))),
  };
}

/** Where the branch's earlier reviews leave this one: its round, its clean cycles, and the fate of their claims. */
async function takeUp(
  { history, tracked }: { history: PastReview[]; tracked: Tracked[] },
  subject: Subject,
  session: Session,
): Promise<{ footing: Footing; followed: FollowUp[] }> {
  const { earlier, repository } = session.context;
  const footing = footingOf(subject, history, (path) => roleOf(path) === "test");
  const isDistrusted = distrustsEarlierReviews(repository);
  const hasSetback = earlier.some(({ gate, blocking }) => blocking && isSetback(gate));

  // A waived claim stays in the state untouched, and so is open again if its waiver goes.
  const unwaived = withWaivers(tracked, session).filter(({ claim }) => !claim.waiver);
  const followed = await inTurns(unwaived, (item) =>
    followUp(isDistrusted ? { ...item, fixed: undefined } : item, session),
  );
  return { footing: isDistrusted || hasSetback ? { ...footing, keptCycles: 0 } : footing, followed };
}

function carried({ claim }: Tracked): Claim {
  return { ...claim, carried: true };
}

/** Only a clean review may count all its cycles, so that any other leaves the next at least one to run. */
function mostCleanCycles(outcome: PastReview["outcome"], cycles: number): number {
  return { clean: cycles, minor: cycles - 1, undecided: cycles - 1, major: 0 }[outcome];
}

/** Shadow lenses ride with their own pass, and so cost no call. */
function passesOf({ passes, shadow }: Panel): Panel["passes"] {
  return passes.map(({ name, lenses }) => ({
    name,
    lenses: [...lenses, ...shadow.filter(({ pass }) => name === "quick" || pass === name)],
  }));
}

function raisedAmong(claims: Claim[], files: ChangedFile[], { context, code }: Session): Promise<Tracked[]> {
  return inTurns(
    claims.filter((claim) => claim.binding && !claim.carried),
    async ({ binding: _binding, ...claim }) => ({
      claim,
      raisedOn: code,
      work: await workBehind(claim.file, files, context),
      standsIn: [await vicinityOf(claim.file, context)],
    }),
  );
}

async function record(
  review: PastReview,
  followed: FollowUp[],
  raised: Tracked[],
  session: Session,
): Promise<void> {
  const { repository, config } = session.context;
  // Laid over the state as it is by now, so that what another run has raised meanwhile is kept.
  await reviewFile(repository).update((state) => {
    const byClaim = new Map(state.tracked.map((item) => [identityOf(item.claim), item]));
    for (const { standing, was, tracked } of followed) {
      byClaim.delete(was);
      if (standing !== "gone") byClaim.set(identityOf(tracked.claim), tracked);
    }
    for (const item of raised) {
      const before = byClaim.get(identityOf(item.claim))?.standsIn ?? [];
      byClaim.set(identityOf(item.claim), { ...item, standsIn: [...before, ...item.standsIn] });
    }
    return { ...state, history: withReview(state.history, review), tracked: [...byClaim.values()] };
  });
  if (config.gates.review === "warn" || !isComplete(session)) return;
  await haltFile(repository).update((halt) => afterReview(halt, review.code, review.outcome));
}
