// Tells a real credential from a placeholder.
import { digest } from "../hash.ts";
import { anyOf, sequence } from "../patterns.ts";
import { isReadable } from "./readable.ts";

const PLACEHOLDER = anyOf(
  /example|sample|placeholder|dummy|redacted|masked/i,
  /change[_-]?(?:me|this|it)|replace[_-]?(?:me|with)|your[_-]|[_-]here$/i,
  /(?:^|[_-])fake|not[_-]?(?:a[_-]?)?real/i,
  /x{5}|0{8}|\*{3}|\.{3}|…/i,
);
const ONE_CHARACTER_REPEATED = /(.)\1{15}/;
const REFERENCE = anyOf(
  /^(?:\$[A-Za-z_]+|\$[A-Z_][A-Z\d_]*|\$\d|[<[{(].*[>\]})]|%\w+%|%[sv]|@\w+@)$/,
  /^(?:\$env:|\$\(|@[\w.]+\()|\$[A-Z]+_[A-Z]+/,
  /\$\{|\$\([A-Za-z_.]+(?:\)|$)|\{\{|[#%]\{[\w@]|%\([a-z_]+\)|\{\w*\}|<%[=-]/,
);
const HASHED_OR_ENCRYPTED = anyOf(
  /^\$(?:\d\w?|argon2\w*|scrypt|pbkdf2[\w-]*|apr1)\$/i,
  /^(?:(?:sha|md)-?\d+[:$=-]|pbkdf2|bcrypt|scrypt[:$]|argon2|\{\w+\})/i,
  /^(?:ENC[[(]|encrypted:|vault:|\$ANSIBLE_VAULT)/i,
  // What OpenSSL, AWS KMS and Sealed Secrets write.
  /^(?:U2FsdGVk|AQICAH|Ag[A-D].{200})/i,
);
const LOCATION = /^(?:[a-z][a-z+]*:\/\/|\.{1,2}\/|~\/|arn:)|\.(?:json|pem|key|txt|ya?ml)$/i;
const PUBLIC_BY_DESIGN = anyOf(
  /^(?:pk_(?:live|test)_|pk\.|phc_|sb_publishable_|pub[\da-f]{32}$|0x[\da-fA-F]{40}$)/,
  // Public keys. Google's keys and encoded PEM files are judged by their own rules.
  /^(?:MIIBIjAN|MIGfMA0G|MFkwEwYH|age1|AIza[\w-]{35}$|LS0tLS1CRUdJTi)/,
);
const VERSION = /^[~^v<>=]*\d+\.\d+\./;
const PATTERN = /\[\^?(?:a-z|A-Z|0-9)|\(\?[=:!]|\{\d+,\d*\}/;
/** An escaped space, or an escaped letter outside ASCII. No generator writes either. */
const ESCAPED_TEXT = /%20|%[C-F][\dA-F]%[89AB][\dA-F]/;
const COUNTING = /abcdef|123456|qwerty/i;

/** Words and acronyms, with at most one number: `RSAPrivateKey`, `_Ed25519PublicKey`. */
const TYPE_NAME = /^_?[A-Z][A-Za-z]{1,5}\d{0,5}(?:[A-Z][a-z]{2,}){2,}$/;

/** The opening of the digest of each key that a vendor prints in its own documentation. */
const DOCUMENTED = new Set([
  "c2f416f94183", // Stripe
  "3037cd32b89e", // Stripe
  "d21347693fbf", // GitHub
  "38160ae55772", // GitHub
  "300ee32878dd", // the Azure storage emulator
  "4d24cf7f29d7", // RFC 7617
  "a9c76b8bf523", // RFC 6749
  "5c3af8e5daec", // RFC 6749
  "2b6ec0545485", // RFC 6749
  "c43a284a2335", // "username:password" in base 64
]);

/** A placeholder, a reference to a variable, or a vendor's example. */
export function isPlaceholder(value: string): boolean {
  return (
    [PLACEHOLDER, ONE_CHARACTER_REPEATED, REFERENCE].some((form) => form.test(value)) ||
    DOCUMENTED.has(digest(value).slice(0, 12))
  );
}

const STOCK_WORD = anyOf(
  /pass(?:word|wd)?|pwd?|secret|token|(?:api[_-]?)?key/i,
  /test|foo|bar|foobar|baz|admin|root|guest|postgres|x-oauth-basic/i,
  /[A-Z_]+_[A-Z_]+/i,
);
const STOCK_PASSWORD = sequence(/^(?:(?:my|the|some|test|db|user|app)[_-]?)?/i, STOCK_WORD, /\d?$/i);

const STOCK_PART = /p[a@4][s$5]{2}w[o0]?rd|secret|admin|strong|secure|super|your|my/gi;

/** What manuals and trial set-ups use: `postgres`, `MyP@ssw0rd1!`. */
export function isStockPassword(value: string): boolean {
  const rest = value.replace(STOCK_PART, "");
  return STOCK_PASSWORD.test(value) || (rest !== value && /^[^a-z]{0,6}$/i.test(rest));
}

const NO_CREDENTIAL = [
  HASHED_OR_ENCRYPTED,
  LOCATION,
  PUBLIC_BY_DESIGN,
  VERSION,
  PATTERN,
  ESCAPED_TEXT,
  COUNTING,
  TYPE_NAME,
];

function mayBeCredential(value: string): boolean {
  return /^[!-~]+$/.test(value) && !NO_CREDENTIAL.some((form) => form.test(value));
}

/** Whether a value of no known form reads as a generated credential, rather than as words, a path or a hash. */
export function looksGenerated(value: string): boolean {
  const kinds = [/[a-z]/, /[A-Z]/, /\d/].filter((kind) => kind.test(value)).length;
  if (kinds < 2 || new Set(value).size < 9 || !mayBeCredential(value)) return false;
  return !isReadable(value);
}

const TRIAL_PASSWORD = /test|demo|local|dev(?![a-z])/i;

/** Whether a value reads as a password that a person chose: words, with the digit and the symbol that no label has. */
export function looksChosen(value: string): boolean {
  const isMixed = [/[A-Za-z].*[A-Za-z]/, /\d/, /[!#&*^]|[@$%](?![sd\d]\b)/].every((kind) => kind.test(value));
  return (
    isMixed &&
    !/[/:=(<|]|@.*\.[a-z]|%[2-7][\dA-F]|%-?\d+[sdr]/.test(value) &&
    !TRIAL_PASSWORD.test(value) &&
    mayBeCredential(value)
  );
}

/** The text that a value encodes in base 64, if it encodes text. */
export function decodeBase64(value: string): string | undefined {
  if (!/^[A-Za-z0-9+/]+={0,2}$/.test(value) || value.length % 4 !== 0) return undefined;
  const text = Buffer.from(value, "base64").toString("latin1");
  return /^[ -~\t\r\n]+$/.test(text) ? text : undefined;
}
