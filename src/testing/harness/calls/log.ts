import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RecordedCall } from "../../../core/behaviour/value.ts";
import type { RecorderSettings } from "./protocol.ts";
import type { Written } from "./provenance.ts";

/** Taken now, since a test may replace it. */
const { writeSync } = fs;
const FRAMES = 12;

/** This process's file of recorded calls. */
export class CallLog {
  readonly #root: string;
  readonly #testFiles: ReadonlySet<string>;
  readonly #file: number;
  readonly #lines = new Set<string>();

  constructor({ root, folder, testFiles }: RecorderSettings) {
    this.#root = root;
    this.#testFiles = new Set(testFiles.map((file) => join(root, file)));
    this.#file = fs.openSync(join(folder, randomUUID()), "a");
  }

  add(entry: number, { value, isExact }: Written, isFromTest: boolean): void {
    const origin = isExact ? (isFromTest ? "test" : "source") : "signature";
    this.#append({ entry, call: value, origin });
  }

  refuse(entry: number, reason: string): void {
    this.#append({ entry, unrecorded: reason });
  }

  /**
   * Whether a test's code is the nearest of the project's on the stack, past the frames of the function
   * itself.
   */
  isCalledByTest(ownFrames: number): boolean {
    const files = filesOnStack().filter((file) => file !== __filename);
    const caller = files
      .slice(ownFrames)
      .find((file) => file.startsWith(this.#root) && !file.includes("/node_modules/"));
    return caller === undefined || this.#testFiles.has(caller);
  }

  #append(record: RecordedCall | { entry: number; unrecorded: string }): void {
    const line = JSON.stringify(record);
    if (!this.#lines.has(line)) writeSync(this.#file, `${line}\n`);
    this.#lines.add(line);
  }
}

function filesOnStack(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = FRAMES;
    Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "");
    const files = new Error().stack as unknown as string[];
    return files.map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
