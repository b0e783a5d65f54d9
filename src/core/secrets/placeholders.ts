// Tells a real credential from a placeholder.
import { digest } from "../hash.ts";
import { anyOf } from "../patterns.ts";

const PLACEHOLDER = anyOf(
  /example|sample|placeholder|dummy|redacted|masked/i,
  /change[_-]?(?:me|this|it)|replace[_-]?(?:me|with)|your[_-]|[_-]here$/i,
  /(?:^|[_-])fake|not[_-]?(?:a[_-]?)?real/i,
  /x{5}|0{8}|\*{3}|\.{3}|…/i,
);
const ONE_CHARACTER_REPEATED = /(.)\1{15}/;
const REFERENCE =
  /^(?:\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\$\d$|[<[{(].*[>\]})]$|%\w+%$|%[sv]$|@\w+@$)|\$[{(]|\{\{|#\{|%[({]|\{\w*\}|<%/;
const HASHED_OR_ENCRYPTED = anyOf(
  /^\$(?:\d\w?|argon2\w*|scrypt|pbkdf2[\w-]*|apr1)\$/i,
  /^(?:(?:sha|md)-?\d+[:$=-]|pbkdf2|bcrypt|scrypt[:$]|argon2|\{\w+\})/i,
  /^(?:ENC[[(]|encrypted:|vault:)/i,
);
const LOCATION = /^(?:[a-z][a-z+]*:\/\/|\.{1,2}\/|~\/|arn:)|\.(?:json|pem|key|txt|ya?ml)$/i;
const PUBLIC_BY_DESIGN = /^(?:pk_(?:live|test)_|pk\.|phc_|0x[\da-fA-F]{40}$)/;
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

/** Whether a value of no known form reads as a generated credential, rather than as words, a path or a hash. */
export function looksGenerated(value: string): boolean {
  if ([HASHED_OR_ENCRYPTED, LOCATION, PUBLIC_BY_DESIGN, COUNTING, TYPE_NAME].some((form) => form.test(value)))
    return false;
  const kinds = [/[a-z]/, /[A-Z]/, /\d/].filter((kind) => kind.test(value)).length;
  return kinds >= 2 && new Set(value).size >= 9 && /^[!-~]+$/.test(value) && !isMostlyWords(value);
}

/** Entropy cannot tell `base64UrlEncoder` from a key of the same length. Whether it can be pronounced does. */
export function isMostlyWords(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g) ?? [];
  const words = runs.filter((run) => /[aeiouy]/i.test(run) && !/[^aeiouy]{5}|q[^ul]/i.test(run));
  return words.join("").length >= 0.6 * value.replace(/[_./:-]/g, "").length;
}
