import { modelNamed, reviewerName } from "../../config/models.ts";
import type { Change } from "../../core/change.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { digest } from "../../core/hash.ts";
import { tidyFacts } from "../../core/review/learned.ts";
import type { ReviewSubject } from "../../core/review/rounds.ts";
import type { ReviewSummary } from "../../core/review/summary.ts";
import { clip, count, squeeze } from "../../core/text.ts";
import { effectsOf } from "../../languages/effects.ts";
import { withModelClient } from "../../models/client.ts";
import { haltFile } from "../../state/halt.ts";
import { reviewHistoryFile } from "../../state/review-history.ts";
import type { GateContext } from "../gate.ts";
import { runAdvisoryLanes } from "./advisory/index.ts";
import { type ReviewRound, runReview } from "./round.ts";
import { mergeClaims } from "./rules/merge-claims.ts";
import { withWaivers } from "./run-cycles.ts";
import { reviewScopeOf } from "./scope.ts";
import { changedText, type ReviewSession } from "./session.ts";

const LONGEST_SUMMARY = 600;

const NOT_INDEPENDENT =
  "`review.required: independent` refuses a review by the agent that is at work on the change. " +
  "Name another reviewer under `models`.";

export function reviewChange(change: Change, context: GateContext): Promise<GateResult> {
  return withModelClient(change, context, async (client) => {
    const subject = subjectOf(change, context);
    const session: ReviewSession = {
      change,
      context,
      client,
      code: subject.code,
      passes: [],
      accounts: [],
      dropped: [],
      shadowed: [],
      faults: new Set(lacksIndependence(context) ? [NOT_INDEPENDENT] : []),
      warnings: new Set(),
      waiting: new Set(),
    };
    const result = await reviewCode(subject, session);
    return runAdvisoryLanes(result, { change, context, client }, session.shadowed);
  });
}

async function reviewCode(subject: ReviewSubject, session: ReviewSession): Promise<GateResult> {
  const { files, leftOut } = reviewScopeOf(session.change.files, session.context.config.review.prose);
  if (files.length === 0) return { ...skipped("the change holds no code to review"), leftOut };
  if (session.faults.size > 0) return { findings: [], faults: [...session.faults] };
  const halted = readHaltMessage(session.context);
  if (halted) return { findings: readOpenFindings(session), halted };

  const result = resultOf(await runReview(files, subject, session), session);
  const summary = `${count(files.length, "file")}, ${count(session.passes.length, "pass", "passes")}`;
  return { ...result, summary, leftOut, halted: readHaltMessage(session.context) };
}

/** The person who is called in needs to see what the review stopped on. */
function readOpenFindings(session: ReviewSession): GateResult["findings"] {
  const open = reviewHistoryFile(session.context.repository)
    .read()
    .tracked.flatMap(({ claim, fixed }) => (fixed ? [] : { ...claim, binding: true }));
  return mergeClaims(withWaivers(open, session));
}

function resultOf({ claims, accepted, review }: ReviewRound, session: ReviewSession): GateResult {
  const { context, client, waiting } = session;
  return {
    findings: mergeClaims(claims, (file) => changedText(file, session)),
    faults: [...session.faults],
    ...(waiting.size > 0 && {
      waiting: `${count(waiting.size, "task")} for your agent: see "proofmark task next", then run again`,
    }),
    cached: client.usage.calls === 0 && waiting.size === 0,
    review: {
      profile: context.config.profile,
      deep: context.config.review.deep ?? false,
      ...accountOf(session),
      cleanCycles: review.cleanCycles,
      round: review.round,
      calls: client.usage.calls,
      tokens: client.usage.tokens,
      models: [...client.models].sort(),
      selfReviewed: client.selfReviewed,
      passes: session.passes,
      accepted: accepted.map(({ claim: { file, line, issue }, fixed }) => ({
        file,
        line,
        issue,
        reason: fixed?.evidence ?? "",
      })),
      advisory: [],
      dropped: session.dropped,
      warnings: [...client.warnings, ...session.warnings],
    },
  };
}

function accountOf({ accounts }: ReviewSession): Pick<ReviewSummary, "summary" | "learned"> {
  const summary = accounts.map((account) => squeeze(account.summary)).find(Boolean);
  const learned = tidyFacts(accounts.flatMap((account) => account.learned));
  return {
    ...(summary && { summary: clip(summary, LONGEST_SUMMARY) }),
    ...(learned.length > 0 && { learned }),
  };
}

function subjectOf({ files }: Change, { config }: GateContext): ReviewSubject {
  const versions = files
    .filter((file) => effectsOf(file).includes("code"))
    .map(({ path, before, after }) => [path, digest(before?.blob ?? "", after?.blob ?? "").slice(0, 16)]);
  const depth = config.profile + (config.review.deep ? " deep" : "");
  return { code: digest(versions), depth, files: Object.fromEntries(versions) };
}

function lacksIndependence({ config }: GateContext): boolean {
  const { required, passes } = config.review;
  const names = [reviewerName(config), ...Object.values(passes)];
  return required === "independent" && names.some((name) => modelNamed(config, name)?.provider === "agent");
}

function readHaltMessage({ repository }: GateContext): string | undefined {
  const { halted } = haltFile(repository).read();
  return halted && `${halted}; a person must decide, then run "proofmark unblock --why TEXT"`;
}
