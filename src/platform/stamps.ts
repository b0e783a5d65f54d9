import fs from "node:fs";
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
  return [
    process.version,
    process.env.PATH,
    process.env.VIRTUAL_ENV,
    stampOf(shippedPath("dist/proofmark.js")),
  ];
}
