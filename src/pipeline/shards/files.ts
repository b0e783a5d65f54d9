import fs from "node:fs";
import { UsageError } from "../../core/errors.ts";
import type { Verdict } from "../../core/verdict.ts";
import { Repository } from "../../platform/git/repository.ts";
import { readVerdictFile } from "../verdicts/file.ts";
import { saveLastRun } from "../verdicts/last-run.ts";
import { SHARD_RECORD } from "../verdicts/schema.ts";
import { mergeShards } from "./merge.ts";
import { settleMergedReceipt } from "./receipt.ts";
import { recordTimes } from "./times.ts";

const REWRITE =
  'Fetch the file again, or write it with "proofmark run --shard I/N --format json --output FILE".';

/**
 * Merges the shards' files, and records their times in the file `times`. In a repository, the verdict earns its
 * receipt and is kept as the last run. A machine that died wrote no file, so one that does not exist is taken for a
 * missing shard if there is any.
 */
export async function mergeFiles(files: readonly string[], times?: string): Promise<Verdict> {
  const absent = files.filter((file) => !fs.existsSync(file));
  const present = files.filter((file) => !absent.includes(file));
  const verdicts: Verdict[] = [];
  for (const file of present) verdicts.push(await readShard(file));
  const merged = verdicts.length > 0 ? mergeShards(verdicts, present) : undefined;
  if (!merged || (absent.length > 0 && !merged.missingShards)) {
    throw new UsageError(
      `There is no file ${absent[0]}.`,
      "Name the files that the shards wrote with --output.",
    );
  }
  if (times !== undefined) await recordTimes(times, verdicts);
  const verdict = {
    ...merged,
    notes: [...merged.notes, ...absent.map((file) => `There is no file ${file}.`)],
  };
  const repository = await Repository.open(".").catch(() => undefined);
  if (!repository) return verdict;
  const shards = verdicts.flatMap(({ shard }) => shard ?? []);
  const settled = { ...verdict, receipt: await settleMergedReceipt(verdict, shards, repository) };
  await saveLastRun(repository, settled);
  return settled;
}

async function readShard(file: string): Promise<Verdict> {
  const verdict = await readVerdictFile(file, REWRITE);
  // Merging says what is wrong with a verdict that is no shard, or one of another version.
  const [issue] = (verdict.shard?.version === 2 && SHARD_RECORD.safeParse(verdict.shard).error?.issues) || [];
  if (!issue) return verdict;
  throw new UsageError(
    `${file} is damaged (${["shard", ...issue.path].join(".")}: ${issue.message}).`,
    REWRITE,
  );
}
