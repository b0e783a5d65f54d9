import type { Change, FileVersion } from "../change.ts";
import { findSecrets } from "./find.ts";
import type { Secret } from "./secret.ts";

const MASK = "[masked]";
const KEY_MATERIAL = /(?<!\\)[A-Za-z0-9+/]{16,}={0,2}|(?<!\\)[A-Za-z0-9+/]+={0,2}$/g;
/** A password that is short, or a plain word, has other meanings, and must not vanish from every message. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,14}$/;
const SHORTEST_KNOWN = 8;

export type Mask = (text: string) => string;

/** Hides every secret in a text. Lines keep their numbers, and JSON stays JSON. Mask before you clip. */
export function maskSecrets(text: string): string {
  let masked = "";
  let end = 0;
  for (const { rule, value, start } of findSecrets(text)) {
    masked += text.slice(end, start) + (rule === "private-key" ? value.replace(KEY_MATERIAL, MASK) : MASK);
    end = start + value.length;
  }
  return masked + text.slice(end);
}

/**
 * As `maskSecrets`, and also hides the secrets of `sources` where nothing else gives them away: a password
 * that a test prints without its name, one line of a private key, or a value that a tool cut short.
 */
export function maskerFor(sources: readonly string[]): Mask {
  const known = new Map<string, string[]>();
  for (const value of new Set(sources.flatMap(piecesIn))) {
    const opening = value.slice(0, SHORTEST_KNOWN);
    if (value.length >= SHORTEST_KNOWN) known.set(opening, [...(known.get(opening) ?? []), value]);
  }
  return known.size === 0 ? maskSecrets : (text) => maskKnown(maskSecrets(text), known);
}

function piecesIn(source: string): string[] {
  return findSecrets(source).flatMap(piecesOf);
}

function piecesOf({ rule, value }: Secret): string[] {
  if (rule === "private-key") return value.match(KEY_MATERIAL) ?? [];
  return PLAIN_WORD.test(value) ? [] : [value];
}

/** This much of the start of a secret identifies it. Less might be only the prefix that a vendor's tokens share. */
const IDENTIFYING_LENGTH = 20;

function maskKnown(text: string, known: ReadonlyMap<string, readonly string[]>): string {
  let masked = "";
  let end = 0;
  for (let at = 0; at < text.length; at = Math.max(at + 1, end)) {
    for (const value of known.get(text.slice(at, at + SHORTEST_KNOWN)) ?? []) {
      let length = SHORTEST_KNOWN;
      while (length < value.length && text[at + length] === value[length]) length++;
      if (length < Math.min(value.length, IDENTIFYING_LENGTH)) continue;
      if (at >= end) masked += text.slice(end, at) + MASK;
      end = Math.max(end, at + length);
    }
  }
  return masked + text.slice(end);
}

/**
 * Hides any stretch that could have come from a secret of `sources`, in either case. It is for values that were
 * computed from others: an argument made by altering a password, or a result that holds the end of a key.
 */
export function fragmentMaskerFor(sources: readonly string[]): Mask {
  const secrets = new Set(sources.flatMap(piecesIn));
  const known = new Set([...secrets].flatMap(fragmentsOf));
  return (text) => {
    let masked = "";
    let end = 0;
    for (const [at, fragment] of fragmentsOf(text).entries()) {
      if (!known.has(fragment)) continue;
      if (at >= end) masked += text.slice(end, at) + MASK;
      end = at + SHORTEST_KNOWN;
    }
    return masked + text.slice(end);
  };
}

/** The stretch that starts at each place in a text, for as long as one fits. */
function fragmentsOf(text: string): string[] {
  const length = text.length - SHORTEST_KNOWN + 1;
  return Array.from({ length }, (_, at) => text.slice(at, at + SHORTEST_KNOWN).toLowerCase());
}

/** A copy of plain data with every text in it masked, but for paths, which must still lead to their files. */
export function maskAll<Data>(data: Data, mask: Mask = maskSecrets): Data {
  return JSON.parse(JSON.stringify(data), (key, value: unknown) =>
    typeof value === "string" && key !== "file" ? mask(value) : value,
  ) as Data;
}

/** Both versions of each changed file. */
export function textsOf({ files }: Change): string[] {
  return files.flatMap(({ before, after }) => [before?.text ?? "", after?.text ?? ""]);
}

/** The change as a model may see it. Its hunks still hold, since no line moves. */
export function maskChange(change: Change): Change {
  const mask = maskerFor(textsOf(change));
  const masked = (version: FileVersion | undefined): FileVersion | undefined =>
    version && { ...version, text: mask(version.text) };
  const files = change.files.map((file) => ({
    ...file,
    before: masked(file.before),
    after: masked(file.after),
  }));
  return { ...change, files, intent: mask(change.intent) };
}
