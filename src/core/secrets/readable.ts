// Tells what a person wrote from what a generator drew. Entropy cannot: `base64UrlEncoder` has as much as a key.

export function isReadable(value: string): boolean {
  return isSlug(value) || isLabel(value) || isMostlyWords(value);
}

/** The name of a resource, such as `pg-auth-v2-eu-west-1`: short parts in one case, and a word among them. */
function isSlug(value: string): boolean {
  const parts = value.split(/[-_./:@]/);
  const isPart = (part: string): boolean =>
    /^(?:[a-z\d]{0,10}|[A-Z\d]{1,6}|[A-Z]?[a-z]+\d*|[A-Z]+|\d+)$/.test(part);
  const isWord = (part: string): boolean =>
    /^[a-z]{3,}$/i.test(part) && /[g-z]/i.test(part) && /[aeiouy]/i.test(part);
  return parts.length > 1 && parts.every(isPart) && parts.some(isWord);
}

/** Words of any language, however they sound, have no digits and seldom change case. */
function isLabel(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^A-Za-z_.-]/g) ?? [];
  return !/\d/.test(value) && value.length >= 5 * runs.length;
}

/** Words make up most of it. A name may also have one number: `X509StoreFlags`. */
export function isMostlyWords(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[A-Z]{4,}(?![a-z])/g) ?? [];
  const words = runs.filter((run) => /[aeiouy]/i.test(run) && !/[^aeiouy]{6}/i.test(run));
  const rest = value.replace(/^(\D*)\d{1,5}(?=\D*$)/, "$1").replace(/[_./:-]/g, "");
  return words.join("").length >= 0.6 * rest.length && isSpelledLikeWords(words);
}

/** For each letter from a to z, those that often follow it in a word. Chance gives such a pair two times in five. */
const FOLLOWERS =
  `bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy adeilorsuy acdefglmnpqrstvwxy aefilortu aeghilnorsu aeiortu
  abcdefglmnoprstvxz aeosu eis adeilostuy abeimopsuy acdefgiknostuvy abcdfgiklmnoprstuvw aehiloprstu lu
  acdegikmnorstuvy acehikloqpstuwy acehiloprstuy abcdefgilmnprst aeio aehinor ceipt elmnopst aeio`.split(
    /\s+/,
  );

function isSpelledLikeWords(words: readonly string[]): boolean {
  const pairs = words.flatMap((word) => {
    const letters = word.toLowerCase();
    return [...letters.slice(1)].map((next, at) => FOLLOWERS[letters.charCodeAt(at) - 97]?.includes(next));
  });
  return pairs.filter(Boolean).length >= 0.75 * pairs.length;
}
