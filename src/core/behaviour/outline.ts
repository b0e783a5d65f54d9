// What a caller most likely relies on in a result, given the text that shows it.

/** A string, a regular expression, or any one character. */
const TOKEN = /"(?:[^"\\]|\\.)*"|(?<=^|[ [(])\/(?:\[(?:[^\]\\]|\\.)*\]|[^/\\[]|\\.)+\/|./gs;
const NEEDLESS_ESCAPE = /\[(?:[^\]\\]|\\.)*\]|\\([-\]} !"#%&',:;<=>@`~])|\\./g;
/** A record with more fields than this, those within it included, is most likely a working state, such as a parser's. */
const MOST_FIELDS = 20;

/** The text without the needless escapes of its patterns and, for a large record, without the values nested in it. */
export function outlineOf(text: string): string {
  const tokens = (text.match(TOKEN) ?? []).map((token) =>
    token.startsWith("/") ? token.replace(NEEDLESS_ESCAPE, (whole, sign) => sign ?? whole) : token,
  );
  const isLarge = tokens[0] === "{" && tokens.filter((token) => token === ":").length > MOST_FIELDS;
  let depth = 0;
  const isOuter = (token: string): boolean => {
    depth += Number(/^[[{(]$/.test(token)) - Number(/^[\]})]$/.test(token));
    return depth <= 1;
  };
  return (isLarge ? tokens.filter(isOuter) : tokens).join("");
}
