import path from "node:path";
import type { Verdict } from "../../../core/verdict.ts";
import { readVerdictFile } from "../../../pipeline/verdicts/file.ts";
import { describeDrift, readLastRun } from "../../../pipeline/verdicts/recall.ts";
import { saveReport } from "../../../pipeline/verdicts/saved-reports.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { sanitizeLine } from "../../../reports/sanitize.ts";
import { type OutputFlags, writeVerdict } from "../../output.ts";

export interface ReportFlags extends OutputFlags {
  save?: boolean;
}

export async function writeReport(file: string | undefined, flags: ReportFlags): Promise<void> {
  const { verdict, drift } =
    file === undefined ? await loadLastRun() : { verdict: await readVerdictFile(file) };
  const saved = flags.save ? await save(verdict) : undefined;
  const written = [saved, flags.output]
    .flatMap((name) => (name ? `Wrote ${sanitizeLine(name)}\n` : []))
    .join("");
  const isForPerson = !flags.json && (flags.format ?? "text") === "text";
  if (drift && (written || !isForPerson)) process.stderr.write(`${sanitizeLine(drift)}\n`);
  if (saved && !isForPerson && !flags.output) process.stderr.write(written);
  await writeVerdict({ ...verdict, ...(saved && { saved }) }, flags, written);
}

async function loadLastRun(): Promise<{ verdict: Verdict; drift?: string }> {
  const repository = await Repository.open(".");
  const verdict = await readLastRun(repository);
  const drift = await describeDrift(repository, verdict);
  return { verdict: drift ? { ...verdict, notes: [drift, ...verdict.notes] } : verdict, drift };
}

async function save(verdict: Verdict): Promise<string> {
  const repository = await Repository.open(".");
  return path.relative(".", path.join(repository.root, await saveReport(repository, verdict)));
}
