// Finds the literals that may reach a secret's name through an expression. Only a syntax tree can tell whether
// one does, and masking has none, so it hides them all.
import { anyOf } from "../patterns.ts";
import { isCredential, KEYWORD } from "./names.ts";
import { asPassword, placeOf, type Secret, textBefore } from "./secret.ts";

/** Functions and types that take a user and a password, by position. */
export const TAKES_PASSWORD = /(?:log_?in|auth|authenticat(?:e|ion)|credentials?|getConnection)(?=\(|$)/i;
/** Those that take a key. */
export const TAKES_KEY = /(?:hmac(?:\d*|\.new|ShaKeyFor)|jwt\.(?:sign|encode)|SecretKeySpec|Fernet)(?=\(|$)/i;

const BY_POSITION = anyOf(TAKES_PASSWORD, TAKES_KEY);
const CLUE = anyOf(KEYWORD, BY_POSITION);
const LITERAL = /["'`]([^\s"'`\\]{8,512})["'`](?!:)/g;
/** A literal with a name of its own has been judged by that name. */
const NAMED = /\w(?<!default|fallback|value)["']?(?::|[ \t]*=)\s*$/i;
const STATEMENT_START = /;|\n\s*\n|(?="[\w-]+":)/;
const COMPARED_WITH = /^["'`](?:\.equals\(| [=!]==? )[\w.$]+/;
const REACH = 200;

export function findSuspects(text: string): Secret[] {
  return [...text.matchAll(LITERAL)].map(placeOf).flatMap((place) => {
    const { value, start } = place;
    // This is quick, and leaves out nearly every literal.
    if (!/\d|[A-Z]{2}[a-z].*[A-Z]{2}/.test(value)) return [];
    const before = textBefore(text, start - 1, REACH);
    const operand = COMPARED_WITH.exec(text.slice(start + value.length, start + value.length + REACH))?.[0];
    const statement = operand ?? before.split(STATEMENT_START).at(-1) ?? "";
    if (!CLUE.test(statement)) return [];
    if (!operand && NAMED.test(before.slice(-40))) return [];
    const names = BY_POSITION.test(statement) ? ["password"] : (statement.match(/[\w-]+/g) ?? []);
    return names.some((name) => isCredential(name, value)) ? [asPassword(place)] : [];
  });
}
