import { randomUUID } from "node:crypto";
import path from "node:path";
import type { Config, Settings } from "../../config/config.ts";
import { digest } from "../../core/hash.ts";
import { sumOf } from "../../core/lists.ts";
import type { TokenCounts } from "../../models/model.ts";
import { StateFile } from "../../platform/state-file.ts";
import { ARMS, type Arm, type CaseOutcome } from "./arms.ts";
import type { EvalCase } from "./cases.ts";
import { checkOut, type EvalRepoOptions } from "./checkout.ts";

export interface EvalUsage {
  /** Each task counts once, however often it was asked and whoever answered. */
  tasks: number;
  promptBytes: number;
  calls: number;
  tokens: TokenCounts;
}

/** What has come of one case in one arm, over every run that worked on it. */
interface CaseRecord {
  outcome: CaseOutcome;
  /** The bytes of each task's prompt, by the task's id. */
  prompts: Record<string, number>;
  costs: Pick<EvalUsage, "calls" | "tokens">[];
}

export interface CaseReview extends CaseRecord {
  subject: EvalCase;
  arm: Arm;
  checkout: string;
}

interface EvalState {
  version: 1;
  /** Keeps a case's folder name from being worked out from the set. */
  salt: string;
  cases: Record<string, CaseRecord>;
}

interface CaseReviewOptions extends EvalRepoOptions {
  dir: string;
  baseline?: boolean;
  signal: AbortSignal;
  progress(doing: string): void;
}

export function usageOf(records: readonly CaseRecord[]): EvalUsage {
  const sizes = records.flatMap(({ prompts }) => Object.values(prompts));
  const costs = records.flatMap((record) => record.costs);
  return {
    tasks: sizes.length,
    promptBytes: sumOf(sizes, (bytes) => bytes),
    calls: sumOf(costs, ({ calls }) => calls),
    tokens: {
      input: sumOf(costs, ({ tokens }) => tokens.input),
      output: sumOf(costs, ({ tokens }) => tokens.output),
    },
  };
}

/**
 * Reviews each case that these settings have not reviewed yet, in an order that says nothing about it. Each arm
 * has its own checkout, so that no reviewer meets another's tasks or replies.
 */
export async function reviewAll(
  cases: readonly EvalCase[],
  config: Config,
  options: CaseReviewOptions,
): Promise<CaseReview[]> {
  const file = new StateFile<EvalState>(path.join(options.dir, "state.json"), {
    version: 1,
    salt: "",
    cases: {},
  });
  const { salt, cases: earlier } = await file.update((state) => ({
    ...state,
    salt: state.salt || randomUUID(),
  }));
  const arms: Arm[] = options.baseline ? ["review", "baseline"] : ["review"];
  const keyed = arms.flatMap((arm) =>
    cases.map((subject) => {
      const identity = [arm, settingsFor(arm, config), subject.name, subject.intent, subject.source];
      return { subject, arm, key: digest(salt, JSON.stringify(identity)).slice(0, 12) };
    }),
  );

  const reviews: CaseReview[] = [];
  for (const { subject, arm, key } of keyed.sort((a, b) => a.key.localeCompare(b.key))) {
    const job = { subject, arm, checkout: path.join(options.dir, "checkouts", key) };
    let record = earlier[key];
    if (record?.outcome.kind !== "reviewed") {
      options.progress(`Reviewing ${key} (${reviews.length + 1} of ${keyed.length})`);
      await checkOut(job.checkout, subject.source, options);
      const latest = await resume({ ...job, ...record }, config, options.signal);
      await file.update((state) => ({ ...state, cases: { ...state.cases, [key]: latest } }));
      record = latest;
    }
    reviews.push({ ...job, ...record });
  }
  return reviews;
}

/** The baseline depends on the model alone, so one run of it serves every profile. */
function settingsFor(arm: Arm, { profile, models, review }: Config): Settings {
  if (arm === "baseline") return { models, review: { model: review.model, budget: review.budget } };
  return { profile, models, review: { ...review, required: true } };
}

async function resume(
  job: Omit<CaseReview, keyof CaseRecord> & Partial<CaseRecord>,
  config: Config,
  signal: AbortSignal,
): Promise<CaseRecord> {
  const prompts = { ...job.prompts };
  const { outcome, cost } = await ARMS[job.arm]({
    cwd: job.checkout,
    change: { kind: "base", ref: "HEAD~1" },
    intent: job.subject.intent,
    settings: settingsFor(job.arm, config),
    signal,
    onTask({ id, prompt }) {
      prompts[id] = Buffer.byteLength(prompt);
    },
  });
  const spent = cost ? [{ calls: cost.calls, tokens: cost.tokens }] : [];
  return { outcome, prompts, costs: [...(job.costs ?? []), ...spent] };
}
