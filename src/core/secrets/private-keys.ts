import { anyOf } from "../patterns.ts";
import { type Place, placeOf, type Secret } from "./secret.ts";

const PUTTY_LINES = /Private-Lines: \d+\s+([A-Za-z0-9+/=\s]{40,20000}?)\s+Private-MAC/g;

export function findPrivateKeys(text: string): Secret[] {
  const places = [
    ...(text.includes("PRIVATE KEY") ? findArmoured(text) : []),
    ...(text.includes("Private-Lines") ? [...text.matchAll(PUTTY_LINES)].map(placeOf) : []),
  ];
  return places.map((place) => ({ rule: "private-key", label: "a private key", ...place, isCertain: true }));
}

const KEY_HEADER = /-{4,5} ?BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
/** What may stand before a line of a key: headers, escaped line ends, quotes, and the margin of a listing. */
const BEFORE_LINE =
  /(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}(?=[\n\\])|\\[nr]|[^A-Za-z]){0,200}?(?<!\\)/;
const FULL_LINE = /[A-Za-z0-9+/]{16,20000}={0,2}/;
const LAST_LINE = /[A-Za-z0-9+/]{1,15}={0,2}(?=(?:\\[nr]|[^A-Za-z\d]){0,80}-END)/;
const KEY_LINE = new RegExp(`${BEFORE_LINE.source}(${anyOf(FULL_LINE, LAST_LINE).source})`, "y");
const SHORTEST_KEY = 48;

/** A header alone is no key: parsers and manuals are full of them. */
function findArmoured(text: string): Place[] {
  return [...text.matchAll(KEY_HEADER)].flatMap((header): Place[] => {
    const lines: Place[] = [];
    KEY_LINE.lastIndex = header.index + header[0].length;
    for (let line = KEY_LINE.exec(text); line; line = KEY_LINE.exec(text)) lines.push(placeOf(line));
    const body = lines.map((line) => line.value).join("");
    if (body.length < SHORTEST_KEY || new Set(body).size < 16) return [];
    const [first, last] = [lines[0], lines.at(-1)] as [Place, Place];
    const value = text.slice(first.start, last.start + last.value.length);
    return [{ value, start: first.start }];
  });
}
