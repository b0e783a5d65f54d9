// A note holds one receipt to a line, so that git can merge two people's notes on a commit.
import os from "node:os";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { cacheHomes } from "../../platform/user-cache.ts";
import { parseReceipt, type Receipt } from "./receipt.ts";
import { ReceiptStore } from "./store.ts";

const NOTES = "refs/notes/proofmark";
const INCOMING = "refs/notes/proofmark-incoming";

/** Adds receipts to a commit's note, and pushes the notes. */
export async function shareNotes(
  { direct: repository }: Repository,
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
    ...receipts.map((receipt) => JSON.stringify(withoutMachinePaths(receipt, repository.root))),
  ]);
  await repository.git(["notes", `--ref=${NOTES}`, "add", "--force", "--file=-", commit], {
    input: [...lines].join("\n"),
  });
  await runRemoteGit(repository, remote, "push", NOTES);
}

/** Takes in the receipts in a remote's notes, and says how many there are. */
export async function fetchNotes({ direct: repository }: Repository, remote: string): Promise<number> {
  if (!(await download(repository, remote))) return 0;
  const listing = await repository.gitText(["notes", `--ref=${INCOMING}`, "list"]);
  const notes = await repository.readBlobs(listing.match(/^[0-9a-f]+/gm) ?? []);
  const lines = new Set(notes.flatMap((note) => note?.toString().split("\n") ?? []));
  const receipts = [...lines].flatMap((line) => parseReceipt(line, `A note on ${remote}`) ?? []);
  const store = new ReceiptStore(repository, "fetched");
  for (const receipt of receipts) await store.put(withoutMachinePaths(receipt, repository.root));
  return receipts.length;
}

/** A receipt as it may pass between machines. */
function withoutMachinePaths({ predicate, ...statement }: Receipt, root: string): Receipt {
  const places = [...cacheHomes(), root, os.homedir()].filter((folder) => folder !== path.dirname(folder));
  const hide = (text: string): string =>
    places.reduce((rest, folder) => rest.replaceAll(`${folder}/`, ""), text);
  const gates = predicate.gates.map((row) => ({
    ...row,
    reason: row.reason && hide(row.reason),
    gaps: row.gaps?.map(hide),
  }));
  const environment = predicate.environment?.map(({ kind, name, digest }) => ({ kind, name, digest }));
  return { ...statement, predicate: { ...predicate, gates, environment } };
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
