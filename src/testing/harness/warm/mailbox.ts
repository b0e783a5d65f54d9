import fs from "node:fs";
import path from "node:path";

// Taken now, because tests may replace them.
const { existsSync, readFileSync, renameSync, writeFileSync } = fs;
const { parse, stringify } = JSON;

/** Numbered letters in a folder. Unlike a socket, it leaves nothing in the event loop for tests to trip over. */
export class Mailbox<In, Out> {
  readonly #incoming: string;
  readonly #outgoing: string;
  #read = 0;
  #sent = 0;

  constructor(folder: string, side: "worker" | "gate") {
    this.#incoming = path.join(folder, `to-${side}-`);
    this.#outgoing = path.join(folder, side === "gate" ? "to-worker-" : "to-gate-");
  }

  send(letter: Out): void {
    writeFileSync(`${this.#outgoing}draft`, stringify(letter));
    renameSync(`${this.#outgoing}draft`, this.#outgoing + this.#sent++);
  }

  /** The next letter, if it has come. */
  take(): In | undefined {
    if (!existsSync(this.#incoming + this.#read)) return undefined;
    return parse(readFileSync(this.#incoming + this.#read++, "utf8"));
  }
}
