import { anyOf } from "../patterns.ts";

/** Letters of other scripts that pass for Latin ones. */
const CYRILLIC = anyOf(
  /[\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u04bb\u0501\u051b\u051d\u04cf]/,
  /[\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0423\u0406\u0408\u0405]/,
);
const GREEK_OR_ARMENIAN =
  /[\u03bf\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u0585\u057d]/;
/** Alpha, nu, rho and iota start and end honest names in formulas, so they count only among Latin letters. */
const SYMBOL_INSIDE = /(?<=[a-z])[\u03b1\u03bd\u03c1\u03b9](?=[a-z])/;
const LOOK_ALIKE = new RegExp(anyOf(CYRILLIC, GREEK_OR_ARMENIAN, SYMBOL_INSIDE), "g");

/** The first letter in disguise, in a word that reads as all Latin and is not. */
export function lookAlikeIn(word: string): string | undefined {
  return /^[A-Za-z]+$/.test(word.replace(LOOK_ALIKE, "")) ? word.match(LOOK_ALIKE)?.[0] : undefined;
}
