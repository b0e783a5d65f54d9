import { type ChangedFile, changedLineCount } from "../../core/change.ts";
import { batchesOf } from "../../core/review/batches.ts";
import { outcomeOf, ruled } from "../../core/review/blocking.ts";
import type { Claim } from "../../core/review/claim.ts";
import { scheduleOf } from "../../core/review/cycles.ts";
import { afterReview } from "../../core/review/halt.ts";
import { footingOf, isSetback, type PastReview, type Subject, withReview } from "../../core/review/rounds.ts";
import { identityOf, type Tracked } from "../../core/review/tracking.ts";
import { importGraphOf } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { distrustsEarlierReviews } from "../../models/agent/ci.ts";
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
  const isApart = await isAudit(context);
  const { history, tracked } = isApart ? { history: [], tracked: [] } : reviewFile(context.repository).read();
  const footing = footingOf(subject, history, (path) => roleOf(path) === "test");
  if (context.earlier.some(({ gate, blocking }) => blocking && isSetback(gate))) footing.keptCycles = 0;
  const isDistrusted = distrustsEarlierReviews(context.repository);
  if (isDistrusted) footing.keptCycles = 0;

  // A waived claim stays in the state untouched, and so is open again if its waiver goes.
  const unwaived = withWaivers(tracked, session).filter(({ claim }) => !claim.waiver);
  const followed = await inTurns(unwaived, (item) =>
    followUp(isDistrusted ? { ...item, fixed: undefined } : item, session),
  );
  const having = (standing: FollowUp["standing"]): Tracked[] =>
    followed.filter((item) => item.standing === standing).map((item) => item.tracked);
  const carried = ({ claim }: Tracked): Claim => ({ ...claim, carried: true });
  const inherited = having("open").filter(({ raisedOn }) => raisedOn !== subject.code);

  const deep = options.deep ?? false;
  const schedule = scheduleOf(
    profile,
    passesOf(await panelFor(files, { profile, deep }, context)),
    options.cycles,
  );
  const bar = { profile, deep, round: footing.round, changedLines: changedLineCount(files) };
  const graph = await importGraphOf(context.head, context);
  const course = {
    schedule,
    batches: batchesOf(files, (path) => graph.importsOf(path)),
    bar,
    keptCycles: footing.keptCycles,
  };
  const run = await runCycles({ ...course, inherited: inherited.map(carried) }, session);

  // What awaits its recheck is shown, but has no evidence on this code, and so does not block.
  const undecided = having("undecided").map((item) => ({ ...carried(item), evidence: undefined }));
  const claims = ruled(withOpen(undecided, withOpen(run.claims, having("open").map(carried))), bar);
  const outcome = outcomeOf(claims, isComplete(session));
  const most = {
    clean: schedule.cycles,
    minor: schedule.cycles - 1,
    undecided: schedule.cycles - 1,
    major: 0,
  };
  const found = [...new Set(claims.filter(({ waiver }) => !waiver).map(({ file }) => file))];
  const review = {
    ...subject,
    ...footing,
    outcome,
    found,
    cleanCycles: Math.min(run.cleanCycles, most[outcome]),
  };
  if (!isApart) await record(review, followed, await raisedAmong(claims, files, session), session);

  const standing = new Set(claims.map(identityOf));
  return {
    claims,
    review,
    accepted: having("accepted").filter(({ claim }) => !standing.has(identityOf(claim))),
  };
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
