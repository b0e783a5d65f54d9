import fs from "node:fs";
import path from "node:path";
import { shippedPath } from "./package.ts";

/** Installing, upgrading or removing a program or a package changes this. */
export function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs } = fs.statSync(file);
    return `${ino}:${size}:${mtimeMs}`;
  } catch {
    return "absent";
  }
}

/** Changes with Node, with Proofmark itself, and with where programs are looked for. */
export function toolchainStamp(): unknown {
  return [process.version, searchPath(), process.env.VIRTUAL_ENV, stampOf(shippedPath("dist/proofmark.js"))];
}

/** PATH without what git and our own hook scripts add, so that a hook can use the results of a run in the shell. */
function searchPath(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return [...new Set(folders)].filter(
    (folder) => folder !== process.env.GIT_EXEC_PATH && fs.existsSync(folder),
  );
}
