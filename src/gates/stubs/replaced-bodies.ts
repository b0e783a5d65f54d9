// Functions that did something at the base, and return a constant now.
import { type ChangedFile, linesAt } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { linesOf } from "../../core/text.ts";
import { isCommentLine } from "../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { type ParsedFile, parse } from "../../languages/parse.ts";
import { bodyOf } from "./body.ts";
import { contextOf } from "./function-context.ts";
import { type StubCandidate, stubCandidatesIn } from "./functions.ts";
import { asAdvisory, stubFinding } from "./rules.ts";

/** An edit that writes more lines of code than this did not leave a bare constant. */
const MOST_LINES = 6;

export function replacedBodies({ path, before, after, hunks }: ChangedFile): Observation[] {
  if (!before || !after) return [];
  const lines = linesOf(after.text);
  const mayBeGutted = hunks.some(({ removed, added }) => {
    const written = linesAt(lines, added);
    const code = written.filter((line) => line.trim() && !isCommentLine(line));
    return code.length <= MOST_LINES || code.length < removed.count;
  });
  const head = mayBeGutted ? parse(after) : undefined;
  if (!head) return [];
  const edited = functionsOf(head).filter(({ line, endLine }) =>
    hunks.some(({ added }) => added.start <= endLine + 1 && added.start + added.count >= line),
  );
  const touched = stubCandidatesIn(head, path, edited).filter(({ body }) => body.shape === "constant");
  const base = touched.length > 0 ? parse(before) : undefined;
  return base ? touched.flatMap((candidate) => compare(candidate, base) ?? []) : [];
}

function compare(candidate: StubCandidate, base: ParsedFile): Observation | undefined {
  const { context, comments, place } = candidate;
  const earlier = namesakes(candidate, base);
  if (earlier.length === 0 || earlier.some((old) => bodyOf(old, base.language).shape !== "real"))
    return undefined;
  const finding = stubFinding("body-replaced", {
    ...place,
    issue: `The logic of \`${place.subject}\` was replaced by \`${candidate.body.code}\`.`,
  });
  const oldCode = earlier.map(({ body }) => body?.text()).join("\n");
  const oldWords = new Set(oldCode.match(/\w+/g));
  const dropsInput = context.parameters.some((parameter) =>
    parameter.match(/\w+/g)?.some((word) => oldWords.has(word)),
  );
  if (!dropsInput)
    return oldCode.trim().split("\n").length > 3 && comments.length === 0 ? asAdvisory(finding) : undefined;
  const isExplained = comments.some((comment) => !oldCode.includes(comment) && !/[;(){}=]/.test(comment));
  return isExplained ? asAdvisory(finding) : finding;
}

function namesakes({ definition, context }: StubCandidate, base: ParsedFile): FunctionDefinition[] {
  const lines = linesOf(base.text);
  return functionsOf(base).filter((old) => {
    if (old.name !== definition.name) return false;
    const { owner, parameters } = contextOf(old, lines);
    return owner?.name === context.owner?.name && parameters.length === context.parameters.length;
  });
}
