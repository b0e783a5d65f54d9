import { UsageError } from "../../core/errors.ts";
import { squeeze } from "../../core/text.ts";
import { withLoopLock } from "../../operations/fix/loop-lock.ts";
import { commitOnly, listChangedPaths } from "../../platform/git/commit-only.ts";
import { isCommitted, readBacklog } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import { type BacklogItem, now } from "../formats.ts";
import { findItemCommits, trailerFor } from "../item-commits.ts";
import { type Feature, type FeatureRef, openFeature } from "../locate.ts";
import { recordPaths, updateItem } from "../loop/records.ts";
import type { StateUpdateResult } from "../record/state-update.ts";
import { criteriaOf } from "./criteria.ts";
import { type ItemEvidence, isShown, readEvidence, saveEvidence } from "./record.ts";

export interface ConfirmOptions extends FeatureRef {
  item: string;
  /** How the person checked. */
  why: string;
}

/** What a person must say yes to before `confirmItem`. Throws if the item awaits nobody. */
export async function confirmationQuestion(options: ConfirmOptions): Promise<string> {
  const { open } = findOpenCriteria(await openFeature(options), options);
  return `Have you seen for yourself that ${open.map((text) => `"${squeeze(text)}"`).join(" and ")}?`;
}

/** Records that a person has checked the criteria of an item that no test can show, and commits that. */
export async function confirmItem(options: ConfirmOptions): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const { repository, settings } = feature.project;
  return withLoopLock(repository, async () => {
    const { item, evidence, open } = findOpenCriteria(feature, options);
    const name = (await repository.gitText(["var", "GIT_AUTHOR_IDENT"])).replace(/ *<.*/, "");
    const person = { name, at: now(), why: options.why };
    const criteria = evidence.criteria.map((one) =>
      open.includes(one.criterion) ? { ...one, person } : one,
    );
    await saveEvidence(feature, item.id, { ...evidence, criteria });
    await updateItem(feature, item.id, { status: "done", completedAt: now(), needsHuman: undefined });

    // An item that was all a person's work has no other commit.
    const trailer = (await findItemCommits(feature)).has(item.id)
      ? ""
      : `\n\n${trailerFor(feature, item.id)}`;
    const message = `${settings.commitPrefix}(${feature.name}): confirm item ${item.id}${trailer}`;
    const made = await commitOnly(
      repository,
      await listChangedPaths(repository, recordPaths(feature)),
      message,
    );
    return {
      message: `Recorded that ${name} confirmed item ${item.id}. Next: ${featureCommand("next", feature)}`,
      warnings: [],
      ...("commit" in made ? { commitHash: made.commit } : { uncommitted: made.complaint }),
    };
  });
}

function findOpenCriteria(
  feature: Feature,
  { item: id, why }: ConfirmOptions,
): { item: BacklogItem; evidence: ItemEvidence; open: string[] } {
  const status = `See "${featureCommand("status", feature)}".`;
  if (why.trim() === "") throw new UsageError("The reason is empty.", "Say with --why how you checked.");
  const item = readBacklog(feature)?.items.find((one) => one.id === id);
  if (!item) throw new UsageError(`${feature.name} has no item ${id}.`, status);
  const recorded = readEvidence(feature).get(id);
  const criteria = criteriaOf(item).map(({ text, needs }) => {
    const known = isCommitted(item)
      ? recorded?.criteria.find(({ criterion }) => criterion === text)
      : undefined;
    return { needs, evidence: known ?? { criterion: text, tests: [] } };
  });
  const open = criteria
    .filter(({ needs, evidence }) => needs === "judgement" && !isShown(evidence))
    .map(({ evidence }) => evidence.criterion);
  if (open.length === 0 || !(isCommitted(item) || item.needsHuman)) {
    const cause = `Item ${id} awaits no person: only a built item's "[no test]" criteria do, or an item with "needsHuman".`;
    throw new UsageError(cause, status);
  }
  return { item, open, evidence: { ...recorded, criteria: criteria.map(({ evidence }) => evidence) } };
}
