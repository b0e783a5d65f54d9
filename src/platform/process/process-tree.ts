import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessEntry, ProcessTable } from "./process-table.ts";
import { killAtExit } from "./watcher.ts";

/** How long a process gets to obey each signal. */
const GRACE_MS = 1000;
const RECHECK_MS = 15;

/** A command's process group, and the descendants that have left it. */
export class ProcessTree {
  readonly #leader: number;
  readonly #mark: string;
  readonly #table: ProcessTable;
  /** A descendant stays one after its parent has ended. */
  readonly #known = new Set<string>();
  readonly #unmarked = new Set<string>();
  #hasEnded = false;

  /** `mark` is a `NAME=value` in the leader's environment, and in no stranger's. */
  constructor(leader: number, mark: string, table: ProcessTable) {
    this.#leader = leader;
    this.#mark = mark;
    this.#table = table;
    killAtExit(this, [-leader]);
  }

  async residentMb(): Promise<number> {
    const members = await this.#members();
    return (await this.#table.residentKb(members.map(({ pid }) => pid))) / 1024;
  }

  /** Asks every member to end, then kills those that stay. */
  async end(): Promise<void> {
    let members = await this.#members();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      const deadline = performance.now() + GRACE_MS;
      this.#send(signal, members);
      while (members.length > 0 && performance.now() < deadline) {
        await sleep(RECHECK_MS);
        members = await this.#members();
        // A member may have started another since the last look.
        if (signal === "SIGKILL") this.#send(signal, members);
      }
    }
    this.#hasEnded = true;
    killAtExit(this, []);
  }

  #targets(members: readonly ProcessEntry[]): number[] {
    const strays = members.filter(({ group }) => group !== this.#leader);
    return [-this.#leader, ...strays.map(({ pid }) => pid)];
  }

  #send(signal: NodeJS.Signals, members: readonly ProcessEntry[]): void {
    for (const target of this.#targets(members)) {
      try {
        process.kill(target, signal);
      } catch {
        // It has already gone.
      }
    }
  }

  async #members(): Promise<ProcessEntry[]> {
    const all = await this.#table.list();
    const found = new Set(all.filter((entry) => this.#belongs(entry)));
    // A set's iterator also visits what is added on the way.
    for (const member of found) {
      this.#known.add(identityOf(member));
      for (const child of all.filter(({ parent }) => parent === member.pid)) found.add(child);
    }
    const members = [...found];
    if (!this.#hasEnded) killAtExit(this, this.#targets(members));
    return members;
  }

  #belongs(entry: ProcessEntry): boolean {
    const identity = identityOf(entry);
    if (entry.group === this.#leader || this.#known.has(identity)) return true;
    if (this.#unmarked.has(identity)) return false;
    const isMarked = this.#table.hasVariable(entry.pid, this.#mark);
    if (!isMarked) this.#unmarked.add(identity);
    return isMarked;
  }
}

function identityOf({ pid, started }: ProcessEntry): string {
  return `${pid} ${started}`;
}
