import { type Config, withSettings } from "../config/config.ts";
import { looseningsOf } from "../config/loosening.ts";
import { codeTreesOf } from "../core/change.ts";
import { messageOf } from "../core/errors.ts";
import { GATE_NAMES } from "../core/gates.ts";
import { nameOfShard, type ReceiptGrounds } from "../core/shard.ts";
import type { ReceiptOutcome, Verdict } from "../core/verdict.ts";
import type { Repository } from "../platform/git/repository.ts";
import { VERSION } from "../platform/package.ts";
import { recordEnvironment } from "../state/receipts/environment.ts";
import { receiptFor, type TreeRange } from "../state/receipts/receipt.ts";
import { whyInsufficient } from "../state/receipts/requirements.ts";
import { ReceiptStore } from "../state/receipts/store.ts";
import type { ExecutedStep } from "./execute.ts";
import { isNarrowed, type JudgeOptions } from "./options.ts";
import { type PipelineRun, SKIPPED_BEFORE_FROM } from "./run-gate.ts";

/**
 * Stores the receipt of a complete run that passed. `rules` is the repository's configuration, without what
 * the call laid over it. Undefined where nobody would expect a receipt.
 */
export async function issueOrWithdrawReceipt(
  verdict: Verdict,
  executed: readonly ExecutedStep[],
  run: PipelineRun,
  rules: Config,
  options: JudgeOptions,
): Promise<ReceiptOutcome | undefined> {
  const { job = "run", shard } = options;
  if (job !== "run") return undefined;
  const grounds = groundsOf(verdict, executed, run, rules, options);
  const shortfall = shard ? `this is only shard ${nameOfShard(shard)}` : grounds.shortfall;
  const judged = { repository: run.repository, code: codeTreesOf(run.change), rules };
  return settleReceipt(verdict, { ...grounds, shortfall }, judged);
}

export function groundsOf(
  verdict: Verdict,
  executed: readonly ExecutedStep[],
  { repository, config, inputs }: PipelineRun,
  rules: Config,
  options: JudgeOptions,
): ReceiptGrounds {
  return {
    unproven: executed.find(({ result }) => result.unproven)?.result.unproven,
    shortfall: whyNoReceipt(verdict, rules, options),
    gatesOff: GATE_NAMES.filter((gate) => config.gates[gate] === "off"),
    environment: recordEnvironment(repository.root, inputs),
  };
}

/** Stores, withdraws or denies the receipt of a verdict, whether one machine reached it or several `shards`. */
export async function settleReceipt(
  verdict: Verdict,
  { unproven, shortfall, ...stated }: ReceiptGrounds & { shards?: number },
  { repository, code, rules }: { repository: Repository; code: TreeRange; rules: Config },
): Promise<ReceiptOutcome | undefined> {
  if (code.base === code.tree) return undefined;
  const store = new ReceiptStore(repository, "earned");
  if (unproven) {
    await store.deny(code, unproven);
    return { earned: false, reason: unproven };
  }
  if (shortfall) return verdict.passed ? { earned: false, reason: shortfall } : undefined;

  const waivers = verdict.waivers?.filter(({ applied }) => applied).map(({ id }) => id) ?? [];
  const receipt = receiptFor(verdict, {
    ...stated,
    code,
    waivers,
    proofmark: VERSION,
    issuedAt: new Date().toISOString(),
  });
  if (verdict.status === "fail") store.withdraw(receipt);
  if (!verdict.passed) return undefined;
  try {
    await store.put(receipt);
  } catch (error) {
    return { earned: false, reason: `it could not be stored (${messageOf(error)})` };
  }
  return { earned: true, reason: whyInsufficient(receipt, { config: rules, waived: new Set(waivers) }) };
}

function whyNoReceipt({ gates }: Verdict, rules: Config, options: JudgeOptions): string | undefined {
  const { settings = {} } = options;
  if (isNarrowed(options)) return "this run was narrowed";
  const unrun = gates.filter((row) => row.reason === SKIPPED_BEFORE_FROM).map((row) => row.gate);
  if (unrun.length > 0) return `--from left out ${unrun.join(", ")}`;
  // The profile is on the receipt, for whoever reads it to weigh.
  const loosened = looseningsOf(rules, withSettings(rules, settings)).find(({ key }) => key[0] !== "profile");
  return loosened && `in this call, ${loosened.key.join(".")} ${loosened.how}`;
}
