// The file in which `merge` records how long each unit of work took, for the next run's shards to be balanced by.
import fs from "node:fs/promises";
import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.ts";
import { tryParseJson } from "../../core/json.ts";
import { distinctBy } from "../../core/lists.ts";
import { type RecordedTimes, TIMED_GATES } from "../../core/shard.ts";
import type { Verdict } from "../../core/verdict.ts";
import { writeAtomically } from "../../platform/atomic.ts";

const TIMES = z.partialRecord(z.enum(TIMED_GATES), z.record(z.string(), z.number().positive()));
/** Beyond this, the units that have gone longest without a run are forgotten. */
const MOST_UNITS = 20_000;
const REMEDY = 'Name a file that "proofmark merge --times" wrote, or one that does not exist yet.';

/** Before the first merge there is no file, and so no times. */
export async function readTimes(file: string): Promise<RecordedTimes> {
  const text = await fs.readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return "{}";
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`, REMEDY);
  });
  const { data } = TIMES.safeParse(tryParseJson(text));
  if (!data) throw new UsageError(`${file} is not a file of recorded times.`, REMEDY);
  return data;
}

/** Adds the times of these shards to the file. A change runs only some of the units, so the others' times stay. */
export async function recordTimes(file: string, parts: readonly Verdict[]): Promise<void> {
  const times = await readTimes(file);
  for (const gate of TIMED_GATES) {
    const fresh = parts.flatMap(({ shard }) => Object.entries(shard?.shares[gate]?.work?.done ?? {}));
    const latest = distinctBy([...fresh, ...Object.entries(times[gate] ?? {})], ([unit]) => unit);
    const rounded = latest.slice(0, MOST_UNITS).map(([unit, ms]) => [unit, Math.max(1, Math.round(ms))]);
    times[gate] = Object.fromEntries(rounded);
  }
  await writeAtomically(file, `${JSON.stringify(times, null, 2)}\n`).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${file}: ${messageOf(error)}.`, "Name a file that you may write to.");
  });
}
