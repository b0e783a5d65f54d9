import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import { entriesOf, remove, statOf, tryRead } from "../platform/files.ts";
import { HOST, isRunning } from "../platform/lock.ts";
import type { UntrackedEntry } from "./ignored.ts";

/** A slot's folder holds one file `lease.<holder>`. Renaming it is atomic, so of two takers exactly one succeeds. */
const LEASE = "lease.";
const FREE = `${LEASE}free`;
const OURS = `${LEASE}${HOST}.${process.pid}`;

/** After this long a lease is void: its process id may have been reused, or belong to another machine. */
const LONGEST_LEASE_MS = 24 * 60 * 60 * 1000;

/** Absent while the copy is being updated, so a slot without it was cut short. */
const RECORD = "record.json";

/** A file `served.<purpose>` marks each kind of build that the slot's caches have seen. */
const SERVED = "served.";

/** The folder that tools keep their caches in. */
export const CACHE = "cache";

interface SlotRecord {
  tree: TreeId;
  /** The id of the environment that gave the copy its dependencies. */
  environment: string;
  /** Present when the slot holds a finished install, from which other copies take their dependencies. */
  installed?: { id: string; entries: UntrackedEntry[] };
}

/** A folder for one copy, used by one holder at a time. */
export class Slot {
  readonly folder: string;

  private constructor(folder: string) {
    this.folder = folder;
  }

  /** The slots of a pool, the most recently used first. */
  static allIn(pool: string): Slot[] {
    const slots = entriesOf(pool)
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => new Slot(path.join(pool, name)));
    return slots.sort((a, b) => a.idleMs() - b.idleMs());
  }

  /** A new slot, already taken. Names are never reused, so no straggler from a killed run can write to it. */
  static create(pool: string): Slot {
    const slot = new Slot(path.join(pool, randomBytes(4).toString("hex")));
    fs.mkdirSync(slot.folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(slot.path(OURS), "");
    Slot.allIn(pool).some((other) => other.#bequeathTo(slot));
    return slot;
  }

  /** CI keeps only a slot's tools' caches between jobs. A folder with nothing else gives them to a new slot. */
  #bequeathTo(heir: Slot): boolean {
    const isRemnant = String(entriesOf(this.folder).map(({ name }) => name)) === CACHE;
    if (!isRemnant || !succeeds(() => fs.renameSync(this.path(CACHE), heir.path(CACHE)))) return false;
    succeeds(() => fs.rmdirSync(this.folder));
    return true;
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  /** The time since the slot last changed hands. */
  idleMs(): number {
    return Date.now() - (statOf(this.folder)?.mtimeMs ?? Date.now());
  }

  /** Takes the slot if it is free or its holder has died. Never waits. */
  take(): boolean {
    const lease = entriesOf(this.folder).find(({ name }) => name.startsWith(LEASE))?.name;
    const isExpired = this.idleMs() > LONGEST_LEASE_MS;
    if (lease === undefined) return isExpired && succeeds(() => fs.writeFileSync(this.path(OURS), ""));
    if (lease !== FREE && !isExpired && isHeld(lease)) return false;
    return succeeds(() => fs.renameSync(this.path(lease), this.path(OURS)));
  }

  release(): void {
    succeeds(() => fs.renameSync(this.path(OURS), this.path(FREE)));
  }

  /** Removes a taken slot. The lease goes last, so that a removal cut short is finished by the next taker. */
  discard(): void {
    succeeds(() => {
      this.forget();
      for (const { name } of entriesOf(this.folder)) {
        if (name !== OURS) remove(this.path(name));
      }
      remove(this.folder);
    });
  }

  serve(purpose: string): void {
    succeeds(() => fs.writeFileSync(this.path(SERVED + purpose), ""));
  }

  hasServed(purpose: string): boolean {
    return fs.existsSync(this.path(SERVED + purpose));
  }

  recall(): SlotRecord | undefined {
    return tryRead(() => JSON.parse(fs.readFileSync(this.path(RECORD), "utf8")));
  }

  forget(): void {
    remove(this.path(RECORD));
  }

  remember(record: SlotRecord): void {
    fs.writeFileSync(this.path(RECORD), JSON.stringify(record));
  }
}

/** Another process may win the slot, or the user may empty the cache, at any moment. Neither is a fault. */
function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

function isHeld(lease: string): boolean {
  const [, host, pid] = lease.split(".");
  return host !== HOST || isRunning(Number(pid));
}
