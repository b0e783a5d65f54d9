import { labelOf } from "../config/config.ts";
import { reviewerOf } from "../config/models.ts";
import { explanationOf } from "../core/errors.ts";
import type { Verdict } from "../core/verdict.ts";
import type { RunContext } from "../ledger/record.ts";
import { branchOf } from "../platform/git/branch.ts";
import type { JudgeOptions } from "./options.ts";
import type { Run } from "./run-gate.ts";

/** Writes a run to the ledger. Whatever goes wrong there, the verdict gains a note and nothing else. */
export async function recorded(verdict: Verdict, run: Run, options: JudgeOptions): Promise<Verdict> {
  const notes = [...verdict.notes];
  try {
    // Loaded here, so that a platform with no build of the native library still gets its verdict.
    const [{ DamagedLedger, withDatabase }, { recordRun }] = await Promise.all([
      import("../ledger/database.ts"),
      import("../ledger/record.ts"),
    ]);
    const record = (): Promise<void> =>
      withDatabase(run.repository, (db) => recordRun(db, verdict, contextOf(run, options)));
    await record().catch((error: unknown) => {
      if (!(error instanceof DamagedLedger)) throw error;
      notes.push(explanationOf(error));
      return record();
    });
  } catch (error) {
    notes.push(`This run was not recorded. ${explanationOf(error)}`);
  }
  return { ...verdict, notes };
}

function contextOf({ repository, change, config }: Run, options: JudgeOptions): RunContext {
  const prices = Object.values(config.models).flatMap((model) =>
    "price" in model && model.price ? [[labelOf(model), model.price] as const] : [],
  );
  const reviewer = reviewerOf(config);
  return {
    root: repository.root,
    branch: branchOf(repository) ?? repository.gitDir,
    change,
    selection: options.change?.kind ?? "uncommitted",
    isNarrowed: Boolean(options.paths?.length),
    prices: new Map(prices),
    reviewer: reviewer && "price" in reviewer ? labelOf(reviewer) : undefined,
  };
}
