import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { entriesOf } from "./files.ts";
import { writablePathOf } from "./state-paths.ts";

/** Names this machine in a lock or a lease, since a process id means nothing on another. */
export const HOST = digest(os.hostname()).slice(0, 8);
const WAIT_LIMIT_MS = 30_000;
const RETRY_MS = 15;
/** A holder on another machine cannot be asked whether it lives, and no lock is held for long. */
const LONGEST_HOLD_MS = 10 * 60_000;

/**
 * Runs a short piece of work while no other holder of that lock does. The lock is a folder with one file in it,
 * named after its holder. Renaming a folder succeeds only over an empty one, so clearing a dead holder's file can
 * never release a lock that someone else has taken since.
 */
export async function withLock<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  const lock = writablePathOf(name);
  const holder = `${HOST}.${process.pid}.${randomUUID()}`;
  const deadline = performance.now() + WAIT_LIMIT_MS;
  while (!take(lock, holder)) {
    if (performance.now() > deadline) {
      throw new UsageError(
        `Another run holds ${lock}.`,
        "Wait for it to end, or delete that folder if it has.",
      );
    }
    await sleep(RETRY_MS);
  }
  try {
    return await work();
  } finally {
    release(lock, holder);
  }
}

function take(lock: string, holder: string): boolean {
  const draft = `${lock}.${holder}`;
  try {
    fs.mkdirSync(draft, { recursive: true });
    fs.writeFileSync(path.join(draft, holder), "");
    fs.renameSync(draft, lock);
    return true;
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    if (!["ENOTEMPTY", "EEXIST"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    for (const { name } of entriesOf(lock)) if (isGone(lock, name)) release(lock, name);
    return false;
  }
}

function release(lock: string, holder: string): void {
  fs.rmSync(path.join(lock, holder), { force: true });
  try {
    fs.rmdirSync(lock);
  } catch {
    // The next holder has it already.
  }
}

function isGone(lock: string, holder: string): boolean {
  const [host, pid] = holder.split(".");
  const taken = fs.statSync(path.join(lock, holder), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  return Date.now() - taken > LONGEST_HOLD_MS || (host === HOST && !isRunning(Number(pid)));
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
