import path from "node:path";
import { loadConfigForChange } from "../../config/of-change.ts";
import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { squeeze } from "../../core/text.ts";
import { judge } from "../../pipeline/judge.ts";
import { pathExists } from "../../platform/disk.ts";
import { compare } from "../../platform/git/comparison.ts";
import { keepSnapshot } from "../../platform/git/snapshot.ts";
import { environmentWithoutRepository } from "../../platform/process/environment.ts";
import { describeEnd, run } from "../../platform/process/run.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import { verify } from "../../state/receipts/verify.ts";
import { repoPath } from "../files.ts";
import { handoverFileOf } from "./handover.ts";
import type { LoopContext } from "./loop-context.ts";
import { recordPaths } from "./records.ts";

const HOOKS_TIMEOUT_MS = 30 * 60_000;

/**
 * Commits the tree `passed` with the loop's records laid over it, and nothing that was written since.
 * It is a commit like the user's own: their hooks run, and it is signed if theirs are.
 */
export async function commitPassedTree(
  session: LoopContext,
  passed: TreeId,
  subject: string,
  trailer?: string,
): Promise<void> {
  const { feature, repository, judgeOptions: judging } = session;
  await keepSnapshot(repository, passed);
  await repository.direct.git(["read-tree", "--reset", passed]);
  await repository.direct.git([
    "update-index",
    "--force-remove",
    "--",
    repoPath(session, handoverFileOf(feature)),
  ]);
  const records = recordPaths(feature).filter((file) => pathExists(path.join(repository.root, file)));
  // Records that the project ignores stay out of it.
  await repository.direct.tryGit(["--literal-pathspecs", "add", "--", ...records]);
  const staged = await compare(repository, { kind: "staged" });
  if (staged.base === staged.tree) return;

  // A backlog outside specs/ is not known as bookkeeping, so its update needs a receipt of its own.
  if (!(await checkCoverage(repository, staged)).covered && passed !== staged.tree) {
    await judge({
      ...judging,
      change: { kind: "since", base: passed, baseLabel: "the item" },
      inFixLoop: true,
    });
  }
  const title = `${feature.project.settings.commitPrefix}(${feature.name}): ${squeeze(subject)}`;
  const trailers = [await attributionTrailer(session, staged.base, trailer !== undefined), trailer].filter(
    Boolean,
  );
  await gitCommit(session, `${maskSecrets(title)}\n\n${trailers.join("\n")}\n`);

  // A hook may have rewritten the files.
  const made = await verify({ cwd: repository.root, revision: "HEAD" });
  if (!made.covered)
    session.warnings.push(`There is no receipt for ${made.subject}. ${made.reason} Run "${made.remedy}".`);
}

async function attributionTrailer(
  { repository, builder }: LoopContext,
  base: TreeId,
  isBuilt: boolean,
): Promise<string | undefined> {
  const { attribution } = (await loadConfigForChange(repository, { base })).commit;
  return attribution === "require" ? `Assisted-by: ${isBuilt ? builder.provider : "none"}` : undefined;
}

async function gitCommit({ repository, judgeOptions: judging }: LoopContext, message: string): Promise<void> {
  const result = await run(["git", "commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    cwd: repository.root,
    env: environmentWithoutRepository(),
    input: message,
    signal: judging.signal,
    timeoutMs: HOOKS_TIMEOUT_MS,
  });
  if (result.code === 0) return;
  throw new UsageError(
    `"git commit" ${maskSecrets(describeEnd(result))}`,
    "The work is still in the working tree. Deal with that, and run the loop again.",
  );
}
