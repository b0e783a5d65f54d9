import fs from "node:fs";
import path from "node:path";

/** Names the folder through which a worker gets tasks and gives outcomes. */
export const MAILBOX_VARIABLE = "PROOFMARK_MAILBOX";
/** Names the folder whose modules each run loads afresh. */
export const ROOT_VARIABLE = "PROOFMARK_PROJECT";
/** Names a file. A process that has it only appends the path of its main script there. */
export const FILE_LIST_VARIABLE = "PROOFMARK_FILE_LIST";

/** A test's absolute file, then the names of its groups and its own, each followed by a line break. */
export type WorkerTestId = string;

/** Stands for the time when no test is running. It is a prefix of every id, so it selects every test. */
export const NO_TEST: WorkerTestId = "";

export function testId(parent: WorkerTestId, name: string): WorkerTestId {
  return `${parent}${name.replaceAll("\n", " ")}\n`;
}

export function parentOf(test: WorkerTestId): WorkerTestId {
  return test.slice(0, test.slice(0, -1).lastIndexOf("\n") + 1);
}

export function fileOf(test: WorkerTestId): string {
  return test.split("\n", 1).join("");
}

/** The first message from a worker. */
export interface WorkerHandshake {
  pid: number;
  /** Where the runner gives each file a process: the paths that the command names. */
  targets?: string[];
}

/** What one process of the real runner would do. */
export interface WorkerTask {
  /** The file to run, where the runner gives each a process. Otherwise empty. */
  unit: string;
  /** The files, groups or tests to run. */
  only: WorkerTestId[];
  /** 0 for none. */
  mutant: number;
  stepLimit?: number;
  /** This is the worker's only task, so nothing need be arranged for another. */
  cold: boolean;
}

export interface WorkerTaskResult {
  end: "passed" | "failure" | "hang" | "memory";
  /** The first test that failed, where known. */
  failed?: WorkerTestId;
  /** Whether the mutant's site ran. */
  fired: boolean;
  /** The worker can take no more. */
  spent: boolean;
  /** Each test that ran and, if no mutant was on, the mutants that it reached. */
  reached: Record<WorkerTestId, number[]>;
  /** How often each of them reached each mutant. */
  hits: Record<WorkerTestId, Record<number, number>>;
  /** How long each of them took, without its subtests. */
  times: Record<WorkerTestId, number>;
  steps: number;
}

// Taken now, because tests may replace them.
const { existsSync, readFileSync, renameSync, writeFileSync } = fs;
const { parse, stringify } = JSON;

/** Passes messages as numbered files in a folder. Unlike a socket, it leaves nothing in the event loop for tests to trip over. */
export class Mailbox<In, Out> {
  readonly #incoming: string;
  readonly #outgoing: string;
  #read = 0;
  #sent = 0;

  constructor(folder: string, side: "worker" | "gate") {
    this.#incoming = path.join(folder, `to-${side}-`);
    this.#outgoing = path.join(folder, side === "gate" ? "to-worker-" : "to-gate-");
  }

  send(message: Out): void {
    writeFileSync(`${this.#outgoing}draft`, stringify(message));
    renameSync(`${this.#outgoing}draft`, this.#outgoing + this.#sent++);
  }

  /** The next message, if it has come. */
  take(): In | undefined {
    if (!existsSync(this.#incoming + this.#read)) return undefined;
    return parse(readFileSync(this.#incoming + this.#read++, "utf8"));
  }
}
