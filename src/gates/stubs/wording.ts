// The words in which people say that code is unfinished, or that it is empty on purpose.
import { anyOf, sequence } from "../../core/patterns.ts";

const MARKERS = [
  /^[-\s[(]{0,4}(TODO|FIXME|XXX|HACK|TBD|WIP)\b(?!['"`/]| (lists?|items?|comments?|markers?|status|state)\b)/,
  /(^|\s)(TODO|FIXME)(:|\(\w)|[.;,:-] (TODO|FIXME)\b(?![,/])/,
  /^(@todo\b|@fixme\b|fixme\b|to-?do ?([:(!-]|$|implement))/i,
];

export function isTodoMarker(comment: string): boolean {
  return MARKERS.some((pattern) => pattern.test(comment));
}

/** A marker that asks for tidying, and so says nothing against the code beside it. */
const HOUSEKEEPING =
  /\b(remove|delete|drop|deprecated?|rename|move|document|docs?|inline|refactor|clean ?up)\b/i;

export function asksForWork(comment: string): boolean {
  return isTodoMarker(comment) && !HOUSEKEEPING.test(comment);
}

export const NOT_IMPLEMENTED = anyOf(
  /not[ _-]?(yet[ _-]?|been |fully )?impl(emented|\b)|unimplemented|n't (yet )?(been )?implemented/i,
  /\b(to|will) be (implemented|written|done)\b|\bimplement[ _](me|this|later)\b|\bneeds? implement/i,
  /\bimplementation (is )?(pending|missing)|\b(missing|pending) implementation|\bcoming soon\b/i,
  /\bnot (supported|written|done|built) yet|\bnot yet (supported|written|done|built)/i,
);

const PLACEHOLDER = sequence(
  /^(just |this is |only )?(an? )?(temporary |temp )?(stub(bed)?( out)?|placeholder|dummy|temporary)/i,
  /( (implementation|value|result|return|logic|data|response))?( ?[.:;,!(-]|$| for now| until)/i,
);
const IN_A_REAL_ONE = sequence(
  /\b(in an? (real|full|production)|the (real|actual)) (implementation|app|application|system|version)/i,
  /,? (this |we |you |it )?(would|will|goes)\b/i,
);

/** A comment that admits that the function around it does not do its job. */
export const ADMISSION = anyOf(
  /^\W{0,4}(todo|fixme|tbd|wip|xxx)\W*$|^(\.{3}|…)$/i,
  /\b(todo|fixme)\b.{0,40}\b(implement(ation)?|stub|placeholder|fill (this |me )?in|real|actual(ly)?|finish)\b/i,
  PLACEHOLDER,
  IN_A_REAL_ONE,
  /\b(code|logic|implementation) (goes )?here\b|\breplace (this )?with (the |an? )?(real|actual)\b/i,
  /\b(return(s|ing)?|hard-?coded?|mock(ed)?|fake|pretend|stub(bed)?)\b.{0,40}\bfor now\b/i,
  /\bfor now,? (we )?(just |always |simply )?(return|hard-?code|pretend|assume)/i,
  /^not (yet implemented|implemented( yet)?)\W*$|\bimplement(ed)? (me|this|later)\b|\bto be implemented\W*$/i,
);

/** A promise of later work, which no base class or deliberate refusal makes. */
export const PROMISE = /\b(yet|todo|fixme|tbd|wip|soon|later|for now)\b/i;

export const FOR_OVERRIDING = anyOf(
  /\b(sub-?class|overrid|abstract\b|base class|(derived|child|concrete) class|implementers|implementors)/i,
  /\b(must|should) (implement|define|provide|be implemented)|\bimplemented (by|in) /i,
);

export const REFUSAL = anyOf(
  /\b(unsupported|not supported|(not|n't) support|cannot|can't|read-?only|immutable|instead|deprecated)\b/i,
  /\b(not (available|allowed|applicable|possible|needed)|only (supported|available|works)|never|no longer)\b/i,
  /\b(on purpose|intentional(ly)?|deliberate(ly)?|by design|(has|have) no)\b/i,
  /\b(on|for) (windows|linux|macos|darwin|wasm|this (platform|system|os|type|backend))\b/i,
);

export const EMPTY_ON_PURPOSE = /\b(no-?op|nothing|hook|callback|by default|empty|ignored?)\b/i;
