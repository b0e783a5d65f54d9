import type { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";

export const OUTPUT_LIMIT_MB = 128;
const KEPT_WHEN_CUT = 64 * 1024;

/** How long to wait for a pipe that a process beyond our reach holds open. */
const DRAIN_MS = 100;

/** What a command prints on one stream. */
export class OutputCollector {
  readonly #stream: Readable;
  readonly #closed: Promise<void>;
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  constructor(stream: Readable, onOverflow: () => void) {
    this.#stream = stream;
    this.#closed = new Promise((resolve) => stream.on("error", () => undefined).once("close", resolve));
    stream.on("data", (chunk: Buffer) => {
      if (this.overflowed) return;
      this.#chunks.push(chunk);
      this.#bytes += chunk.length;
      if (this.overflowed) onOverflow();
    });
  }

  get overflowed(): boolean {
    return this.#bytes > OUTPUT_LIMIT_MB * 1024 * 1024;
  }

  /** Reads what is still in the pipe, and closes it. Call it once the writers have ended. */
  async finish(): Promise<string> {
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((resolve) => {
      timer = setTimeout(resolve, DRAIN_MS);
    });
    // On a busy machine the timer can fire before the pipe is read, so allow one more turn.
    await Promise.race([this.#closed, patience.then(() => nextTurn())]);
    clearTimeout(timer);
    this.#stream.destroy();
    const bytes = Buffer.concat(this.#chunks);
    return this.overflowed ? `[output cut]\n${bytes.subarray(-KEPT_WHEN_CUT)}` : bytes.toString();
  }
}
