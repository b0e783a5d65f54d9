import { maskSecrets } from "../../core/secrets/mask.ts";
import { keepSnapshot, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { forgetAttempts } from "../../state/fix-attempts.ts";
import { haltFile, liftHalt } from "../../state/halt.ts";
import { reviewHistoryFile } from "../../state/review-history.ts";
import { now } from "../formats.ts";
import { isUntouched } from "./attempt.ts";
import type { ItemInProgress } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { restoreRecords, updateItem } from "./records.ts";

/** Blocks an item, and moves its work to a side ref. Every step can be repeated. Returns what the backlog says. */
export async function blockItem(session: LoopContext, work: ItemInProgress, reason: string): Promise<string> {
  const { feature, repository, journal } = session;
  const kept = (await isUntouched(session, work)) ? undefined : await saveToSideRef(session, work);
  const ref = (work.step.kind === "block" ? work.step.ref : undefined) ?? kept;
  await journal.save({ ...work, step: { kind: "block", reason, ref } });

  // Unstaged first, and cleaned last, so that it is HEAD's .gitignore that says which files are spared.
  await repository.direct.git(["read-tree", "--reset", "HEAD"]);
  await repository.direct.git(["reset", "--hard", "--quiet"]);
  await repository.direct.git(["clean", "-d", "--force", "--quiet"]);
  restoreRecords(feature, work);

  // The halt and the findings were about code that is no longer on the branch.
  await haltFile(repository).update((halt) =>
    halt.halted ? liftHalt(halt, `The loop set ${work.key} aside.`, now()) : { ...halt, blocked: [] },
  );
  await reviewHistoryFile(repository).update(() => work.review);
  forgetAttempts(repository);

  const blockedReason = maskSecrets(
    `${reason.replace(/\.$/, "")}.${ref ? ` Its work is kept at ${ref}.` : ""}`,
  );
  await updateItem(feature, work.id, { status: "blocked", blockedReason });
  await journal.save(undefined);
  return blockedReason;
}

/** The ref is named after the tree, so that a later attempt never replaces an earlier one. */
async function saveToSideRef({ repository }: LoopContext, { key, commit }: ItemInProgress): Promise<string> {
  const tree = await snapshotWorkingTree(repository);
  await keepSnapshot(repository, tree);
  const ref = `refs/proofmark/blocked/${key}-${tree.slice(0, 7)}`;
  const made = await repository.direct.gitText([
    "commit-tree",
    "-p",
    commit,
    "-m",
    `Blocked work on ${key}`,
    tree,
  ]);
  await repository.direct.git(["update-ref", ref, made]);
  return ref;
}
