import { type BuilderSettings, withSettings } from "../../config/config.ts";
import { loadConfigForChange } from "../../config/of-change.ts";
import type { Selection, TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { compare } from "../../platform/git/comparison.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { attemptsFile, type FixAttemptLog } from "../../state/fix-attempts.ts";

export type FixBase = NonNullable<FixAttemptLog["subject"]>;

const REPAIRABLE: readonly Selection["kind"][] = ["uncommitted", "committed", "base", "since"];

/**
 * Settles the base once, and keeps it for a loop that is resumed. Otherwise the first edit to a committed
 * branch would become the whole change, and pass with the branch's findings still open.
 */
export async function resolveFixBase(
  repository: Repository,
  change: Selection = { kind: "uncommitted" },
): Promise<FixBase> {
  if (!REPAIRABLE.includes(change.kind)) {
    throw new UsageError(
      `A builder edits the working tree, so it cannot repair a change of kind "${change.kind}".`,
      "Choose the uncommitted work or the branch.",
    );
  }
  const commit = (await findCommit(repository, "HEAD"))?.id;
  const { subject } = attemptsFile(repository).read();
  if (change.kind === "uncommitted" && subject && subject.commit === commit) return subject;
  const { base, baseLabel, intent } = await compare(repository, change);
  return { commit, base, baseLabel, intent };
}

/** From the base or the user, never from the change. */
export async function loadBuilderSettings(
  repository: Repository,
  base: TreeId,
  { settings = {} }: JudgeOptions = {},
): Promise<BuilderSettings> {
  const { builder } = withSettings(await loadConfigForChange(repository, { base }), settings);
  if (builder && builder.provider !== "agent") return builder;
  throw new UsageError(
    builder
      ? 'The builder is "agent", which Proofmark cannot start.'
      : "No builder is configured to edit the code.",
    'Put "builder: { provider: claude }" (or codex, gemini, command) in ~/.config/proofmark/config.yaml, ' +
      "or commit it in the base's proofmark.yaml.",
  );
}
