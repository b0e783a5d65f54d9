import { UsageError } from "../core/errors.ts";
import type { Settings } from "./config.ts";
import { narrowed } from "./issues.ts";
import { projectSchema } from "./schema.ts";

/** Throws if the settings that a program passes have a key that nothing reads. */
export function refuseUnknownKeys({ review = {}, test = {}, ...others }: Settings): void {
  // A project's file cannot hold these, so its schema does not know them.
  const { deep: _deep, oversight: _oversight, privateTerms: _terms, ...ofReview } = review;
  const { proposed: _proposed, ...ofTest } = test;
  const { error } = projectSchema.safeParse({ ...others, review: ofReview, test: ofTest });
  const unknown = error?.issues.flatMap(narrowed).find((issue) => issue.code === "unrecognized_keys");
  if (!unknown) return;
  throw new UsageError(
    `settings: unknown key "${[...unknown.path, unknown.keys[0]].join(".")}".`,
    unknown.message,
  );
}
