// The grammars that ast-grep lacks are native libraries, which ship compressed: see scripts/lib/grammars.mjs.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type * as Zlib from "node:zlib";
import type * as AstGrep from "@ast-grep/napi";
import type { DynamicLangRegistrations } from "@ast-grep/napi";
import { messageOf } from "../core/errors.ts";
import { writeAtomicallySync } from "../platform/atomic.ts";
import { shippedPath } from "../platform/package.ts";
import { cacheHomes, makePrivateFolder } from "../platform/user-cache.ts";

const load = createRequire(import.meta.url);

const BUILT_IN = new Set(["JavaScript", "TypeScript", "Tsx"]);
let registered = false;

/** The syntax tree of a text. The native parser is loaded on first use. Throws if the grammar cannot be. */
export function parseWith(grammar: string, text: string): AstGrep.SgNode {
  const astGrep: typeof AstGrep = load("@ast-grep/napi");
  if (!BUILT_IN.has(grammar) && !registered) {
    registerGrammars(astGrep);
    registered = true;
  }
  return astGrep.parse(grammar, text).root();
}

/** Only the first registration in a process counts, so it has to name every grammar. */
function registerGrammars(astGrep: typeof AstGrep): void {
  const failures: string[] = [];
  for (const home of cacheHomes()) {
    try {
      astGrep.registerDynamicLanguage(unpackGrammars(path.join(makePrivateFolder(home), "grammars")));
      return;
    } catch (error) {
      failures.push(`${home} (${messageOf(error)})`);
    }
  }
  throw new Error(
    `Cannot load the grammars from ${failures.join(" or ")}. ` +
      "Set XDG_CACHE_HOME to a folder of your own, outside the repository, that programs may run from.",
  );
}

interface PackedGrammar {
  name: string;
  /** The digest of the archive. */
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
function unpackGrammars(folder: string): DynamicLangRegistrations {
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

  const zlib: typeof Zlib = load("node:zlib");
  const libraries = zlib.brotliDecompressSync(fs.readFileSync(shippedPath(`dist/grammars/${name}.br`)));
  writeAtomicallySync(file, libraries.subarray(span.start, span.start + span.size), { mode: 0o600 });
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
