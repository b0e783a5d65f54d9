import { anyOf } from "../patterns.ts";
import { findAssignments } from "./assignments.ts";
import { findInCommands } from "./commands.ts";
import { isCredential } from "./names.ts";
import { decodeBase64, isPlaceholder, isStockPassword, looksGenerated } from "./placeholders.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findRecords } from "./records.ts";
import { asPassword, placeOf, type Secret } from "./secret.ts";
import { findSuspects } from "./suspects.ts";
import { findTokens } from "./tokens.ts";

/** The more specific come first. */
const FINDERS = [findPrivateKeys, findTokens, findUrlPasswords, findWebTokens, findEncoded, findNamed];

/**
 * The secrets in any text, in order and without overlap. `isBound` says whether a literal that stands near a
 * secret's name is given to it. A caller that cannot tell gets them all, so masking hides whatever the gate finds.
 */
export function findSecrets(text: string, isBound: (suspect: Secret) => boolean = () => true): Secret[] {
  const found = FINDERS.flatMap((find) => find(text));
  const taken = new Set(found.map(({ start }) => start));
  const suspects = findSuspects(text).filter((suspect) => !taken.has(suspect.start) && isBound(suspect));
  return withoutOverlap([...found, ...suspects]);
}

/** Of two readings that start together the first is kept. A password that holds a token is called by the token. */
function withoutOverlap(readings: readonly Secret[]): Secret[] {
  const kept: Secret[] = [];
  for (const secret of readings.toSorted((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || secret.start >= last.start + last.value.length) kept.push(secret);
    else if (last.rule === "password" && secret.isCertain)
      kept[kept.length - 1] = { ...last, rule: secret.rule, label: secret.label, isCertain: true };
  }
  return kept;
}

function findNamed(text: string): Secret[] {
  return [findAssignments, findRecords, findInCommands]
    .flatMap((find) => find(text))
    .filter(({ name, value }) => isCredential(name, value))
    .map(asPassword);
}

const BASE64_VALUE = /[:=][ "']{0,3}([A-Za-z0-9+/]{32,20000}={0,2})(?![\w.+/-])/g;

/** Kubernetes and CI settings hold whole keys, URLs and files in base 64. */
function findEncoded(text: string): Secret[] {
  return [...text.matchAll(BASE64_VALUE)].map(placeOf).flatMap((place) => {
    const decoded = decodeBase64(place.value);
    const [inner] = decoded ? findSecrets(decoded, () => false) : [];
    return inner ? [{ ...inner, ...place }] : [];
  });
}

const URL_WITH_PASSWORD = /:\/\/([^\s:/?#"'`\\]{0,100}):([^\s/?#"'`\\]{3,256})@([\w.-]{1,255})/g;
const NO_REAL_HOST = anyOf(
  /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|host\.docker\.internal|[\w-]+)$/i,
  /(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|invalid|localhost)$/i,
);

function findUrlPasswords(text: string): Secret[] {
  return [...text.matchAll(URL_WITH_PASSWORD)].flatMap((match): Secret[] => {
    const [, user = "", value = "", host = ""] = match;
    if (value === user || isPlaceholder(value) || isStockPassword(value)) return [];
    const isCertain = looksGenerated(value);
    if (NO_REAL_HOST.test(host) && (!isCertain || /^(?:localhost|127\.)/.test(host))) return [];
    const start = match.index + `://${user}:`.length;
    return [{ rule: "url-password", label: "a password in a URL", value, start, isCertain }];
  });
}

const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10,2000}\.(eyJ[\w-]{10,8000})\.[\w-]{20,2000}/g;
/** The claims of a tutorial's token, or of the one that Supabase gives to browsers. */
const HARMLESS_CLAIMS = /John Doe|1234567890|example\.(?:com|org)|"role":"anon"/;

function findWebTokens(text: string): Secret[] {
  return [...text.matchAll(WEB_TOKEN)]
    .filter(([, claims = ""]) => !HARMLESS_CLAIMS.test(Buffer.from(claims, "base64url").toString()))
    .map(({ 0: value, index: start }) => ({
      rule: "jwt",
      label: "a signed JSON Web Token",
      value,
      start,
      isCertain: false,
    }));
}
