import { anyOf } from "../patterns.ts";

/** What an intent says of behaviour: that it stays the same, that it changes, or nothing. */
export type Claim = "keeps" | "changes" | "none";

const SAYS_SO_OUTRIGHT = anyOf(
  /\b(no|without( any)?) (functional|behaviou?r(al)?|user-visible) changes?\b/i,
  /\b(no changes? (in|of|to)|without changing( the| its| any)?) (behaviou?r|functionality)\b/i,
  /\b(behaviou?r (is |stays |remains )?(unchanged|the same)|behaviou?r[- ]preserving)\b/i,
  /\b(do(es)?(n't| not) change|keep(s|ing)?|preserv(es?|ing))( the| its| any)?( same)? behaviou?r\b/i,
);
const RESTRUCTURES = anyOf(
  /^\W*(please )?(refactor\w*|perf|style|tidy|clean ?up|simplif(y|ies|ied)|reformat|speed up|optimi[sz]e)\b/i,
  /^(\S+: |\[[^\]]+\] )(refactor\w*|tidy|clean ?up|simplify|speed up|optimi[sz]e)\b/i,
);
const ALTERS = anyOf(
  /^\W*(please )?(feat|feature|add|allow|support|implement|introduce|handle|reject|raise|revert|deprecate)\w*\b/i,
  /^\w+(\([^)]*\))?!:/,
  /\b(fix(es|ed)?|bug(fix)?|breaking)\b/i,
  /\b(and|then|also) (add|allow|support|implement|handle|change|make|drop)\b/i,
);

/** An intent may join many messages. It keeps behaviour only if one says so and none says otherwise. */
export function claimOf(intent: string): Claim {
  const paragraphs = intent.split(/\n\s*\n/).map((paragraph) => paragraph.trim());
  const altering = paragraphs.filter(
    (paragraph) => ALTERS.test(paragraph) && !SAYS_SO_OUTRIGHT.test(paragraph),
  );
  if (altering.length > 0) return "changes";
  return paragraphs.some((text) => SAYS_SO_OUTRIGHT.test(text) || RESTRUCTURES.test(text)) ? "keeps" : "none";
}
