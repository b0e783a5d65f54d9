import { setTimeout } from "node:timers/promises";

const MOST_SETBACKS = 8;
/** A write that a gateway gave up on may still be under way, and must show before we look again. */
const FIRST_WAIT_SECONDS = 5;

export interface RetryBudgetOptions {
  /** The most seconds to spend, in all, on waiting out rate limits and failures. */
  maxWait: number;
  onWait?: (sentence: string) => void;
  sleep?: (seconds: number) => Promise<void>;
}

/** All the waiting that one run does for GitHub, and the bounds on it. */
export class RetryBudget {
  readonly #onWait: RetryBudgetOptions["onWait"];
  readonly #sleep: (seconds: number) => Promise<void>;
  #secondsLeft: number;
  #setbacks = 0;
  #hasWritten = false;

  constructor({ maxWait, onWait, sleep = (seconds) => setTimeout(seconds * 1000) }: RetryBudgetOptions) {
    this.#secondsLeft = maxWait;
    this.#onWait = onWait;
    this.#sleep = sleep;
  }

  /** GitHub asks for a second between writes. */
  async paceWrite(): Promise<void> {
    if (this.#hasWritten) await this.#sleep(1);
    this.#hasWritten = true;
  }

  /** Waits as long as was asked, or else longer each time. Throws at once if that is past a bound. */
  async waitOut(cause: string, asked?: number): Promise<void> {
    this.#setbacks += 1;
    const seconds = asked ?? FIRST_WAIT_SECONDS * 2 ** (this.#setbacks - 1);
    if (this.#setbacks > MOST_SETBACKS) throw new Error(`${cause} (tried ${this.#setbacks} times)`);
    if (seconds > this.#secondsLeft) throw new Error(`${cause} (waiting ${seconds} s would pass --max-wait)`);
    this.#secondsLeft -= seconds;
    this.#onWait?.(`${cause}. Trying again in ${seconds} s.`);
    await this.#sleep(seconds);
  }
}
