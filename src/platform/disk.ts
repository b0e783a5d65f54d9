import fs from "node:fs";
import path from "node:path";

/** Where a write to `file` would land. It follows every link, even one to nothing, and the path need not exist. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    const folder = realPath(path.dirname(file));
    const isDangling = (error as NodeJS.ErrnoException).code === "ENOENT" && pathExists(file);
    return isDangling
      ? realPath(path.resolve(folder, fs.readlinkSync(file)))
      : path.join(folder, path.basename(file));
  }
}

/** Whether anything has this name, even a link to nothing. */
export function pathExists(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

/** Undefined unless it is a regular file: reading a pipe or a device might never end. */
export function readBytesIfFile(file: string): Buffer | undefined {
  return fs.existsSync(file) && fs.statSync(file).isFile() ? fs.readFileSync(file) : undefined;
}

/** As UTF-8. Empty unless it is a regular file. */
export function readTextIfFile(file: string): string {
  return readBytesIfFile(file)?.toString() ?? "";
}
