import { anyOf } from "../patterns.ts";

/** What an intent says of behaviour: that it stays the same, that it changes, or nothing. */
export type Claim = "keeps" | "changes" | "none";

/** The claim of one commit message or prompt. One about tests, documents or tools is beside the point. */
type MessageClaim = Claim | "beside-the-point";

/** A template's comments and unticked boxes, quotations, code, and trailers such as "Signed-off-by". */
const NOT_THE_AUTHORS = /<!--[\s\S]*?-->|```[\s\S]*?```|^[ \t]*([-*] \[ \]|>|\w+(-\w+)+: ).*$/gm;
/** A subject's conventional type, or the name of the part that it is about. */
const PREFIX =
  /^\W*?(?:\[[^\]]+\] *)?(?:(?<type>[\w./-]+(?: [\d.]+)?)(?:\([^)]*\))?(?<breaks>!)?: *)?\W*(?<text>[\s\S]*)/;
const REQUEST = /^((please|(can|could) you|let's|now|also),? )+/i;
const SECTION_HEADING = /^(#|\*\*|-{3})|:$/;

const ALTERING_TYPE = /^(feat(ure)?|(bug|hot)?fix|revert|security)$/i;
const RESTRUCTURING_TYPE = /^(refactor(ing)?|perf|style|cleanup)$/i;
const OTHER_TYPE = /^(docs?|tests?|ci|build|deps|lint)$/i;

const SAYS_SO_OUTRIGHT = anyOf(
  /\b(no|without( any)?) (functional|behaviou?r(al)?|user-visible) changes?\b/i,
  /\b(no changes? (in|of|to)|without changing( the| its| any)?) (behaviou?r|functionality)\b/i,
  /\b(behaviou?r (is |stays |remains )?(unchanged|the same)|behaviou?r[- ]preserving)\b/i,
  /\b(do(es)?(n't| not) change|keep(s|ing)?|preserv(es?|ing))( the| its| any)?( same)? behaviou?r\b/i,
);
/** With one of these, a sentence speaks for only some of the behaviour. */
const QUALIFIES =
  /\b(except|other(wise)?|apart|aside|besides|but|unless|if|when|for|default|almost|mostly)\b/i;
const RESTRUCTURES =
  /^(refactor\w*|tid(y|ied)|clean(ed)?[- ]?up|simplif(y|ied)|reformat|speed up|optimi[sz]e)\b/i;
/** To tidy one of these is to change what users see. */
const OUTWARD =
  /\b(api|messages?|output|logs?|logging|(re)?word(ing)?|errors?|exceptions?|help|css|colou?rs?|ui)\b/i;

const TOOLS = /(tests?|specs?|typos?|lint\w*|ci|build|docs?|documentation|readme|changelog|comments?)/.source;
/** "Fix the failing cart tests", but not "Fix comments in strings" or "Fix the cart and its tests". */
const MENDS_TOOLS = new RegExp(
  "^(fix|add|update|make|get)(e?[sd])? ((the|an?|some|more) )?" +
    `(${TOOLS}\\b(?! in (?!the|\\S*[./]))|((?!and|with)\\S+ ){1,3}tests?\\b)`,
  "i",
);
const FIX = /\b(bug|hot)?fix(es|ed)?\b/i;
const ALTERING_VERB = anyOf(
  /^(add|allow|support|implement|introduce|handle|reject|raise|throw|return|accept|ignore)(s|e?d)?\b/i,
  /^(change|correct|revert|deprecate|disallow|enable|disable|enforce|require|treat|escape|stop)(s|e?d)?\b/i,
  /^(prevent|always|never|only|don'?t|do not|ensure|include|omit|show|hide|print|warn|validate|respect)\b/i,
);
const ALTERS_ANYWHERE = anyOf(
  /\b(fix(es|ed|ing)?|bugs?|bugfix|(?<!non-|no |not a )breaking)\b/i,
  /\b(and|then|also) (add|allow|support|implement|handle|change|make|drop)\b/i,
  /\b(now|no longer|should|so( that)? (it|they)) (return|throw|raise|accept|reject|print|show)s?\b/i,
  /\b(remove|drop|delete)[sd]? (the )?(deprecated|support|\S+ (support|option|flag|feature))\b/i,
);

/**
 * An intent may join a pull request, its commits and an agent's prompts. It keeps behaviour only if every
 * one of them that is about the code says so, since that claim can block a change.
 */
export function claimOf(intent: string): Claim {
  const claims = messagesIn(intent).map(claimOfMessage);
  if (claims.includes("changes")) return "changes";
  return claims.includes("keeps") && !claims.includes("none") ? "keeps" : "none";
}

/** Whether an intent says that the change mends what the code does. */
export function saysFix(intent: string): boolean {
  const isFix = (message: string[]): boolean =>
    claimOfMessage(message) === "changes" && FIX.test(message[0] ?? "");
  return messagesIn(intent).some(isFix);
}

/** Each message as its subject, followed by the paragraphs of its body. */
function messagesIn(intent: string): string[][] {
  const paragraphs = intent.replace(NOT_THE_AUTHORS, "").split(/\n\s*\n/);
  const messages: string[][] = [];
  for (const paragraph of paragraphs.map((text) => text.trim()).filter(Boolean)) {
    const last = messages.at(-1);
    if (last && !isSubject(paragraph)) last.push(paragraph);
    else messages.push([paragraph]);
  }
  return messages;
}

/** Nothing marks where one message ends, but a subject is one short line with no full stop. */
function isSubject(paragraph: string): boolean {
  const isShortLine = paragraph.length <= 100 && !/\n|\.$/.test(paragraph);
  return isShortLine && !SECTION_HEADING.test(paragraph) && !SAYS_SO_OUTRIGHT.test(paragraph);
}

function claimOfMessage([subject = "", ...body]: readonly string[]): MessageClaim {
  const { type = "", breaks, text: rest = "" } = PREFIX.exec(subject)?.groups ?? {};
  const text = rest.replace(REQUEST, "");
  const whole = [text, ...body].join("\n\n");
  if (breaks || whole.includes("BREAKING")) return "changes";
  if (ALTERING_TYPE.test(type) && !MENDS_TOOLS.test(`fix ${text}`)) return "changes";
  if (whole.split(/(?<=[.!?])\s|\n\n/).some(isPromise)) return "keeps";
  if (OTHER_TYPE.test(type) || ALTERING_TYPE.test(type) || MENDS_TOOLS.test(text)) return "beside-the-point";
  if (ALTERS_ANYWHERE.test(whole)) return "changes";
  if (RESTRUCTURING_TYPE.test(type) || RESTRUCTURES.test(text)) return OUTWARD.test(text) ? "none" : "keeps";
  return ALTERING_VERB.test(text) ? "changes" : "none";
}

function isPromise(sentence: string): boolean {
  return SAYS_SO_OUTRIGHT.test(sentence) && !QUALIFIES.test(sentence);
}
