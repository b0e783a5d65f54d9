import { anyOf, sequence } from "../patterns.ts";
import { isMostlyWords, isPlaceholder, looksGenerated } from "./placeholders.ts";
import { TOKEN_FORMS } from "./tokens.ts";

export interface Secret {
  rule: "token" | "private-key" | "url-password" | "jwt" | "password";
  /** What to call it: "a GitHub token". */
  label: string;
  /** As it stands in the text, from offset `start`. A private key's may span lines. */
  value: string;
  start: number;
  /** False for what a test or a manual may well have made up. */
  isCertain: boolean;
}

/** The secrets in any text, in order and without overlap. */
export function findSecrets(text: string): Secret[] {
  // The sort is stable, so of two readings of one value the more specific, which comes first, is kept.
  const candidates = [privateKeys, tokens, urlPasswords, webTokens, namedValues]
    .flatMap((find) => find(text))
    .sort((a, b) => a.start - b.start);
  let end = 0;
  return candidates.filter(({ start, value }) => {
    if (start < end) return false;
    end = start + value.length;
    return true;
  });
}

/** The secret of a match is its first group, or else all of it. */
function placeOf(match: RegExpExecArray): Pick<Secret, "value" | "start"> {
  const value = match[1] ?? match[0];
  return { value, start: match.index + match[0].lastIndexOf(value) };
}

/** An escape or a colour code may end in a letter, and a token may still start after it. */
const WORD_BREAK = /(?:^|[^A-Za-z0-9]|\\[nrt]|%[\dA-F]{2}|\[[\d;]*m|\/bot)$/;
const BASE64_RUN = /^[A-Za-z0-9+/]{100}$/;

function startsWord(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 100), start);
  return WORD_BREAK.test(before.slice(-16)) && !BASE64_RUN.test(before);
}

function tokens(text: string): Secret[] {
  return Object.entries(TOKEN_FORMS).flatMap(([label, form]) =>
    [...text.matchAll(form)]
      .map(placeOf)
      .filter(({ value, start }) => startsWord(text, start) && !isPlaceholder(value) && !isName(value))
      .map((place): Secret => ({ rule: "token", label, ...place, isCertain: true })),
  );
}

/** Code can share a prefix with a token: `hf_` and a long name in camel case. */
function isName(value: string): boolean {
  return /^[a-z_-]+(?:[A-Z][a-z]{2,})*$/.test(value) && isMostlyWords(value) && !value.includes("abcdef");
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
function privateKeys(text: string): Secret[] {
  return [...text.matchAll(KEY_HEADER)].flatMap((header): Secret[] => {
    const lines: Pick<Secret, "value" | "start">[] = [];
    KEY_LINE.lastIndex = header.index + header[0].length;
    for (let line = KEY_LINE.exec(text); line; line = KEY_LINE.exec(text)) lines.push(placeOf(line));
    const [first, last] = [lines[0], lines.at(-1)];
    const body = lines.map((line) => line.value).join("");
    if (!first || !last || body.length < SHORTEST_KEY || new Set(body).size < 16) return [];
    const value = text.slice(first.start, last.start + last.value.length);
    return [{ rule: "private-key", label: "a private key", value, start: first.start, isCertain: true }];
  });
}

const URL_WITH_PASSWORD = /:\/\/([^\s:/?#"'`\\]{0,100}):([^\s/?#"'`\\]{3,256})@([\w.-]{1,255})/g;
const NO_REAL_HOST = anyOf(
  /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|host\.docker\.internal|[\w-]+)$/i,
  /(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|invalid|localhost)$/i,
);
const STOCK_WORD = anyOf(
  /pass(?:word|wd)?|pwd?|secret|token|(?:api[_-]?)?key/i,
  /test|foo|bar|baz|admin|root|guest|postgres|x-oauth-basic/i,
  /[A-Z_]+_[A-Z_]+/i,
);
const STOCK_PASSWORD = sequence(/^(?:(?:my|the|some|test|db|user|app)[_-]?)?/i, STOCK_WORD, /\d?$/i);

function urlPasswords(text: string): Secret[] {
  return [...text.matchAll(URL_WITH_PASSWORD)].flatMap((match): Secret[] => {
    const [, user = "", value = "", host = ""] = match;
    if (value === user || isPlaceholder(value) || STOCK_PASSWORD.test(value)) return [];
    const isCertain = looksGenerated(value);
    if (NO_REAL_HOST.test(host) && (!isCertain || /^(?:localhost|127\.)/.test(host))) return [];
    const start = match.index + `://${user}:`.length;
    return [{ rule: "url-password", label: "a password in a URL", value, start, isCertain }];
  });
}

const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10,2000}\.(eyJ[\w-]{10,8000})\.[\w-]{20,2000}/g;
const EXAMPLE_CLAIMS = /John Doe|1234567890|example\.(?:com|org)/;

function webTokens(text: string): Secret[] {
  return [...text.matchAll(WEB_TOKEN)]
    .filter(([, claims = ""]) => !EXAMPLE_CLAIMS.test(Buffer.from(claims, "base64url").toString()))
    .map(({ 0: value, index: start }) => ({
      rule: "jwt",
      label: "a signed JSON Web Token",
      value,
      start,
      isCertain: false,
    }));
}

const SECRET_WORD = anyOf(
  /pass(?:word|wd|phrase)|[_.]pass|pwd|secret|token|credentials?|_auth/,
  /(?:api|app|access|auth|private|signing|encryption|master|service)[_.-]?key/,
);
const SECRET_NAME = sequence(
  SECRET_WORD,
  /(?:[_.-]?(?:key|base|value|prod|production|live|staging|\d)){0,3}/,
);
const NAME_END = /(?:\\?["'])?\]?/;
const ANY_TYPE = /(?:(?::[ \t]{0,2}| )&?[a-z]{3,6})?[ \t]{0,40}/;
/** A sign of assignment, the end of an XML tag, the comma in `set("name", value)`, or an attribute. */
const ASSIGNS = /=>|[:?=]?={1,2}|[:>]|(?<=\(["'][\w.-]{1,60}["']),| value=/;
/** Only a quoted value may stand on the next line. */
const BEFORE_VALUE = /[ \t]{0,40}|[ \t]?\n[ \t]{0,40}(?=["'])/;
const GIVEN = sequence(NAME_END, ANY_TYPE, ASSIGNS, BEFORE_VALUE);
const VALUE =
  /(?:[brf@]?\\?["'`]([^\s"'`\\]{12,512})\\?["'`]|([\w+/~!@#$%^*-][\w+/=.~!@#$%^*-]{11,511})(?![^\s"'`\\&;<,]))/;
const NAMED_VALUE = new RegExp(SECRET_NAME.source + GIVEN.source + VALUE.source, "gi");
const AUTHORIZATION = /(?:Bearer|Basic) ([\w+/=.~-]{20,512})/g;
const HARMLESS_NAME =
  /(?:public|publishable|page|next|continuation|csrf|xsrf|hashed|encrypted)[_-]?(?:key)?$/i;
const EXPRESSION = /^[!*$@]?[a-z_]\w*(?:\.\w+)+!?$/i;

function namedValues(text: string): Secret[] {
  return [...text.matchAll(NAMED_VALUE), ...text.matchAll(AUTHORIZATION)].flatMap((match): Secret[] => {
    const [whole, quoted, bare = ""] = match;
    const value = quoted ?? bare;
    if (EXPRESSION.test(bare) || !looksGenerated(value) || isPlaceholder(value)) return [];
    // Whether a web token is only an example has been decided by its claims.
    if (value.startsWith("eyJ") && value.includes(".")) return [];
    if (HARMLESS_NAME.test(text.slice(Math.max(0, match.index - 20), match.index))) return [];
    const start = match.index + whole.lastIndexOf(value);
    return [{ rule: "password", label: "a password or key", value, start, isCertain: false }];
  });
}
