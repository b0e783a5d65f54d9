// Compiling is a third of a small scan, so what V8 compiled is kept for the next run.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { digest } from "../core/hash.ts";
import { writeAtomicallySync } from "./atomic.ts";
import { statOf, tryRead } from "./files.ts";
import { cacheHomes, makePrivateFolder } from "./user-cache.ts";

const CHECKSUM_BYTES = 32;
/** V8 compiles only the functions that run, so now and then those of a later run are added. */
const REFRESH_MS = 60 * 60 * 1000;
const KEEP_UNUSED_MS = 14 * 24 * 60 * 60 * 1000;

/** What V8 compiled of each file, by its name. */
type CompiledCode = Map<string, Buffer>;

/**
 * Loads a CommonJS file and the chunks beside it, with the code of earlier runs for the same `use`. The chunks must be
 * written whenever that file is. A cache that fails costs only time.
 */
export function requireCompiled(main: string, use: string): unknown {
  // Taken before the file is read: if it is replaced in between, the stamp will never match again.
  const { ino, size, ctimeMs } = fs.statSync(main);
  const stamp = `${ino}:${size}:${ctimeMs}`;
  const folder = tryRead(cacheFolder);
  const entry = folder && path.join(folder, digest(main, use, process.version, process.arch).slice(0, 16));
  const cached: CompiledCode = (entry && tryRead(() => readCachedCode(entry, stamp))) || new Map();

  const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();
  const [requireOther, fileUrl] = [createRequire(main), pathToFileURL(main).href];
  const requireChunk = (name: string): unknown => {
    if (!name.startsWith("./")) return requireOther(name);
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const filename = path.dirname(main) + name.slice(1);
    const source = `(function (module, require, __fileUrl) {${fs.readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData: cached.get(name) });
    const module = { exports: {} };
    loaded.set(name, { script, module });
    script.runInThisContext()(module, requireChunk, fileUrl);
    return module.exports;
  };

  process.once("exit", () => {
    const isComplete = [...loaded.values()].every(({ script }) => script.cachedDataRejected === false);
    if (!entry || (isComplete && ageOf(entry) <= REFRESH_MS)) return;
    for (const [name, { script }] of loaded) cached.set(name, script.createCachedData());
    tryRead(() => writeCachedCode(entry, stamp, cached));
  });
  return requireChunk(`./${path.basename(main)}`);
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

/** An entry is a checksum, a line of JSON with each file's name and the size of its code, and then the code. */
function readCachedCode(entry: string, stamp: string): CompiledCode | undefined {
  const content = fs.readFileSync(entry);
  const body = content.subarray(CHECKSUM_BYTES);
  if (!checksumOf(stamp, body).equals(content.subarray(0, CHECKSUM_BYTES))) return undefined;
  let end = body.indexOf("\n") + 1;
  const sizes: [string, number][] = JSON.parse(body.toString("utf8", 0, end));
  const code: CompiledCode = new Map();
  for (const [name, size] of sizes) {
    code.set(name, body.subarray(end, end + size));
    end += size;
  }
  return code;
}

function writeCachedCode(entry: string, stamp: string, code: CompiledCode): void {
  const sizes = [...code].map(([name, { length }]) => [name, length]);
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(sizes)}\n`), ...code.values()]);
  const folder = path.dirname(entry);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomicallySync(entry, Buffer.concat([checksumOf(stamp, body), body]), { mode: 0o600 });
  for (const name of fs.readdirSync(folder)) {
    const other = path.join(folder, name);
    if (ageOf(other) > KEEP_UNUSED_MS) fs.rmSync(other, { force: true });
  }
}

function ageOf(file: string): number {
  return Date.now() - (statOf(file)?.mtimeMs ?? Date.now());
}
