// The invisible characters that emoji and other people's scripts cannot be written without.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
/** Letters and marks of scripts that shape or break their words with invisible characters. */
const SHAPED = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{DI}])[\p{L}\p{M}]`;

/** Each matches at the character, and looks at its neighbours. */
const NEEDED_HERE = [
  /(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic}/uy,
  /(?<=(?![#*\d])[\p{Emoji}\p{So}])[\ufe0e\ufe0f]|(?<=[#*\d])\ufe0f\u20e3/uy,
  /(?<=\p{sc=Han}|(?!\p{ASCII})\p{Sm})\p{Variation_Selector}/uy,
  /(?<=\p{sc=Mongolian})[\u180b-\u180f]/uy,
  /(?<=[\u1100-\u115e])\u1160|\u115f[\u1161-\u11a7]/uy,
  new RegExp(String.raw`(?<=${SHAPED})[\u200b-\u200d\u2060\u034f]|[\u200b-\u200d]${SHAPED}`, "uy"),
  // The tags of a region's flag, such as Scotland's. Any more of them could spell a message.
  /(?<=\u{1f3f4}[\u{e0030}-\u{e007a}]{0,6})(?=[\u{e0030}-\u{e007a}]{0,6}\u{e007f})(?!(?<=[\u{e0030}-\u{e007a}]{6})[^\u{e007f}])/uy,
];

const DIRECTION_MARK = /[\u200e\u200f\u061c]/;
/** An embedding or isolate that closes with no quote, bracket or comment sign inside can reorder no code. */
const ENCLOSED =
  /[\u202a\u202b][^\p{Bidi_Control}"'`/*#;()]*\u202c|[\u2066-\u2068][^\p{Bidi_Control}"'`/*#;()]*\u2069/gu;

/** Tells, for an offset in `line`, whether the invisible character there belongs to the writing around it. */
export function neededIn(line: string): (offset: number) => boolean {
  const hasRightToLeft = RIGHT_TO_LEFT.test(line.replaceAll("\u061c", ""));
  const enclosures = hasRightToLeft ? [...line.matchAll(ENCLOSED)] : [];
  const paired = new Set(enclosures.flatMap((match) => [match.index, match.index + match[0].length - 1]));
  return (offset) =>
    paired.has(offset) ||
    (hasRightToLeft && DIRECTION_MARK.test(line.charAt(offset))) ||
    NEEDED_HERE.some((form) => {
      form.lastIndex = offset;
      return form.test(line);
    });
}
