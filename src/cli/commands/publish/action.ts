import { UsageError } from "../../../core/errors.ts";
import type { Verdict } from "../../../core/verdict.ts";
import { type DestinationFlags, readDestination } from "../../../operations/publish/destination.ts";
import { describePublishResult } from "../../../operations/publish/outcome.ts";
import { publish } from "../../../operations/publish/publish.ts";
import { readVerdictFile } from "../../../pipeline/verdicts/file.ts";
import { readLastRun } from "../../../pipeline/verdicts/recall.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { sanitizeLine } from "../../../reports/sanitize.ts";
import { type JsonFlag, print, say } from "../../print.ts";

export interface PublishFlags extends DestinationFlags, JsonFlag {
  name: string;
  author?: string;
  maxWait: number;
}

export async function publishReview(file: string | undefined, flags: PublishFlags): Promise<void> {
  const { name, author, maxWait } = flags;
  const destination = readDestination(flags, process.env);
  const onWait = (sentence: string): void => say(sanitizeLine(sentence));
  const outcome = await publish(await readWholeVerdict(file), destination, { name, author, maxWait, onWait });

  const { text, isWarning } = describePublishResult(outcome);
  const lead = isWarning && process.env.GITHUB_ACTIONS === "true" ? "::warning title=Proofmark::" : "";
  print(outcome, lead + sanitizeLine(text), flags);
}

async function readWholeVerdict(file: string | undefined): Promise<Verdict> {
  const reading = file === undefined ? readLastRun(await Repository.open(".")) : readVerdictFile(file);
  const verdict = await reading.catch((error: unknown) => {
    // The complaint may quote the file, and a runner obeys commands in the log.
    throw error instanceof UsageError ? new UsageError(sanitizeLine(error.message), error.remedy) : error;
  });
  if (!verdict.shard) return verdict;
  throw new UsageError(
    "That is one shard's verdict, which does not speak for the change.",
    'Join the shards with "proofmark merge", and publish the result.',
  );
}
