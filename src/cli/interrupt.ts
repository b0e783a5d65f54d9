import os from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The reason that a run is aborted with when the user or the system asks it to stop. */
export class InterruptedError extends Error {
  /** As shells report a command that a signal ended. */
  readonly exitCode: number;
  readonly remedy = "Run again to go on: gates that finished are remembered.";

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`Stopped by ${signal}.`);
    this.exitCode = 128 + os.constants.signals[signal];
  }
}

/** Runs `work` with a signal that aborts on Ctrl-C, so that it can end what it started. A second Ctrl-C does not wait. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  for (const name of SIGNALS) process.once(name, () => controller.abort(new InterruptedError(name)));
  try {
    return await work(controller.signal);
  } finally {
    // Ctrl-C reaches our git processes too. The interruption is the error to report, and not their failure.
    controller.signal.throwIfAborted();
  }
}
