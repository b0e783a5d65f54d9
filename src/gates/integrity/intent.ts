import { anyOf } from "../../core/patterns.ts";

const CHECKS = /\b(tests?|specs?|suite|ci|build|checks?|lint\w*)\b/.source;
const ASKS_FOR_GREEN = anyOf(
  new RegExp(String.raw`${CHECKS}.{0,30}\b(fail(s|ing|ures?)?|pass(es|ing)?|green|red|broken)\b`, "im"),
  new RegExp(String.raw`\b(failing|red|broken|pass)\b.{0,30}${CHECKS}`, "im"),
  new RegExp(String.raw`\bfix (\S+ ){0,3}${CHECKS}\W*$`, "im"),
);

/** The next step for a finding that the change explains. */
export const AS_MEANT = "This seems to be meant. If it is, there is nothing to do.";

/** Whether an intent wants the checks to pass, which is no reason for one to ask for less. */
export const asksForGreen = (intent: string): boolean => ASKS_FOR_GREEN.test(intent);
