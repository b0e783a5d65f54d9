// Compiling is a third of a small scan, so what V8 compiled is kept for the next run.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Script } from "node:vm";
import { digest } from "../core/hash.ts";
import { writeAtomicallySync } from "./atomic.ts";
import { statOf, tryRead } from "./files.ts";
import { cacheHomes, makePrivateFolder } from "./user-cache.ts";

const CHECKSUM_BYTES = 32;
/** V8 compiles only the functions that run, so now and then those of a later run are added. */
const REFRESH_MS = 60 * 60 * 1000;
const KEEP_UNUSED_MS = 14 * 24 * 60 * 60 * 1000;

/** Loads a CommonJS file, with the code of its earlier runs for the same `use`. A cache that fails costs only time. */
export function requireCompiled(file: string, use: string): unknown {
  // Taken before the file is read: if it is replaced in between, the stamp will never match again.
  const { ino, size, ctimeMs } = fs.statSync(file);
  const stamp = `${ino}:${size}:${ctimeMs}`;
  const source = `(function (module, require, __filename) {${fs.readFileSync(file, "utf8")}\n})`;

  const folder = tryRead(cacheFolder);
  const entry = folder && path.join(folder, digest(file, use, process.version, process.arch).slice(0, 16));
  const cachedData = entry ? tryRead(() => readCachedCode(entry, stamp)) : undefined;
  const script = new Script(source, { filename: file, cachedData });
  if (entry && (!cachedData || script.cachedDataRejected || ageOf(entry) > REFRESH_MS)) {
    process.once("exit", () => tryRead(() => writeCachedCode(entry, stamp, script.createCachedData())));
  }

  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(file), file);
  return module.exports;
}

function cacheFolder(): string | undefined {
  for (const home of cacheHomes()) {
    const folder = tryRead(() => makePrivateFolder(home));
    if (folder) return path.join(folder, "compiled");
  }
  return undefined;
}

/** V8 checks only the length of the source, and would crash on damaged code. */
function checksumOf(stamp: string, code: Buffer): Buffer {
  return createHash("sha256").update(stamp).update(code).digest();
}

function readCachedCode(entry: string, stamp: string): Buffer | undefined {
  const content = fs.readFileSync(entry);
  const code = content.subarray(CHECKSUM_BYTES);
  return checksumOf(stamp, code).equals(content.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
}

function writeCachedCode(entry: string, stamp: string, code: Buffer): void {
  const folder = path.dirname(entry);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomicallySync(entry, Buffer.concat([checksumOf(stamp, code), code]));
  for (const name of fs.readdirSync(folder)) {
    const other = path.join(folder, name);
    if (ageOf(other) > KEEP_UNUSED_MS) fs.rmSync(other, { force: true });
  }
}

function ageOf(file: string): number {
  return Date.now() - (statOf(file)?.mtimeMs ?? Date.now());
}
