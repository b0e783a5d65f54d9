// What makes a verdict one shard's.
import { addedLines } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { nameOfShard, type ReceiptGrounds, type Shard, type ShardRecord } from "../../core/shard.ts";
import type { Verdict } from "../../core/verdict.ts";
import { VERSION } from "../../platform/package.ts";
import type { ExecutedStep } from "../execute.ts";
import type { JudgeOptions } from "../options.ts";
import type { PipelineRun } from "../run-gate.ts";

export function noteOnShard(shard: Shard): string {
  const remedy = `Join the shards' JSON with "proofmark merge".`;
  return `This is shard ${nameOfShard(shard)}: a part of the run, and no verdict on the change. ${remedy}`;
}

export function asShard(
  verdict: Verdict,
  { index, count }: Shard,
  run: PipelineRun,
  executed: readonly ExecutedStep[],
  options: JudgeOptions,
  grounds: ReceiptGrounds,
): Verdict {
  const divided = executed.filter(({ step }) => step.share);
  const mutation = divided.find(({ step }) => step.gate === "mutation");
  const others = divided.filter((one) => one !== mutation);
  // Where a program lies is of no use on another machine, and may name the user.
  const environment = grounds.environment.map(({ kind, name, digest }) => ({ kind, name, digest }));
  const { inForce, added } = run.waivers;
  const shard: ShardRecord = {
    version: 2,
    index,
    count,
    proofmark: VERSION,
    job: options.job ?? "run",
    terms: termsOf(verdict, run, options),
    elsewhere: executed.filter(({ step }) => step.isElsewhere).map(({ step }) => step.gate),
    ...(mutation && { mutation: { mode: mutation.step.mode, result: mutation.result } }),
    shares: Object.fromEntries(others.map(({ step, result }) => [step.gate, { ...result, findings: [] }])),
    grounds: { ...grounds, environment },
    waivers: [...new Set([...added, ...inForce])].map((waiver) => ({
      ...waiver,
      added: added.includes(waiver),
      counts: inForce.includes(waiver),
      applied: false,
    })),
  };
  return { ...verdict, notes: [noteOnShard(shard), ...verdict.notes], shard };
}

/** Options come before the settings that they alter, so that an error names what the user typed. */
function termsOf(
  { gates }: Verdict,
  { change, config, waivers }: PipelineRun,
  options: JudgeOptions,
): ShardRecord["terms"] {
  // A digest of private terms would let anyone who has the file confirm a guess at them.
  const settings = { ...config, review: { ...config.review, privateTerms: [] } };
  const terms = {
    "the command": options.job ?? "run",
    "--only, --skip or --from": [gates.map(({ gate }) => gate), Boolean(options.only), options.from],
    "the profile": config.profile,
    "--hotfix": Boolean(options.hotfix),
    "--deep": Boolean(options.deep),
    "--model": options.model,
    "--intent": options.intent,
    "--oversee or --tag": config.review.oversight,
    "--draft-tests": Boolean(options.draftTests),
    "the time limit": options.timeLimit,
    "the waivers that count": waivers.inForce,
    ...Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [`"${key}" in the configuration`, value]),
    ),
    // Two releases of git may draw the same change differently, and the shares would then overlap or leave holes.
    "the paths or lines that they judged": change.files.map((file) => [file.path, [...addedLines(file)]]),
  };
  return Object.fromEntries(Object.entries(terms).map(([name, value]) => [name, digest(value).slice(0, 12)]));
}
