import type { FileVersion } from "../core/change.ts";
import { digest } from "../core/hash.ts";
import { parseWith } from "./grammars.ts";
import { languageOf } from "./index.ts";
import type { Language } from "./language.ts";
import type { SyntaxTree } from "./nodes.ts";

export interface ParsedFile extends SyntaxTree {
  language: Language;
}

/** The longest text that is parsed, in characters: some 50,000 lines. */
export const MAX_PARSED_LENGTH = 2_000_000;

/** A tree takes some 30 times the memory of its text, so only the latest are kept. */
const MAX_CACHED_LENGTH = 2 * MAX_PARSED_LENGTH;

const cache = new Map<string, ParsedFile>();
let cachedLength = 0;

/** A file's syntax tree, shared by all who ask. Undefined for what is not code, or is too long. */
export function parse({ path, blob, kind, text }: FileVersion): ParsedFile | undefined {
  if (kind !== "text" || text.length > MAX_PARSED_LENGTH) return undefined;
  const language = languageOf(path, text);
  if (!language) return undefined;

  const key = `${blob} ${language.id} ${language.grammar}`;
  const known = cache.get(key);
  if (known?.text === text) return known;
  const parsed = { language, root: parseWith(language.grammar, text), text };
  addToCache(key, parsed);
  return parsed;
}

/** As `parse`, for a text whose blob is not known. */
export function parseText(path: string, text: string): ParsedFile | undefined {
  return parse({ path, blob: digest(text), kind: "text", text });
}

function addToCache(key: string, parsed: ParsedFile): void {
  cachedLength += parsed.text.length - (cache.get(key)?.text.length ?? 0);
  cache.set(key, parsed);
  for (const [oldKey, old] of cache) {
    if (cachedLength <= MAX_CACHED_LENGTH) break;
    cache.delete(oldKey);
    cachedLength -= old.text.length;
  }
}
