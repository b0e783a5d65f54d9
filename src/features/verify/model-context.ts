import { loadConfig } from "../../config/load.ts";
import { withReviewer } from "../../config/models.ts";
import type { Change } from "../../core/change.ts";
import type { ModelContext } from "../../models/model.ts";
import { codeTree } from "../../platform/git/code-tree.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { emptyTree, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import { openCache } from "../../platform/store.ts";
import { openWorkspaces } from "../../workspace/index.ts";

export interface StageReviewOptions {
  /** A name under `models`, or PROVIDER/MODEL. */
  model?: string | undefined;
  signal?: AbortSignal;
}

/** What a model client needs to ask about the working tree as it stands, under the rules of HEAD. */
export async function openReviewContext(
  repository: Repository,
  { model, signal = new AbortController().signal }: StageReviewOptions,
): Promise<{ change: Change; context: ModelContext; notes: string[] }> {
  const [commit, tree] = await Promise.all([findCommit(repository, "HEAD"), snapshotWorkingTree(repository)]);
  const base = new Tree(repository, commit?.tree ?? (await emptyTree(repository)));
  const head = new Tree(repository, tree);
  const cache = openCache(repository);
  const { config, notes } = await loadConfig(base, head, cache);
  const code = { base: await codeTree(repository, base.id), tree: await codeTree(repository, tree) };
  const labels = { baseLabel: "HEAD", headLabel: "the working tree" };
  const workspace = { include: [], memoryMb: config.workspace.memory, secretNames: [], signal };
  return {
    change: { ...labels, base: base.id, tree, code, intent: "", files: [] },
    context: {
      config: withReviewer(config, model),
      repository,
      base,
      // Earlier reports are left out, so that the reviewer starts clean.
      head: new Tree(repository, code.tree),
      cache,
      signal,
      progress: () => undefined,
      workspaces: openWorkspaces(repository, workspace),
    },
    notes,
  };
}
