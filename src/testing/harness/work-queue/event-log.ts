import fs from "node:fs";
import { CONFIG_VARIABLE, type QueueEvent, type WorkerConfig } from "./events.ts";
import { QueueState } from "./queue-state.ts";

// Taken now, since tests may put spies in their place.
const { closeSync, fstatSync, openSync, readFileSync, readSync, writeSync } = fs;

/** A file that every worker appends to and reads. It needs no server, and outlasts a crash. */
export class EventLog {
  readonly #state: QueueState;
  readonly #descriptor: number;
  #offset = 0;

  constructor(config: WorkerConfig) {
    this.#state = new QueueState(config);
    this.#descriptor = openSync(config.log, "a+");
  }

  add(event: QueueEvent): void {
    writeSync(this.#descriptor, `${JSON.stringify(event)}\n`);
  }

  read(): QueueState {
    const buffer = Buffer.alloc(fstatSync(this.#descriptor).size - this.#offset);
    readSync(this.#descriptor, buffer, 0, buffer.length, this.#offset);
    const whole = buffer.subarray(0, buffer.lastIndexOf("\n") + 1);
    this.#offset += whole.length;
    for (const line of whole.toString().split("\n")) if (line) this.#state.apply(JSON.parse(line));
    return this.#state;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** Opens the event log of the gate that started this process. */
export function openEventLog(): EventLog {
  return new EventLog(JSON.parse(readFileSync(process.env[CONFIG_VARIABLE] ?? "", "utf8")));
}
