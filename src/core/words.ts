// Words of code and of prose, for telling whether two texts speak of the same thing.
import { wordSet } from "./patterns.ts";

/** Words that any test and any page may hold, and that so tie neither to the other. */
const COMMONPLACE = wordSet(`test tests should when with that this from then return returns self does else
  true false error the and for not are has was can all any new now its expect assert equal equals strict
  change changes`);

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

/** The words of a title, or of names in any style: `parseURL`, `parse_url`. */
export const plainWordsIn = (text: string): string[] =>
  wordsIn(text.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase());

/** The plain words that say what a text is about. */
export const topicsIn = (text: string): string[] =>
  plainWordsIn(text).filter((word) => word.length > 2 && !COMMONPLACE.has(word));

/** Topics cut short, so that "rounds" meets "rounding". */
export const stemsIn = (text: string): string[] =>
  topicsIn(text).map((word) => word.replace(/(?<=...)s$/, "").slice(0, 5));
