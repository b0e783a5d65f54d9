// Finds the credentials that their form gives away.
import { isPlaceholder } from "./placeholders.ts";
import { TOKEN_FORMS, type TokenForm } from "./providers.ts";
import { isMostlyWords } from "./readable.ts";
import { matchAt, type Place, placeOf, type Secret, textBefore } from "./secret.ts";

const FORMS = new Map(TOKEN_FORMS.flatMap((form) => form[1].split(" ").map((mark) => [mark, form] as const)));

/** One search finds every mark, so a provider's pattern is compiled only when its mark appears. */
const MARK = new RegExp(
  [...FORMS.keys()]
    .sort((a, b) => b.length - a.length)
    .join("|")
    .replace(/[.$?]/g, "\\$&"),
  "g",
);

export function findTokens(text: string): Secret[] {
  return [...text.matchAll(MARK)].flatMap((mark): Secret[] => {
    const form = FORMS.get(mark[0]) as TokenForm;
    const place = readToken(text, mark, form);
    if (!place || !startsWord(text, place.start) || isPlaceholder(place.value)) return [];
    if (isName(place.value) || isForBrowsers(text, place.start)) return [];
    return [{ rule: "token", label: form[0], ...place, isCertain: true }];
  });
}

function readToken(text: string, mark: RegExpExecArray, [, , rest, lead]: TokenForm): Place | undefined {
  const after = matchAt(rest, text, mark.index + mark[0].length);
  if (!after) return undefined;
  if (after[1]) return placeOf(after);
  const before = lead ? lead.exec(textBefore(text, mark.index, 32))?.[0] : "";
  if (before === undefined) return undefined;
  return { value: before + mark[0] + after[0], start: mark.index - before.length };
}

/** An escape or a colour code may end in a letter, and a token may still start after it. */
const WORD_BREAK = /(?:^|[^A-Za-z0-9]|\\[nrt]|%[\dA-F]{2}|\[[\d;]*m|\/bot)$/;
const BASE64_RUN = /[A-Za-z0-9+/]{100}/;

function startsWord(text: string, start: number): boolean {
  return WORD_BREAK.test(textBefore(text, start, 16)) && !BASE64_RUN.test(textBefore(text, start, 100));
}

/** Code can share a prefix with a token: `hf_` and a long name in camel case. */
function isName(value: string): boolean {
  return /^[a-z_-]+(?:[A-Z][a-z]{2,})*$/.test(value) && isMostlyWords(value) && !value.includes("abcdef");
}

/** The key in a Firebase web configuration is sent to every visitor. */
function isForBrowsers(text: string, start: number): boolean {
  return matchAt(/AIza[\w-]{35}\W{1,40}auth_?domain/iy, text, start) !== null;
}
