// Tells whether the code behind a claim is still part of what the branch is doing.
import fs from "node:fs/promises";
import path from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import type { TrackedClaim } from "../../core/review/tracking.ts";
import { decodeText } from "../../platform/encoding.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { findCommit, findForkPoint } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import type { GateContext } from "../gate.ts";

type FileEdits = TrackedClaim["work"];
type ReadFile = (path: string) => Promise<string | undefined>;

const fingerprint = (text: string | undefined): string => digest(text ?? null);

/** A claim about a file that did not change is put down to the whole change. */
export function fingerprintEdits(
  file: string,
  files: readonly ChangedFile[],
  context: GateContext,
): Promise<FileEdits> {
  const own = files.filter((changed) => changed.path === file);
  return Promise.all(
    (own.length > 0 ? own : files).map(async ({ path }) => ({
      path,
      before: fingerprint(await context.base.read(path)),
      after: fingerprint(await context.head.read(path)),
    })),
  );
}

/** "elsewhere" is work that the judged tree lacks and the index or the working tree has. */
export async function locateEdits(
  work: FileEdits,
  context: GateContext,
): Promise<"here" | "elsewhere" | "gone"> {
  const { repository, head } = context;
  const has = async (side: "before" | "after", read: ReadFile): Promise<boolean> => {
    for (const edit of work) if (fingerprint(await read(edit.path)) !== edit[side]) return false;
    return true;
  };
  const trunk = await findMergedTree(repository);
  if (trunk && (await has("after", (file) => trunk.read(file)))) return "gone";
  if (!(await has("before", (file) => head.read(file)))) return "here";

  const onDisk: ReadFile = (file) =>
    fs.readFile(path.join(repository.root, file)).then(decodeText, () => undefined);
  const inIndex: ReadFile = async (file) => {
    const { code, stdout } = await repository.tryGit(["cat-file", "blob", `:0:${file}`]);
    return code === 0 ? decodeText(stdout) : undefined;
  };
  return (await has("before", onDisk)) && (await has("before", inIndex)) ? "gone" : "elsewhere";
}

/** `--full` judges all that was ever committed, which is not the branch's work. */
export async function isFullAudit({ repository, base }: GateContext): Promise<boolean> {
  return base.id === (await emptyTree(repository)) && (await findCommit(repository, "HEAD")) !== undefined;
}

/** What the branch shares with the default one. On that branch itself, committing must not close a finding. */
async function findMergedTree(repository: Repository): Promise<Tree | undefined> {
  const fork = await findForkPoint(repository);
  return fork && fork.trunk !== readBranchName(repository) ? new Tree(repository, fork.tree) : undefined;
}
