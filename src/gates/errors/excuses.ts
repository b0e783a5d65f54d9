// When dropping an error is what a careful author would do.
import type { SgNode } from "@ast-grep/napi";
import { anyOf, sequence } from "../../core/patterns.ts";
import { wordsIn } from "../../core/words.ts";
import { commentsIn, commentTextOf, isCommentLine } from "../../languages/blocks.ts";
import type { Language } from "../../languages/language.ts";
import { endLineOf, kindOf, lineOf } from "../../languages/nodes.ts";

const CLEAN_UP = sequence(
  /\b|_/i,
  anyOf(
    /close|unlink|rm|rmdir|rmtree|remove|kill|terminate|dispose|destroy|clean_?up|shutdown|disconnect/i,
    /release|cancel|abort|rollback|stop|flush|unlock|unsubscribe|delete_?(file|ifexists)/i,
  ),
  /(_?(sync|all|file|dir|dir_all|quietly|lock|item))? ?(\(|$)/i,
);
const CLEAN_UP_BLOCK = /^(finally_clause|finally_block|ensure|defer_statement)$/;
const NO_REASON = anyOf(
  /^(todo|fixme|noqa|nolint|eslint|pylint|pragma|nosec)/i,
  /^(ignored?|empty|pass|swallow|no-?op|(do )?nothing)?( (it|errors?|exceptions?))?\W*$/i,
);

const DECLARES = /\b(?:const|let|var) (\w+)/g;
const AWAITS = /\b(?:await|return) (\w+)\b(?![.(])|Promise\.(?:race|all|any)(?:<[^(]*>)?\(\[([\w\s,]*)/g;

export function isCleanUp(node: SgNode, statements: readonly string[]): boolean {
  const cleans =
    statements.length > 0 && statements.length <= 3 && statements.some((code) => CLEAN_UP.test(code));
  return cleans || node.ancestors().some((ancestor) => CLEAN_UP_BLOCK.test(kindOf(ancestor)));
}

/** `const found = await read().catch(() => undefined)` gives a value that stands for the failure, as `null` would. */
export function givesFallback(node: SgNode): boolean {
  if (!/=>\s*undefined\s*\)$/.test(node.text())) return false;
  const statement = node.ancestors().find((ancestor) => /_(statement|declaration)$/.test(kindOf(ancestor)));
  return /^(const|let|var) [^=]+= \(?await /.test(statement?.text() ?? "");
}

/**
 * `pending.catch(() => {})` only marks a promise as handled, with or without a `finally` between.
 * Whoever awaits `pending`, or is given it afterwards, still gets the error.
 */
export function isAwaitedElsewhere(node: SgNode): boolean {
  const receiver = node.field("function")?.field("object");
  const promise =
    receiver?.field("function")?.field("property")?.text() === "finally"
      ? receiver.field("function")?.field("object")
      : receiver;
  const holder = node.parent();
  const statement = holder?.text().startsWith("void ") ? holder.parent() : holder;
  if (kindOf(promise) !== "identifier" || kindOf(statement) !== "expression_statement") return false;
  const name = promise?.text() ?? "";
  if (statement?.nextAll().some((later) => wordsIn(later.text()).includes(name))) return true;
  const home = node.ancestors().find((outer) => namesAfter(DECLARES, outer).includes(name));
  return home !== undefined && namesAfter(AWAITS, home).includes(name);
}

function namesAfter(pattern: RegExp, scope: SgNode): string[] {
  return [...scope.text().matchAll(pattern)].flatMap(([, ...names]) => wordsIn(names.join(" ")));
}

/** Whether a comment in the node, on the line above or at the end of its last line says more than "ignore". */
export function isExplained(node: SgNode, language: Language, lines: readonly string[]): boolean {
  const above = lines[lineOf(node) - 2];
  const trailing = / (\/\/|#) .*/.exec(lines[endLineOf(node) - 1] ?? "")?.[0];
  const beside = [isCommentLine(above) ? above : undefined, trailing].flatMap((line) =>
    line ? commentTextOf(line) : [],
  );
  return [...commentsIn(node, language), ...beside].some((comment) => !NO_REASON.test(comment));
}
