import fs from "node:fs";
import { UsageError } from "../core/errors.ts";
import { tryParseJson } from "../core/json.ts";
import { writeAtomically } from "./atomic.ts";
import { withLock } from "./lock.ts";
import { findState, writablePathOf } from "./state-paths.ts";

/** State of Proofmark's own that, unlike a cache, must not be lost or guessed: one versioned JSON document. */
export class StateFile<State extends { version: number }> {
  readonly path: string;
  readonly #initial: State;

  /** `initial` is the state before the first write, and carries the newest version that this release reads. */
  constructor(path: string, initial: State) {
    this.path = path;
    this.#initial = initial;
  }

  read(): State {
    const file = findState(this.path);
    if (!file) return structuredClone(this.#initial);
    const state = tryParseJson(fs.readFileSync(file, "utf8")) as { version?: unknown } | undefined;
    if (typeof state?.version !== "number") {
      throw new UsageError(`${file} is damaged.`, "Move it aside to start afresh.");
    }
    if (state.version > this.#initial.version) {
      throw new UsageError(
        `${file} is of version ${state.version}, from a newer Proofmark.`,
        "Upgrade Proofmark.",
      );
    }
    return { ...structuredClone(this.#initial), ...state };
  }

  /** Reads, changes and writes as one step, whoever else is doing the same. */
  update(change: (state: State) => State): Promise<State> {
    return withLock(`${this.path}.lock`, async () => {
      const state = change(this.read());
      await writeAtomically(writablePathOf(this.path), `${JSON.stringify(state)}\n`, { flush: true });
      return state;
    });
  }
}
