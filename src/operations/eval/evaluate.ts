import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import {
  CODE_FORGE_FILE,
  CONFIG_FILES,
  type Config,
  DEFAULT_CONFIG,
  type Settings,
  withSettings,
} from "../../config/config.ts";
import { loadPersonalSettings } from "../../config/load.ts";
import { reviewerOf, withReviewer } from "../../config/models.ts";
import { projectSchema } from "../../config/schema.ts";
import { UsageError } from "../../core/errors.ts";
import type { Profile } from "../../core/gates.ts";
import { withFullPaths } from "../../models/command.ts";
import { shippedPath, VERSION } from "../../platform/package.ts";
import type { Arm } from "./arms.ts";
import { readSet, readYaml } from "./cases.ts";
import type { EvalRepoOptions } from "./checkout.ts";
import { judgeMatches, type MatchJudge } from "./match-judge.ts";
import { type CaseReview, type EvalUsage, reviewAll, usageOf } from "./reviews.ts";
import {
  type CaseScore,
  type EvalFinding,
  type EvalTotals,
  type LabelMatch,
  pairByPlace,
  scoreCase,
  totalsOf,
} from "./score.ts";

export interface EvalOptions extends EvalRepoOptions {
  set?: string;
  case?: string[];
  profile?: Profile;
  model?: string;
  judge?: string;
  /** Scores a plain request to the same model too. */
  baseline?: boolean;
  dir?: string;
  signal: AbortSignal;
  progress(doing: string): void;
}

export interface ArmScore extends EvalUsage {
  totals: EvalTotals;
  cases: CaseScore[];
}

/** Scores are given only for a whole run: leaving out the cases that failed would flatter the reviewer. */
export type Evaluation = { version: 1 } & (
  | { status: "waiting"; stage: "review" | "judge"; checkouts: string[] }
  | { status: "error"; faults: string[] }
  | ({ status: "scored"; profile: Profile; matching: "place" | "judge"; baseline?: ArmScore } & ArmScore)
);

export async function evaluate(options: EvalOptions): Promise<Evaluation> {
  const cases = readSet(options.set ?? shippedPath("eval-set"), options.case);
  const own = withSettings(withAbsoluteCommands(await loadOwnConfig()), { profile: options.profile });
  const config = withModel(own, options.model);
  const judgeConfig = options.judge === undefined ? undefined : withModel(own, options.judge);
  const cacheHome = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  const dir = path.resolve(options.dir ?? path.join(cacheHome, "proofmark-eval", VERSION));
  fs.mkdirSync(dir, { recursive: true });

  const reviews = await reviewAll(cases, config, { ...options, dir });
  const checkouts = reviews
    .filter(({ outcome }) => outcome.kind === "waiting")
    .map(({ checkout }) => checkout);
  if (checkouts.length > 0) return { version: 1, status: "waiting", stage: "review", checkouts };
  const faults = reviews.flatMap(({ subject, arm, outcome }) =>
    outcome.kind === "failed" ? [`${subject.name} (${arm}): ${outcome.cause}`] : [],
  );
  if (faults.length > 0) return { version: 1, status: "error", faults };
  const judge = judgeConfig && {
    config: judgeConfig,
    folder: path.join(dir, "judge"),
    signal: options.signal,
  };
  return scoreReviews(reviews, config.profile, judge);
}

/** Every one of `reviews` is finished. */
async function scoreReviews(
  reviews: readonly CaseReview[],
  profile: Profile,
  judge?: MatchJudge,
): Promise<Evaluation> {
  const matches = judge
    ? await matchByJudge(reviews, judge)
    : reviews.flatMap((review) => pairByPlace(review.subject.labels, findingsOf(review)));
  if (!Array.isArray(matches)) return matches;

  const scoreArm = (arm: Arm): ArmScore => {
    const own = reviews.filter((review) => review.arm === arm);
    const cases = own.map((review) => scoreCase(review.subject, findingsOf(review), matches));
    cases.sort((a, b) => a.name.localeCompare(b.name));
    return { totals: totalsOf(cases), ...usageOf(own), cases };
  };
  const baseline = scoreArm("baseline");
  return {
    version: 1,
    status: "scored",
    profile,
    matching: judge ? "judge" : "place",
    ...scoreArm("review"),
    ...(baseline.cases.length > 0 && { baseline }),
  };
}

/** The matches in every review, or else the evaluation that says why they are not known yet. */
async function matchByJudge(
  reviews: readonly CaseReview[],
  judge: MatchJudge,
): Promise<LabelMatch[] | Evaluation> {
  const questions = reviews.flatMap((review) =>
    review.subject.labels.map((label) => ({ label, findings: findingsOf(review) })),
  );
  const matches: LabelMatch[] = [];
  for (const answer of await judgeMatches(questions, judge)) {
    if (answer.kind === "waiting")
      return { version: 1, status: "waiting", stage: "judge", checkouts: [judge.folder] };
    if (answer.kind === "failed")
      return { version: 1, status: "error", faults: [`The judge: ${answer.cause}`] };
    matches.push(...answer.value);
  }
  return matches;
}

function findingsOf({ outcome }: CaseReview): EvalFinding[] {
  return outcome.kind === "reviewed" ? outcome.findings : [];
}

/** The file as it is on disk, committed or not: trying out settings is what an evaluation is for. */
async function loadOwnConfig(): Promise<Config> {
  const file = CONFIG_FILES.find((name) => name !== CODE_FORGE_FILE && fs.existsSync(name));
  const personal = withSettings(DEFAULT_CONFIG, await loadPersonalSettings());
  return file ? withSettings(personal, readYaml<Settings>(file, projectSchema)) : personal;
}

/** Each case is a repository of its own, which lacks the scripts that your `command` models name. */
function withAbsoluteCommands(config: Config): Config {
  const models = Object.entries(config.models).map(
    ([name, model]) => [name, model.provider === "command" ? withFullPaths(model) : model] as const,
  );
  return { ...config, models: Object.fromEntries(models) };
}

/** A score is of one model. */
function withoutFallbacks(config: Config): Config {
  const models = Object.entries(config.models).map(
    ([name, model]) => [name, "fallback" in model ? { ...model, fallback: [] } : model] as const,
  );
  return { ...config, models: Object.fromEntries(models) };
}

function withModel(own: Config, chosen: string | undefined): Config {
  const config = withoutFallbacks(withReviewer(own, chosen));
  if (reviewerOf(config)) return config;
  throw new UsageError(
    "There is no reviewer to score.",
    "Add one under `models` in this folder's proofmark.yaml, or pass --model provider/model.",
  );
}
