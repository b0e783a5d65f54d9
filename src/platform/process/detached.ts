import { type ChildProcess, spawn } from "node:child_process";
import os from "node:os";
import { tryRead } from "../files.ts";
import { shippedPath } from "../package.ts";

/** Starts another Proofmark that can outlive this one and its terminal. The two talk by messages. */
export function startDetached(args: readonly string[]): ChildProcess {
  return spawn(process.execPath, [shippedPath("dist", "proofmark.js"), ...args], {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
}

/** The programs that this process starts from now on inherit the priority. A sandbox may refuse it. */
export function lowerPriority(): void {
  tryRead(() => os.setPriority(os.constants.priority.PRIORITY_BELOW_NORMAL));
}
