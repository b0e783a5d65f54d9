import { randomUUID } from "node:crypto";
import path from "node:path";
import type { Config } from "../../config/config.ts";
import { digest } from "../../core/hash.ts";
import { sumOf } from "../../core/lists.ts";
import type { Verdict } from "../../core/verdict.ts";
import { judge } from "../../pipeline/judge.ts";
import { StateFile } from "../../platform/state-file.ts";
import type { EvalCase } from "./cases.ts";
import { checkOut, type EvalRepoOptions } from "./checkout.ts";
import type { EvalFinding } from "./score.ts";

export interface EvalUsage {
  calls: number;
  tokens: { input: number; output: number };
}

type CaseOutcome =
  { kind: "reviewed"; findings: EvalFinding[] } | { kind: "waiting" } | { kind: "failed"; cause: string };

export interface CaseReview {
  subject: EvalCase;
  checkout: string;
  outcome: CaseOutcome;
  /** Summed over every run that worked on the case. */
  usage: EvalUsage;
}

interface EvalState {
  version: 1;
  /** Keeps a case's folder name from being worked out from the set. */
  salt: string;
  cases: Record<string, Pick<CaseReview, "outcome" | "usage">>;
}

interface CaseReviewOptions extends EvalRepoOptions {
  dir: string;
  signal: AbortSignal;
  progress(doing: string): void;
}

export function totalUsage(usages: readonly EvalUsage[]): EvalUsage {
  return {
    calls: sumOf(usages, ({ calls }) => calls),
    tokens: {
      input: sumOf(usages, ({ tokens }) => tokens.input),
      output: sumOf(usages, ({ tokens }) => tokens.output),
    },
  };
}

/** Reviews each case that these settings have not reviewed yet, in an order that says nothing about it. */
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
  const { profile, models, review } = config;
  const settings = { profile, models, review: { ...review, required: true } };
  const keyed = cases.map((subject) => {
    const identity = JSON.stringify([settings, subject.name, subject.intent, subject.source]);
    return { subject, key: digest(salt, identity).slice(0, 12) };
  });

  const reviews: CaseReview[] = [];
  for (const { subject, key } of keyed.sort((a, b) => a.key.localeCompare(b.key))) {
    const checkout = path.join(options.dir, "checkouts", key);
    let record = earlier[key];
    if (record?.outcome.kind !== "reviewed") {
      options.progress(`Reviewing ${key} (${reviews.length + 1} of ${cases.length})`);
      await checkOut(checkout, subject.source, options);
      const verdict = await judge({
        cwd: checkout,
        only: ["review"],
        change: { kind: "base", ref: "HEAD~1" },
        intent: subject.intent,
        settings,
        signal: options.signal,
      });
      const usage = totalUsage([record?.usage ?? [], verdict.review ?? []].flat());
      const latest = { outcome: outcomeOf(verdict), usage };
      await file.update((state) => ({ ...state, cases: { ...state.cases, [key]: latest } }));
      record = latest;
    }
    reviews.push({ subject, checkout, ...record });
  }
  return reviews;
}

function outcomeOf({ gates, findings, review }: Verdict): CaseOutcome {
  const row = gates.find(({ gate }) => gate === "review");
  if (row?.result === "WAITING") return { kind: "waiting" };
  if (!review || row?.faults?.length || row?.result === "ERROR") {
    return { kind: "failed", cause: row?.faults?.join(" ") || row?.reason || "The review did not run." };
  }
  const remarks = findings
    .filter(({ gate }) => gate === "review")
    .map(({ file, line, severity, issue, blocking }) => ({ file, line, severity, issue, blocking }));
  return { kind: "reviewed", findings: remarks };
}
