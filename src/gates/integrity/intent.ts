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

const FORBIDS = /\b(not|never|without|avoid|no)\b|n['’]t\b/i;
const SENTENCE_END = /[.;!?](?:\s|$)|\n/;

/** "- [x] The tests pass" is a line of the project's template, and not what the change is for. */
const CHECKLIST_ITEM = /^[ \t]*[-*] \[x\].*$/gim;

/** The next step for a finding that the change explains. */
export const AS_MEANT = "This seems to be meant. If it is, there is nothing to do.";

/** "WIP" and "Update" describe nothing. */
const FEWEST_WORDS = 2;
/** A long description, or a long branch, mentions a failing test somewhere. That does not speak for the rest. */
const MOST_PARAGRAPHS_PER_MENTION = 3;

/** Whether an intent wants the checks to pass, which is no reason for one to ask for less. */
export function asksForGreen(intent: string): boolean {
  return DEMANDS_GREEN.test(intent.replace(CHECKLIST_ITEM, "")) || isMainlyAboutFailure(intent);
}

/** Whether an intent says what the change is for, beyond passing the checks. */
export function givesAccount(intent: string): boolean {
  return wordsIn(intent).length >= FEWEST_WORDS && !asksForGreen(intent);
}

/** Whether a sentence of the intent says that this is done. "Do not remove any test" announces no removal. */
export function announces(edit: RegExp, intent: string): boolean {
  const isAnnouncement = (sentence: string): boolean => {
    const match = edit.exec(sentence);
    return match !== null && !FORBIDS.test(sentence.slice(0, match.index));
  };
  return givesAccount(intent) && intent.split(SENTENCE_END).some(isAnnouncement);
}

function isMainlyAboutFailure(intent: string): boolean {
  const paragraphs = intent
    .replace(CHECKLIST_ITEM, "")
    .trim()
    .split(/\n\s*\n/);
  // A squashed commit lists the steps of its branch under its title, and one of them is often "* fix lint".
  const isSquashed = /\(#\d+\)$/.test(paragraphs[0] ?? "");
  const isStep = (paragraph: string): boolean => isSquashed && paragraph.startsWith("* ");
  const mentions = paragraphs.filter((paragraph) => SPEAKS_OF_FAILURE.test(paragraph) && !isStep(paragraph));
  return mentions[0] === paragraphs[0] || mentions.length * MOST_PARAGRAPHS_PER_MENTION >= paragraphs.length;
}
