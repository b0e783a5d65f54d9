// A note holds one receipt to a line, so that git can merge two people's notes on a commit.
import { UsageError } from "../../core/errors.ts";
import { readBlobs } from "../../platform/git/blobs.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { parseReceipt, type Receipt } from "./receipt.ts";
import { ReceiptStore } from "./store.ts";

const NOTES = "refs/notes/proofmark";
const INCOMING = "refs/notes/proofmark-incoming";

/** Adds receipts to a commit's note, and pushes the notes. */
export async function shareNotes(
  repository: Repository,
  remote: string,
  commit: string,
  receipts: readonly Receipt[],
): Promise<void> {
  if (await download(repository, remote)) {
    await repository.git([
      "notes",
      `--ref=${NOTES}`,
      "merge",
      "--quiet",
      "--strategy=cat_sort_uniq",
      INCOMING,
    ]);
  }
  const noted = (await repository.tryGit(["notes", `--ref=${NOTES}`, "show", commit])).stdout.toString();
  const lines = new Set([
    ...noted.split("\n").filter(Boolean),
    ...receipts.map((receipt) => JSON.stringify(receipt)),
  ]);
  await repository.git(["notes", `--ref=${NOTES}`, "add", "--force", "--file=-", commit], {
    input: [...lines].join("\n"),
  });
  await runRemoteGit(repository, remote, "push", NOTES);
}

/** Takes in the receipts in a remote's notes, and says how many there are. */
export async function fetchNotes(repository: Repository, remote: string): Promise<number> {
  if (!(await download(repository, remote))) return 0;
  const listing = await repository.gitText(["notes", `--ref=${INCOMING}`, "list"]);
  const notes = await readBlobs(repository, listing.match(/^[0-9a-f]+/gm) ?? []);
  const lines = new Set(notes.flatMap((note) => note?.toString().split("\n") ?? []));
  const receipts = [...lines].flatMap((line) => parseReceipt(line, `A note on ${remote}`) ?? []);
  const store = new ReceiptStore(repository, "fetched");
  for (const receipt of receipts) await store.put(receipt);
  return receipts.length;
}

/** False if the remote has no notes yet. */
async function download(repository: Repository, remote: string): Promise<boolean> {
  if ((await runRemoteGit(repository, remote, "ls-remote", NOTES)) === "") return false;
  await runRemoteGit(repository, remote, "fetch", `+${NOTES}:${INCOMING}`);
  return true;
}

async function runRemoteGit(
  repository: Repository,
  remote: string,
  verb: string,
  ref: string,
): Promise<string> {
  const { code, stdout, stderr } = await repository.tryGit([verb, "--end-of-options", remote, ref]);
  if (code === 0) return stdout.toString();
  throw new UsageError(
    `"git ${verb}" failed for the remote "${remote}": ${stderr.trim()}`,
    'Check the name against "git remote" and your access to it, then try again.',
  );
}
