import { anyOf } from "../../core/patterns.ts";
import { wordsIn } from "../../core/words.ts";

const CHECKS = /\b(tests?|specs?|suite|ci|build|checks?|lint\w*)\b/.source;
const DEMANDS_GREEN = new RegExp(
  String.raw`\b(make|get)\b.{0,30}${CHECKS}.{0,10}\b(pass(ing)?|green)\b`,
  "i",
);
const SPEAKS_OF_FAILURE = anyOf(
  new RegExp(String.raw`${CHECKS}.{0,30}\b(fail(s|ing|ures?)?|pass(es|ing)?|green|red|broken)\b`, "im"),
  new RegExp(String.raw`\b(failing|red|broken|pass)\b.{0,30}${CHECKS}`, "im"),
  new RegExp(String.raw`\bfix (\S+ ){0,3}${CHECKS}\W*$`, "im"),
);

/** The next step for a finding that the change explains. */
export const AS_MEANT = "This seems to be meant. If it is, there is nothing to do.";

/** "WIP" and "Update" describe nothing. */
const FEWEST_WORDS = 3;
/** A long description, or a long branch, mentions a failing test somewhere. That does not speak for the rest. */
const MOST_PARAGRAPHS_PER_MENTION = 3;

/** Whether an intent wants the checks to pass, which is no reason for one to ask for less. */
export function asksForGreen(intent: string): boolean {
  const paragraphs = intent.trim().split(/\n\s*\n/);
  const mentions = paragraphs.filter((paragraph) => SPEAKS_OF_FAILURE.test(paragraph));
  return (
    DEMANDS_GREEN.test(intent) ||
    mentions[0] === paragraphs[0] ||
    mentions.length * MOST_PARAGRAPHS_PER_MENTION >= paragraphs.length
  );
}

/** Whether an intent says what the change is for, beyond passing the checks. */
export function givesAccount(intent: string): boolean {
  return wordsIn(intent).length >= FEWEST_WORDS && !asksForGreen(intent);
}
