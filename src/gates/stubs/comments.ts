// Comments that stand in for code, and notes of work left to do.
import type { Observation } from "../../core/finding.ts";
import { clip, linesOf } from "../../core/text.ts";
import { commentTextOf, isCommentLine } from "../../languages/blocks.ts";
import { findKinds, lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { stubFinding } from "./rules.ts";
import { isTodoMarker } from "./wording.ts";

const REST =
  "(?:keep |leave )?(?:all )?(?:the |your )?(?:rest|remainder|existing|remaining|previous|original|other|unchanged)";
const CODE =
  "(?:code|file|functions?|methods?|class|implementations?|logic|module|component|tests?|imports|body|script)";
const PARTS = `(?:${CODE}|cases|routes|handlers|fields|properties|props|content|config|helpers|endpoints|lines)`;
const AS_IT_WAS = "unchanged|untouched|(?:the )?same(?: as (?:before|above))?|as (?:before|is|it was)";
const KEPT = `(?:(?:is|are|remains?|stays?|kept|left) )?(?:${AS_IT_WAS}|omitted(?: for brevity)?|(?:go(?:es)? )?here)`;
const SOME = "(?:[\\w'()]+ ){0,4}";
const whole = (...forms: string[]): RegExp => new RegExp(`^(?:${forms.join("|")})$`, "i");

const ELISION = whole(
  `${REST} ${SOME}${CODE} ${KEPT}`,
  `(?:the )?(?:rest|everything else) (?:is |remains |stays )?(?:unchanged|the same|as before)`,
  `(?:the )?rest of (?:the |your )?(?:code|file|implementation)|keep (?:the )?existing ${CODE}`,
  `${SOME}(?:omitted|truncated|elided) for brevity`,
  "(?:your |the )?(?:code|implementation) goes here",
);
/** With dots before or after it, far less makes an elision. */
const DOTTED_ELISION = whole(
  `${REST} ${SOME}${PARTS}(?: ${KEPT})?`,
  `${REST} ${SOME}${KEPT}`,
  `(?:the )?rest of (?:the )?\\w+|keep existing .*|${SOME}(?:unchanged|same as before|omitted)|snip`,
);
const DOTS = /\.{3}|…/;
const DOC_COMMENT = /^(\/\*[*!]|\/\/[/!])/;
/** Indented text in a run of comments is an example. */
const INDENTED = /^(\/\/|#)(\t| {2})/;
const LONGEST_ELISION = 160;

export function elisionsIn({ root, language, text }: ParsedFile, file: string): Observation[] {
  const lines = linesOf(text);
  return findKinds(root, language.kinds.comments).flatMap((comment) => {
    const raw = comment.text();
    if (raw.length > LONGEST_ELISION || DOC_COMMENT.test(raw)) return [];
    const prose = commentTextOf(raw);
    const words = prose
      .replace(/[.…()[\]<>,:-]+/g, " ")
      .trim()
      .replace(/ +/g, " ");
    const isDotted = DOTS.test(prose);
    if (!ELISION.test(words) && !(isDotted && DOTTED_ELISION.test(words))) return [];
    const line = lineOf(comment);
    const neighbours = [lines[line - 2], lines[line]].filter(isCommentLine).length;
    if (neighbours > (isDotted && !INDENTED.test(raw) ? 1 : 0)) return [];
    const issue = `The comment "${prose}" stands where code should be.`;
    return stubFinding("elided-code", { file, line, subject: prose, issue });
  });
}

export function todoMarkersIn({ root, language }: ParsedFile, file: string): Observation[] {
  return findKinds(root, language.kinds.comments).flatMap((comment) =>
    linesOf(comment.text()).flatMap((written, offset) => {
      const prose = commentTextOf(written);
      if (!isTodoMarker(prose)) return [];
      const issue = `New note of unfinished work: "${clip(prose, 100)}".`;
      return stubFinding("todo-marker", { file, line: lineOf(comment) + offset, subject: prose, issue });
    }),
  );
}
