import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";

export interface WriteOptions {
  /** Whether the content must outlast a power cut too, which costs a few milliseconds. */
  flush?: boolean;
  mode?: number;
}

/** Readers see the old content or the new, never a part, even if this process is killed or the disk is full. */
export async function writeAtomically(
  file: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): Promise<void> {
  await fs.mkdir(path.dirname(file), { recursive: true });
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await fs.writeFile(draft, content, options);
    await fs.rename(draft, file);
  } catch (error) {
    await fs.rm(draft, { force: true });
    throw error;
  }
}

/** The same, into a folder that exists. For a small file, waiting costs less than handing each step to a thread. */
export function writeAtomicallySync(
  file: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, content, options);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
