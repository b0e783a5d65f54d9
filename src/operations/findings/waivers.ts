// The working tree's waivers file, as triage edits it.
import fs from "node:fs/promises";
import path from "node:path";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { decodeText } from "../../platform/encoding.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { withLock } from "../../platform/lock.ts";

/** Says whether the file changed. It keeps its line ends, and is written as UTF-8. */
export function editWaivers(repository: Repository, edit: (text: string) => string): Promise<boolean> {
  const file = path.join(repository.root, WAIVERS_FILE);
  return withLock(path.join(repository.stateDir, "waivers.lock"), async () => {
    const bytes = await fs.readFile(file).catch((error: NodeJS.ErrnoException) => {
      return error.code === "ENOENT" ? Buffer.alloc(0) : unusable(error);
    });
    const before = decodeText(bytes) ?? unusable("it is not text");
    const after = edit(before);
    if (after === before) return false;
    await writeAtomically(file, bytes.includes("\r\n") ? after.replaceAll("\n", "\r\n") : after, {
      flush: true,
    }).catch(unusable);
    return true;
  });
}

/** Waivers are read from git's trees, which hold no ignored file. */
export async function areWaiversIgnored(repository: Repository): Promise<boolean> {
  return (await repository.tryGit(["check-ignore", "--quiet", WAIVERS_FILE])).code === 0;
}

function unusable(cause: unknown): never {
  throw new UsageError(
    `Cannot update ${WAIVERS_FILE}: ${messageOf(cause)}.`,
    "Make it a text file that you can write. Nothing was recorded.",
  );
}
