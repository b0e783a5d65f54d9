/** Control characters, line separators, and the marks that change the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Makes text from code, file names, tools or models fit for one line of a terminal or of a CI log. */
export function sanitizeLine(text: string): string {
  // CI runners obey `##[error]` and `##vso[...]` wherever in a line they stand.
  return text.replace(UNPRINTABLE, spellOut).replace(/(##(?:vso)?)\[/gi, "$1\\[");
}

/** As `sanitizeLine`, for text whose lines and indentation matter. */
export function sanitizeLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => sanitizeLine(line.replaceAll("\t", "  ").trimEnd()));
}

/** For text that is to be read or copied whole: lines and tabs stay, and nothing else can drive a terminal. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, spellOut);
}

/** GitHub's runner obeys a line that starts with `::`, however far it is indented. */
export function withoutCommand(line: string): string {
  return line.replace(/^(\s*)::/, "$1\\::");
}

function spellOut(character: string): string {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  return code <= 0xff ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`;
}
