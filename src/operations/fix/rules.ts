// The files that say what blocks. They are read from disk, since git may ignore them and one is outside the repository.
import fs from "node:fs";
import path from "node:path";
import { COMPONENTS_FILE, CONFIG_FILES } from "../../config/config.ts";
import { personalFile } from "../../config/load.ts";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { readBytesIfFile } from "../../platform/disk.ts";

interface SavedFile {
  file: string;
  /** Absent if there was no such file. */
  bytes?: Buffer;
  /** Its target, if it was a link. */
  link?: string;
}

/** Those in the repository, by path from its root. */
export const RULE_FILES: readonly string[] = [...CONFIG_FILES, WAIVERS_FILE, COMPONENTS_FILE];

export function readRules(root: string): SavedFile[] {
  return [...RULE_FILES.map((name) => path.join(root, name)), personalFile()].map(read);
}

/** Puts back those that have changed, and returns their paths. A person may have made the edit, so it is kept in `aside`. */
export function restoreFiles(files: readonly SavedFile[], aside: string): string[] {
  return files.flatMap(({ file, bytes, link }) => {
    const now = read(file);
    if (now.link === link && now.bytes?.toString("hex") === bytes?.toString("hex")) return [];
    if (now.bytes) write(path.join(aside, path.basename(file)), now.bytes);
    if (now.link !== link || !bytes) {
      fs.rmSync(file, { force: true });
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (link) fs.symlinkSync(link, file);
    }
    if (bytes) write(file, bytes);
    return [file];
  });
}

function read(file: string): SavedFile {
  const bytes = readBytesIfFile(file);
  const link = bytes && fs.lstatSync(file).isSymbolicLink() ? fs.readlinkSync(file) : undefined;
  return { file, bytes, link };
}

function write(file: string, bytes: Buffer): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
}
