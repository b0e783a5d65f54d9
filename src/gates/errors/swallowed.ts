// Errors that are caught, or returned, and then dropped.
import type { SgNode } from "@ast-grep/napi";
import type { Observation } from "../../core/finding.ts";
import { anyOf } from "../../core/patterns.ts";
import { clip, linesOf } from "../../core/text.ts";
import { codeOf } from "../../languages/blocks.ts";
import { type CatchClause, catchClausesIn } from "../../languages/catch-clauses.ts";
import { functionsOf } from "../../languages/functions.ts";
import { kindOf, lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { isBesideProduct } from "../../languages/roles.ts";
import { givesFallback, isAwaitedElsewhere, isCleanUp, isExplained } from "./excuses.ts";

const NOTHING = /^(pass|\.\.\.|nil|Unit|)$/;
/** Errors that are an answer ("not there", "no more"), and no failure. */
const EXPECTED_ERROR = anyOf(
  /^(Import|ModuleNotFound|Key|Index|Lookup|Attribute|FileNotFound|FileExists|ProcessLookup|Cancelled|Load)Error$/,
  /^(Stop(Async)?Iteration|KeyboardInterrupt|Empty|ENOENT|EEXIST|(NoSuch\w+|ClassNotFound)Exception|\w*DoesNotExist)$/,
);

/** Errors that say "not of this form". Around one conversion, they are how code asks whether a value converts. */
const WRONG_FORM = /^((Value|Type|Unicode\w*)Error|(NumberFormat|\w*Parse)Exception)$/;
const CONVERTS =
  /\b(int|float|Decimal|UUID|loads|index|valueOf|strptime|from_?iso\w+|(de|en)code|parse\w*)\(/;
const QUERY = /^_?(is|has|can|try|maybe|find|get|lookup|detect|resolve)([A-Z_]|$)/;

export function swallowedIn(parsed: ParsedFile, file: string): Observation[] {
  const { root, language, text } = parsed;
  const lines = linesOf(text);
  const handlers = catchClausesIn(parsed)
    .filter(swallows)
    .filter(({ node }) => !isExplained(node, language, lines))
    .map((clause): Observation => {
      const issue = "This catches an error and does nothing with it, so a failure goes unnoticed.";
      const found = swallowed(file, clause.node, clause.heading, issue);
      return isProbe(clause, parsed) ? { ...found, severity: "P3" } : found;
    });
  const discards = (language.errorHandling?.discards ?? [])
    .filter(({ hint }) => hint.test(text))
    .flatMap(({ kind, regex, isCertain }) =>
      root
        .findAll({ rule: { kind, regex } })
        .filter((node) => !isCleanUp(node, [codeOf(node)]) && !isExplained(node, language, lines))
        .filter((node) => !givesFallback(node) && !isAwaitedElsewhere(node))
        .map((node): Observation => {
          const code = codeOf(node);
          const found = swallowed(file, node, code, `\`${clip(code, 80)}\` ignores any error.`);
          return isCertain && !isOnHeldPromise(node) ? found : { ...found, severity: "P3" };
        }),
    );
  return [...handlers, ...discards];
}

function swallows({ node, heading, types, statements, guarded }: CatchClause): boolean {
  if (!statements.every((code) => NOTHING.test(code))) return false;
  if (/\b(ignored?|expected|unused)\b/.test(heading)) return false;
  if (types.length > 0 && types.every((type) => EXPECTED_ERROR.test(type))) return false;
  if (guarded.length === 1 && hasDefault(guarded[0] ?? "", node.parent())) return false;
  return !fallsBack(guarded.at(-1) ?? "", statementAfter(node.parent())) && !isCleanUp(node, guarded);
}

/** Whether the attempt is a question, to which a failure answers no: a conversion, or all that a look-up returns. */
function isProbe({ node, types, guarded }: CatchClause, parsed: ParsedFile): boolean {
  const isAboutForm =
    types.length > 0 && types.every((type) => WRONG_FORM.test(type) || EXPECTED_ERROR.test(type));
  if (isAboutForm && guarded.length === 1 && CONVERTS.test(guarded[0] ?? "")) return true;
  if (!/^return\b/.test(guarded.at(-1) ?? "")) return false;
  const block = node.parent()?.parent()?.id();
  return functionsOf(parsed).some(({ name, body }) => body?.id() === block && QUERY.test(name));
}

/** A promise that is kept under a name is mostly awaited by someone else, who still gets its error. */
function isOnHeldPromise(node: SgNode): boolean {
  return /^[\w.#?!]+\.catch\(/.test(node.text());
}

/** What runs next, which for the last statement of an `if` stands after that `if`. */
function statementAfter(statement: SgNode | null | undefined): SgNode | undefined {
  const next = statement?.next();
  if (next?.isNamed()) return next;
  const outer = statement?.parent()?.parent();
  return kindOf(outer) === "if_statement" && !outer?.field("alternative") ? statementAfter(outer) : undefined;
}

/** Going on to another way, or asking at once whether the attempt gave anything, is the handling. */
function fallsBack(attempt: string, next: SgNode | null | undefined): boolean {
  if (!next?.isNamed()) return false;
  const result = /^(\w+) = /.exec(attempt)?.[1];
  const asked = /^if[ (!]+(?:not )?(\w+)/.exec(next.text())?.[1];
  return /^return\b/.test(attempt) || (result !== undefined && result === asked);
}

/** A variable that is set just before the attempt to set it keeps that value as its default. */
function hasDefault(attempt: string, statement: SgNode | null): boolean {
  const name = /^(\w+) = /.exec(attempt)?.[1];
  let previous = statement?.prev();
  while (previous && kindOf(previous).includes("comment")) previous = previous.prev();
  return (
    name !== undefined && /^(?:[\w<>]+ )*?(\w+)(?:: [^=]+)? = /.exec(previous?.text() ?? "")?.[1] === name
  );
}

function swallowed(file: string, node: SgNode, subject: string, issue: string): Observation {
  return {
    rule: "swallowed-error",
    file,
    line: lineOf(node),
    severity: isBesideProduct(file) ? "P3" : "P2",
    blocks: "never",
    subject,
    issue,
    suggestion: "Handle it, log it or pass it on. If it cannot matter, say why in a comment.",
  };
}
