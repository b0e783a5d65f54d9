// What the loop needs before it starts an item. Each throws a UsageError if that is lacking.
import type { Config } from "../../config/config.ts";
import { loadConfigForChange } from "../../config/of-change.ts";
import { UsageError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import { editsBetween } from "../../operations/fix/attempt.ts";
import { type Commit, findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { snapshotIndex, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { backlogFileOf, backlogProblems, readBacklog } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import type { Backlog } from "../formats.ts";
import { findInactive } from "../inactive.ts";
import type { Feature } from "../locate.ts";
import { recordPaths } from "./records.ts";

/** The builder that HEAD or the user names. With none, the agent that is at work builds. */
export async function findBuilder({
  project: { repository },
}: Feature): Promise<NonNullable<Config["builder"]>> {
  const head = await findCommit(repository, "HEAD");
  return (
    (head && (await loadConfigForChange(repository, { base: head.tree })).builder) || { provider: "agent" }
  );
}

export async function requireHead(repository: Repository): Promise<Commit> {
  const head = await findCommit(repository, "HEAD");
  if (head) return head;
  throw new UsageError("This branch has no commit to build on.", "Commit the feature's specs first.");
}

/** The records may differ from HEAD: they go into the next commit. */
export async function refuseUncommitted(feature: Feature): Promise<void> {
  const { repository } = feature.project;
  const { tree: base } = await requireHead(repository);
  const trees = await Promise.all([snapshotWorkingTree(repository), snapshotIndex(repository)]);
  const edits = await Promise.all(trees.map((tree) => editsBetween(repository, base, tree)));
  const records = recordPaths(feature);
  const files = [...new Set(edits.flat().map(({ path }) => path))].filter((file) => !records.includes(file));
  if (files.length === 0) return;
  throw new UsageError(
    `There is uncommitted work in ${listSome(files)}.`,
    "Commit it or stash it, so that it is not taken for the builder's.",
  );
}

/** Nobody wants a builder at work on what the team has put aside. Under `force`, gives the warning instead. */
export function refuseInactive(feature: Feature, force: boolean | undefined): string[] {
  const owners = findInactive(feature);
  const [idle] = owners;
  if (idle && !force) throw new UsageError(idle.fact, `Run "${idle.command}", or give --force.`);
  return owners.map(({ fact }) => fact);
}

export function readValidBacklog(feature: Feature): Backlog {
  const file = repoPath(feature.project, backlogFileOf(feature));
  const backlog = readBacklog(feature);
  if (!backlog?.items.length) {
    throw new UsageError(
      `${file} ${backlog ? "has no items" : "is missing"}.`,
      `See "${featureCommand("next", feature)}".`,
    );
  }
  const faults = backlogProblems(backlog);
  if (faults.length > 0) throw new UsageError(`${file}: ${faults.join("; ")}.`, "Correct it and run again.");
  return backlog;
}
