// Reads a value that directly follows its name, in any notation: code, settings, a URL or a command line.
import { anyOf, sequence } from "../patterns.ts";
import { KEYWORD } from "./names.ts";
import { matchAt, type Pair, type Place, placeOf, textBefore } from "./secret.ts";

/** The search is for the keyword, which is quick, and then looks back for the whole name. */
const NAME = new RegExp(`(?:${KEYWORD.source})[\\w.-]{0,40}(?<=([\\w.-]{1,100}))`, "gi");

const NAME_END = /(?:\\?["'])?(?:\[\d*\]|[\])])?/;
const TYPE = /(?:: ?[\w&][\w&'<>?|[\] ]{2,40}(?= = )|(?:: ?| )&?\w{3,20}(?= ?=))?[ \t]{0,40}/;
const SIGN = anyOf(
  /=>|[:?=!]?={1,2}|:-(?=\S)|[:>]/,
  // A default: `env.NAME || value`, `getenv("NAME", value)`.
  /(?:\|\||\?\?|\?:|or)(?=\s{0,40}["'`])|(?<=\(\s{0,40}["'][\w.-]{1,60}["']),/,
  // A property list.
  /<\/key>\s{0,40}<string>/,
);
/** Only a quoted value or a block of YAML may stand on the next line. */
const GAP = /[ \t]{0,2}[|>]-?\r?\n[ \t]{1,40}|[ \t]?\r?\n[ \t]{0,40}(?=["'])|[ \t]{0,40}/;
const ASSIGNS = new RegExp(sequence(NAME_END, TYPE, SIGN, GAP).source, "y");
const SPACE = /[ \t]{1,40}/y;

export function findAssignments(text: string): Pair[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: tail, 1: name = "", index }) => {
    const end = index + tail.length;
    const place = readAssigned(text, end) ?? readArgument(text, end, name);
    return place ? [{ name, ...place }] : [];
  });
}

function readAssigned(text: string, offset: number): Place | undefined {
  const sign = matchAt(ASSIGNS, text, offset);
  return sign ? readValue(text, offset + sign[0].length) : undefined;
}

/** Names that prose does not use: a flag, a constant, a compound, or a directive of `.netrc` or Redis. */
const DIRECTIVE = /[_-]|.[A-Z]|^(?:password|requirepass|masterauth)$/;
const STATEMENT_END = /["']?[ \t]*(?:[;\\#&|\r\n-]|$)/y;

/** A value after a mere space: `ENV NAME value`, `--password value`, `#define NAME "value"`. */
function readArgument(text: string, offset: number, name: string): Place | undefined {
  const space = matchAt(SPACE, text, offset);
  const place = space && readValue(text, offset + space[0].length);
  if (!place || !DIRECTIVE.test(name)) return undefined;
  const isQuoted = /["']/.test(textBefore(text, place.start, 1));
  const isLast = matchAt(STATEMENT_END, text, place.start + place.value.length);
  return isQuoted || isLast || name.startsWith("-") ? place : undefined;
}

const QUOTED = /(?:[brfuN@]?\\?["'`]{1,3}|<!\[CDATA\[)([^\s"'`\\]{8,2000}?)(?:\\?["'`]|\]\]>)/y;
const BARE = /[^\s"'`\\]{8,512}/y;
/** The next setting of a query or a connection string, the end of a tag or a link, or punctuation of the text around. */
const AFTER_BARE = /(?:&(?:amp;)?[a-z_]{2,}=|[;,][A-Za-z][a-z]+[A-Za-z]*(?:[=:]|$)|<\/|\)?\]\().*|[;,.)}]+$/;
const EXPRESSION = anyOf(
  /^[!*$@&]*[a-z_]\w*(?:[?!]?\.[a-z_]\w*|(?:->|::)\w+)+(?:[!?]?$|[([{<,;)])/i,
  /^[!*$@&]*[a-z_]\w*(?:\([\w.,*&$=()[\]]*|\[[\w.:$-]*\].*|<[\w,<>[\]]*>|\{)$/i,
  /^[([{]|&&|\|\||=>/i,
);

/** The literal at an offset: in quotes, or else up to the next space, whatever its punctuation. */
export function readValue(text: string, offset: number): Place | undefined {
  const quoted = matchAt(QUOTED, text, offset);
  if (quoted) return placeOf(quoted);
  const value = matchAt(BARE, text, offset)?.[0].replace(AFTER_BARE, "");
  return value && !EXPRESSION.test(value) ? { value, start: offset } : undefined;
}
