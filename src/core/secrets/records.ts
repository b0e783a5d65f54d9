// Reads a value whose name stands elsewhere in its record. Records are told by indentation and brackets, and
// not by a parser, since templates, excerpts and logs must be read too.
import { readValue } from "./assignments.ts";
import { KEYWORD } from "./names.ts";
import { decodeBase64, looksChosen, looksGenerated } from "./placeholders.ts";
import { type Pair, type Place, textBefore } from "./secret.ts";

/** A member that says nothing of what it holds, or an item of a list. */
const NAMELESS =
  /\b(?:(?:parameter|string_?|secret_?)?value|default|(key))\\?["']?[ \t]{0,40}[:=>][ \t]{0,40}|^[ \t]*- (?=\S+\r?$)/gim;
const NAME_MEMBER = /\b(?:parameter)?(?:name|key)\\?["']?[ \t]*[:=>][ \t]*\\?["']?([\w./:-]+)/i;
/** The last word of a line that opens a block: `password:`, `"password": {`, `variable "password" {`. */
const HEADING = /([\w.-]+)["']?[ \t]*(?::|[:=]? ?[{[])\s*$/;
/** How far a record may reach on either side of a value, in characters. */
const REACH = 400;

export function findRecords(text: string): Pair[] {
  return [...findNameless(text), ...findSecretData(text)];
}

function findNameless(text: string): Pair[] {
  return [...text.matchAll(NAMELESS)].flatMap(({ 0: member, 1: key, index }) => {
    const place = readValue(text, index + member.length);
    if (!place) return [];
    const end = place.start + place.value.length;
    const [before, after] = [textBefore(text, index + member.length, REACH), text.slice(end, end + REACH)];
    if (!KEYWORD.test(before + after)) return [];
    const { members, parent } = recordAround(before, after);
    const heading = HEADING.exec(parent)?.[1];
    if (key) return [{ name: `${heading}.key`, ...place }];
    const name = member.endsWith("- ") ? heading : (NAME_MEMBER.exec(members)?.[1] ?? heading);
    return name ? [{ name, ...place }] : [];
  });
}

/** The text of the members beside a value, and the line that opens their record. */
function recordAround(before: string, after: string): { members: string; parent: string } {
  const [line = "", ...above] = before.split("\n").reverse();
  const [rest = "", ...below] = after.split("\n");
  const inline = /^(.*(?:\{|<(?=\w+ )))([^{}]*)$/.exec(line);
  if (inline) return { members: `${inline[2]} ${rest.split(/[}>]/)[0]}`, parent: inline[1] ?? "" };

  const depth = depthOf(line);
  const isOutside = (other: string): boolean => depthOf(other) < depth;
  const opensItem = (other: string): boolean => depthOf(other) === depth && /^\s*- /.test(other);
  const earlier = opensItem(line)
    ? []
    : takeUntil(above, (other, at) => isOutside(other) || opensItem(above[at - 1] ?? ""));
  const later = takeUntil(below, (other) => isOutside(other) || opensItem(other));
  const parent = above.find(isOutside) ?? "";
  const siblings = [...earlier, ...later].filter((other) => depthOf(other) === depth);
  // The attributes of a tag are members too.
  const tag = /^\s*</.test(parent) ? [parent] : [];
  return { members: [line, ...siblings, ...tag].join("\n"), parent };
}

/** The dash of a list's item counts as indentation. */
function depthOf(line: string): number {
  return line.search(/[^\s-]|$/);
}

function takeUntil(lines: readonly string[], isEnd: (line: string, at: number) => boolean): string[] {
  const end = lines.findIndex(isEnd);
  return lines.slice(0, end === -1 ? undefined : end);
}

const KUBERNETES_SECRET = /\bkind"?: *["']?Secret\b/;
const DATA = /^( *)"?(data|stringData)"?:[ {]*\r?\n((?:\1 .*\r?\n?|\r?\n)*)/gm;
const ENTRY = /^ +"?([\w.-]+)"?: +/gm;
const PUBLIC_ENTRY =
  /(?:user(?:name)?|login|e?mail|host|port|name|id|ur[il]|region|bucket|database|version|crt|pub)$/i;

/** In a Kubernetes Secret, an entry is taken for a password unless its name says otherwise. */
function findSecretData(text: string): Pair[] {
  if (!KUBERNETES_SECRET.test(text)) return [];
  let offset = 0;
  return text.split(/^(?=---)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    const entries = KUBERNETES_SECRET.test(document) ? entriesOf(document) : [];
    return entries.map((entry) => ({ name: "password", value: entry.value, start: start + entry.start }));
  });
}

function entriesOf(document: string): Place[] {
  return [...document.matchAll(DATA)].flatMap(({ 0: whole, 2: section, 3: block = "", index }) =>
    [...block.matchAll(ENTRY)].flatMap(({ 0: entry, 1: name = "", index: at }) => {
      const place = readValue(document, index + whole.length - block.length + at + entry.length);
      if (!place || PUBLIC_ENTRY.test(name)) return [];
      // Anything looks generated once it is encoded, so what counts is the content. Bytes that are no text are a key.
      const content = section === "data" ? decodeBase64(place.value)?.trim() : place.value;
      return content === undefined || looksGenerated(content) || looksChosen(content) ? [place] : [];
    }),
  );
}
