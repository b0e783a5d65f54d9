// Decides from a name and its value together whether they are a credential.
import { anyOf, sequence } from "../patterns.ts";
import { plainWordsIn } from "../words.ts";
import { decodeBase64, isPlaceholder, isStockPassword, looksChosen, looksGenerated } from "./placeholders.ts";

/** Every name of a secret holds one of these. */
export const KEYWORD = /pass|pwd?(?![a-z])|psk|secret|token|key|cred|auth|pepper|[_.-]pat\b/i;

const QUALIFYING_WORD = anyOf(
  /value|base|b64|hex|raw|plain|text|str|string|bytes|data|default/,
  /fallback|v|old|new|primary|secondary|prod|production|live|staging/,
);
/** Words that may follow what a name stands for: `SECRET_KEY_BASE`, `tokenValue`, `password2`. */
const QUALIFIERS = new RegExp(String.raw`(?:[ \d]| (?:${QUALIFYING_WORD.source}))+$`);
const PASSWORD =
  /(?:pass(?:word|wd|phrase)|(?:\b|db|key|store|require|ssh)pass|pwd|\bpw|psk|secret|masterauth)s?$/;
const KEY = anyOf(
  /(?:token|credential|\bcred|\bauth|authorization|pepper| pat)s?$/,
  /(?:api|app|application|access|account|admin|auth|consumer|license|master|service|subscription) ?keys?$/,
  /(?:secret|priv|private|shared|signing|session|crypto|cipher|[de][en]crypt(?:ion)?|aes|fernet|hmac|jwt) ?keys?$/,
);
/** Of a constant or a variable of the environment, less is enough: `MAILGUN_KEY`, `API_KEY_WEATHER`. */
const LIKELY_KEY = /^[A-Z\d_]+_KEY$|(?:API_?KEY|SECRET|PASSWORD)_[A-Z]+$/;
const ABOUT_A_SECRET = sequence(
  /_/,
  anyOf(
    /ID|UUID|NAME|REF|ARN|PATH|FILE|UR[IL]|HASH|DIGEST|SHA|CHECKSUM|SALT/,
    /VERSION|PREFIX|HEADER|REGEXP?|PATTERN|CHAR\w+|ALPHABET|SYMBOLS|ENC\w*/,
  ),
  /$/,
);
const LOOKUP_KEY = sequence(
  /\b/,
  anyOf(
    /cache|storage|object|s3|file|row|partition|sort|primary|foreign|lock/,
    /dedup\w*|routing|state|flag|project|instrumentation|client|host|ssh/,
    /gpg|pgp|apt|repo|pub|verify/,
  ),
  /\b/,
);
const HARMLESS = anyOf(
  /\b(?:page|next|continuation|pagination|cursor|sync|idempotency|csrf|xsrf|site|search|anon|verification) ?(?:api )?(?:token|key)s?$/,
  /\b(?:public|publishable).*(?:token|key)s?$/,
  /\b(?:hashed|encrypted|sealed|existing|example|sample|dummy|fake|mock)\b|pull secrets?$/,
);

/** A person may have chosen a password. A key is always generated, and a likely key has to be long as well. */
type Kind = "password" | "key" | "likely key";
const SHORTEST: Record<Kind, number> = { password: 8, key: 12, "likely key": 20 };

function kindOf(name: string): Kind | undefined {
  const words = plainWordsIn(name).join(" ").replace(QUALIFIERS, "");
  if (HARMLESS.test(words)) return undefined;
  if (PASSWORD.test(words)) return "password";
  if (KEY.test(words)) return "key";
  const isLikely = LIKELY_KEY.test(name) && !ABOUT_A_SECRET.test(name) && !LOOKUP_KEY.test(words);
  return isLikely ? "likely key" : undefined;
}

const GPG_FINGERPRINT = /^(?:0x)?(?:[\dA-F]{16}|[\dA-F]{40})$/;

export function isCredential(name: string, value: string): boolean {
  const kind = KEYWORD.test(name) && kindOf(name);
  if (!kind || value.length < SHORTEST[kind] || isPlaceholder(value)) return false;
  // Whether a web token is only an example is decided by its claims.
  if (value.startsWith("eyJ") && value.includes(".")) return false;
  if (/sign/i.test(name) && GPG_FINGERPRINT.test(value)) return false;
  // Kubernetes encodes a password, and Docker and HTTP encode "user:password".
  const plain =
    decodeBase64(value)
      ?.trim()
      .replace(/^[\w.@-]*:(?=.)/, "") ?? value;
  if (isPlaceholder(plain) || isStockPassword(plain)) return false;
  return looksGenerated(plain) || looksGenerated(value) || (kind === "password" && looksChosen(plain));
}
