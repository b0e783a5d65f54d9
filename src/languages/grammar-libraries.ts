// The grammars that ast-grep lacks are native libraries, which ship compressed: see scripts/lib/grammars.mjs.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type * as Zlib from "node:zlib";
import type { DynamicLangRegistrations } from "@ast-grep/napi";
import { messageOf } from "../core/errors.ts";
import { writeAtomicallySync } from "../platform/atomic.ts";
import { shippedPath } from "../platform/package.ts";

interface PackedGrammar {
  name: string;
  /** Of the archive. */
  hash: string;
  /** Where each platform's library lies in the archive, once that is decompressed. */
  spans: Record<string, ByteRange | undefined>;
  settings: Omit<DynamicLangRegistrations[string], "libraryPath">;
}

interface ByteRange {
  start: number;
  size: number;
}

const PLATFORM = `${process.platform}-${process.arch}`;

/** Puts this platform's libraries in a folder, unless they are there, and says how to register them. */
export function unpackGrammars(folder: string): DynamicLangRegistrations {
  const index = fs.readFileSync(shippedPath("dist/grammars/index.json"), "utf8");
  const grammars: PackedGrammar[] = JSON.parse(index).grammars;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return Object.fromEntries(
    grammars.map((grammar) => [grammar.name, { ...grammar.settings, libraryPath: unpack(grammar, folder) }]),
  );
}

function unpack({ name, hash, spans }: PackedGrammar, folder: string): string {
  const span = spans[PLATFORM];
  if (!span) throw new Error(`none is built for ${PLATFORM}`);
  const file = path.join(folder, `${name}-${PLATFORM}-${hash}.so`);
  // Even trying a library that was cut short can kill the process.
  const isWhole = fs.statSync(file, { throwIfNoEntry: false })?.size === span.size;
  if (isWhole && !loadFailure(file)) return file;

  const zlib: typeof Zlib = createRequire(import.meta.url)("node:zlib");
  const libraries = zlib.brotliDecompressSync(fs.readFileSync(shippedPath(`dist/grammars/${name}.br`)));
  writeAtomicallySync(file, libraries.subarray(span.start, span.start + span.size));
  const failure = loadFailure(file);
  if (failure) throw new Error(failure);
  return file;
}

/** ast-grep aborts the process over a library that does not load, as from a noexec folder. Node only throws. */
function loadFailure(file: string): string | undefined {
  try {
    process.dlopen({ exports: {} }, file);
  } catch (error) {
    // Node says this of a library that it loaded and found to be no addon.
    if (!messageOf(error).includes("did not self-register")) return messageOf(error).replace(`${file}: `, "");
  }
  return undefined;
}
