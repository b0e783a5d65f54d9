// What the behaviour gate saw, as the review uses it.
import { type DifferenceFinding, isDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import type { ReviewBatch } from "./rules/batches.ts";
import type { ReviewSession } from "./session.ts";

/** Those in the batch's files, and those in files that no batch has, such as an old test that was not edited. */
export function differencesIn(batch: ReviewBatch, { change, context }: ReviewSession): DifferenceFinding[] {
  const holds = (files: readonly { path: string }[], file: string): boolean =>
    files.some(({ path }) => path === file);
  return context.earlier
    .filter(isDifference)
    .filter(({ file }) => holds(batch, file) || !holds(change.files, file));
}

/** What a reviewer must not repeat. A difference that does not block is left for it to rule on. */
export function settledFindings({ context }: ReviewSession): Finding[] {
  return context.earlier.filter((finding) => finding.blocking || !isDifference(finding));
}
