// New handlers that answer a failure with a value which is written in the code.
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type ChangedFile } from "../../../core/change.ts";
import { anyOf } from "../../../core/patterns.ts";
import { squeeze } from "../../../core/text.ts";
import { isBlock, statementsOf } from "../../../languages/blocks.ts";
import { catchClausesIn } from "../../../languages/catch-clauses.ts";
import { namesIn, originsOf } from "../../../languages/data-flow.ts";
import type { LanguageId, NodePattern } from "../../../languages/language.ts";
import { kindOf, lineOf, partsOf } from "../../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../../languages/parse.ts";
import { withCanaryBefore } from "../../../testing/canary.ts";

export interface Fallback {
  file: string;
  /** The statement or expression that gives the value. */
  answer: SgNode;
  /** The file, edited to fail the tests that get the value. */
  whenUsed: string | undefined;
  /** The file, edited to fail the tests that come to the attempt, however that goes. */
  whenTried?: string;
  /**
   * What it stands in for: any error, one that means a fault, or one that is often an answer, such as "no
   * such file".
   */
  handles: "anything" | "fault" | "absence";
  /**
   * "data" is made up, a "signal" such as null tells the caller of the failure, and zero or a named default
   * is "plain".
   */
  value: "data" | "plain" | "signal";
}

interface Handler extends Pick<Fallback, "handles"> {
  body: SgNode | null | undefined;
  /** The `try` statement, where the language has one. */
  attempt?: SgNode;
}

/** Handlers that are no `catch` clause. Each ends in its body, or in a function that is its body. */
const OTHER_HANDLERS: Partial<Record<LanguageId, NodePattern[]>> = {
  javascript: [{ kind: "call_expression", regex: String.raw`\.catch\(` }],
  go: [{ kind: "if_statement", regex: String.raw`^if [^{]*err != nil \{` }],
  rust: [
    { kind: "match_arm", regex: String.raw`^Err\(_\w*\)` },
    { kind: "call_expression", regex: String.raw`\.unwrap_or_else\(\|_` },
  ],
};
const HINT = /catch|except|rescue|err != nil|Err\(_|unwrap_or_else/;
const GIVES_VALUE = /^(return\b|[\w.$]+ = )/;
const PASSES_ON = /\b(throw|raise|reject|panic|Err|errors\.\w+|Errorf)\b|\b(e|ex|exc|err|error)\b(?!["':])/;
const DATA = /["'`]\w|(?<![\w.-])(0\.\d*)?[1-9]/;

const SIGNAL = /^(return |\S+ = )?(null|undefined|None|nil|[fF]alse)?;?$|^return;?$/;
const ABSENCE = anyOf(
  /ENOENT|NotFound|NoSuch|DoesNotExist|StopIter|NumberFormat/,
  /(Key|Index|Lookup|Value|Syntax|Decode|Import)Error/,
);

export function newFallbacksIn(file: ChangedFile): Fallback[] {
  const parsed = file.after && HINT.test(file.after.text) ? parse(file.after) : undefined;
  if (!parsed) return [];
  const written = addedLines(file);
  const base = file.before && parse(file.before);
  const old = new Set((base ? handlersIn(base) : []).map(({ body }) => squeeze(body?.text() ?? "")));
  return handlersIn(parsed).flatMap(({ body, attempt, handles }) => {
    const answer = body && !old.has(squeeze(body.text())) ? answerIn(body) : undefined;
    if (!answer || !written.has(lineOf(answer)) || PASSES_ON.test(answer.text())) return [];
    const origins = originsOf(answer, parsed);
    const isNamedDefault = namesIn(answer, parsed).some((name) => /default/i.test(name.text()));
    const isInvented = !isNamedDefault && origins.some((origin) => DATA.test(origin.text()));
    // Another way to get the real result, such as a second server, is called and not written out.
    const isComputed =
      origins.length === 1 && /^(return |\S+ = )?(await )?[a-z_][\w.]*\([a-z_]/.test(answer.text());
    if (isComputed) return [];
    return {
      file: file.path,
      answer,
      whenUsed: withCanaryBefore(answer, parsed),
      whenTried: attempt && withCanaryBefore(attempt, parsed),
      handles,
      value: isInvented ? "data" : kindOfValue(answer),
    };
  });
}

const kindOfValue = (answer: SgNode): Fallback["value"] => (SIGNAL.test(answer.text()) ? "signal" : "plain");

function handlersIn(parsed: ParsedFile): Handler[] {
  const clauses = catchClausesIn(parsed).map(({ node, catchesAll, statements }): Handler => {
    const isBroad = catchesAll && !statements.some((code) => /\b(throw|raise)\b/.test(code));
    const narrow = ABSENCE.test(node.text()) ? "absence" : "fault";
    return {
      body: node.children().find(isBlock),
      attempt: node.parent() ?? undefined,
      handles: isBroad ? "anything" : narrow,
    };
  });
  const others = (OTHER_HANDLERS[parsed.language.family] ?? [])
    .flatMap((rule) => parsed.root.findAll({ rule }))
    .filter((node) => /(^|\.(catch|unwrap_or_else))$/.test(node.field("function")?.text() ?? ""))
    .map((node): Handler => {
      const callback = node.field("arguments")?.namedChildren()[0];
      const body = callback?.field("body") ?? node.field("consequence") ?? node.field("value");
      return {
        body,
        handles: /\b(throw|return .*\berr)\b/.test(body?.text() ?? "") ? "absence" : "anything",
      };
    });
  return [...clauses, ...others];
}

/** The last statement that gives a value, be it under an `if`. */
function answerIn(body: SgNode): SgNode | undefined {
  if (!isBlock(body) && !/_(statement|clause)$/.test(kindOf(body))) return body;
  if (!isBlock(body) && GIVES_VALUE.test(body.text())) return body;
  const inner = isBlock(body)
    ? statementsOf(body)
    : partsOf(body).filter((part) => isBlock(part) || /_statement$/.test(kindOf(part)));
  return inner.map(answerIn).findLast(Boolean);
}
