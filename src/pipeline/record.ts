import { modelLabel } from "../config/config.ts";
import { chainOf, modelNamed, reviewerName } from "../config/models.ts";
import { explanationOf } from "../core/errors.ts";
import type { Verdict } from "../core/verdict.ts";
import { readBranchName } from "../platform/git/branch.ts";
import type { LedgerRunContext } from "../state/ledger/record.ts";
import type { JudgeOptions } from "./options.ts";
import type { PipelineRun } from "./run-gate.ts";

/** Writes a run to the ledger. Whatever goes wrong there, the verdict gains a note and nothing else. */
export async function recordInLedger(
  verdict: Verdict,
  run: PipelineRun,
  options: JudgeOptions,
): Promise<Verdict> {
  const notes = [...verdict.notes];
  try {
    // Loaded here, so that a platform with no build of the native library still gets its verdict.
    const [{ DamagedLedgerError, withDatabase }, { recordRun }] = await Promise.all([
      import("../state/ledger/database.ts"),
      import("../state/ledger/record.ts"),
    ]);
    const record = (): Promise<void> =>
      withDatabase(run.repository, (db) => recordRun(db, verdict, contextOf(verdict, run, options)));
    await record().catch((error: unknown) => {
      if (!(error instanceof DamagedLedgerError)) throw error;
      notes.push(explanationOf(error));
      return record();
    });
  } catch (error) {
    notes.push(`This run was not recorded. ${explanationOf(error)}`);
  }
  return { ...verdict, notes };
}

function contextOf(
  { review }: Verdict,
  { repository, change, config }: PipelineRun,
  options: JudgeOptions,
): LedgerRunContext {
  const prices = Object.values(config.models).flatMap((model) =>
    "price" in model && model.price ? [[modelLabel(model), model.price] as const] : [],
  );
  const reviewer = chainOf(config, reviewerName(config))
    .map((name) => modelNamed(config, name))
    .find((model) => model && "price" in model && review?.models.includes(modelLabel(model)));
  return {
    root: repository.root,
    branch: readBranchName(repository) ?? repository.gitDir,
    change,
    selection: options.change?.kind ?? "uncommitted",
    isNarrowed: Boolean(options.paths?.length),
    prices: new Map(prices),
    reviewer: reviewer && "price" in reviewer ? modelLabel(reviewer) : undefined,
  };
}
