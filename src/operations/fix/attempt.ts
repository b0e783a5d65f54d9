import path from "node:path";
import type { BuilderSettings } from "../../config/config.ts";
import type { TreeId } from "../../core/change.ts";
import type { RepairEdit } from "../../core/repair-risk.ts";
import { roleOf } from "../../languages/roles.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { listChangedEntries } from "../../platform/git/entries.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { keepSnapshot, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import type { FixAttempt } from "../../state/fix-attempts.ts";
import { newLogPath, superviseBuilder } from "./builder.ts";
import { findChecks } from "./checks.ts";

export interface FixRequest {
  builder: BuilderSettings;
  prompt: string;
  base: TreeId;
  scope: ReadonlySet<string>;
  signal?: AbortSignal;
}

export interface FixAttemptResult {
  attempt: FixAttempt;
  /** How the builder crashed, hung or failed to start. */
  failure?: string;
  /** What it did that no builder may. */
  violation?: string;
}

/** Lets the builder work once, and sees for itself what was done. */
export async function attemptFix(repository: Repository, request: FixRequest): Promise<FixAttemptResult> {
  const { builder, prompt, base, scope, signal } = request;
  const log = newLogPath(repository, "fixes");
  const [before, position] = await Promise.all([
    snapshotWorkingTree(repository),
    readHeadPosition(repository),
  ]);
  // The user is told how to compare and restore these trees with their own git.
  await keepSnapshot(repository, before);
  const task = { kind: "fix", prompt } as const;
  const checks = await findChecks(repository, base);
  const { failure, restored } = await superviseBuilder(repository, builder, task, { log, checks, signal });

  const after = await snapshotWorkingTree(repository);
  await keepSnapshot(repository, after);
  const edits = await editsBetween(repository, before, after);
  const unrelated = edits.map((edit) => edit.path).filter((file) => !scope.has(file) && !isForTests(file));
  const violations = [
    restored.length > 0 &&
      `changed ${restored.join(", ")} (put back; the edit is kept in ${path.dirname(log)})`,
    position !== (await readHeadPosition(repository)) && "moved HEAD",
    after === base && `discarded the whole change ("git restore --source=${before} :/" brings it back)`,
  ];
  const violation = violations.filter(Boolean).join(" and ") || undefined;
  return {
    attempt: { before, after, edits, unrelated, failed: [], log },
    failure,
    violation,
  };
}

/** A rename is two edits. */
export async function editsBetween(repository: Repository, from: TreeId, to: TreeId): Promise<RepairEdit[]> {
  return (await listChangedEntries(repository, from, to)).flatMap(
    ({ path: file, before, after }): RepairEdit[] =>
      before && before.path !== file
        ? [
            { path: before.path, before: before.blob },
            { path: file, after: after?.blob },
          ]
        : [{ path: file, before: before?.blob, after: after?.blob }],
  );
}

async function readHeadPosition(repository: Repository): Promise<string> {
  return `${readBranchName(repository)} ${(await findCommit(repository, "HEAD"))?.id}`;
}

/** Many findings ask for a test, and the integrity gate watches for one that is weakened. */
function isForTests(file: string): boolean {
  return ["test", "fixture"].includes(roleOf(file));
}
