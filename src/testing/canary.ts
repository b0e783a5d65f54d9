// A canary is an edit that any test which loads the file must notice. It shows that the tests load the copy.

import type { SgNode } from "@ast-grep/napi";
import { languageOf } from "../languages/index.ts";
import { endOf, findKinds, isComment, isSameNode, kindOf, startOf } from "../languages/nodes.ts";
import { type ParsedFile, parseText } from "../languages/parse.ts";
import { attributesOf } from "../languages/rust/assertions.ts";
import { hasFailed, withoutSteps } from "./runners/runner.ts";
import type { FileEdits } from "./session.ts";
import { isComplete, type SuiteRun } from "./suites/suite.ts";

/**
 * Whether a suite does worse once these files cannot load. `run` runs it under the given edits. `unbroken` is how it
 * does without them, and may be left out for a suite that passes.
 */
export async function noticesCanary(
  texts: ReadonlyMap<string, string>,
  run: (edits: FileEdits) => Promise<SuiteRun>,
  unbroken?: SuiteRun,
): Promise<boolean> {
  const edits = new Map([...texts].map(([file, text]) => [file, withCanary(file, text)]));
  // A linter that objects to the canary does not show that the tests load it.
  const broken = withoutSteps(await run(edits));
  if (!isComplete(broken)) return true;
  if (unbroken) return damageIn(broken) > damageIn(withoutSteps(unbroken));
  return broken.crashed || broken.tests.some(hasFailed);
}

/** A script fails as it loads, so that a type check cannot pass for the tests. Anything else fails to compile. */
function withCanary(file: string, text: string): string {
  const canary = languageOf(file, text)?.canary?.onLoad;
  return canary ? text.replace(/^(#!.*\n)?/, `$&${canary}\n`) : `${text}\n) canary (\n`;
}

/** Grows with each failure, and with each test that did not run. */
function damageIn({ tests, crashed }: SuiteRun): number {
  return (
    tests.filter(hasFailed).length +
    Number(crashed) -
    tests.filter(({ status }) => status === "passed").length
  );
}

/**
 * The text with a canary just before the innermost statement that holds a line, so that it fails exactly when that
 * statement is reached. Only a compound statement in Python costs a new line. Undefined where no statement can
 * stand, as outside the functions of a compiled language.
 */
export function withCanaryAt(file: string, text: string, line: number): string | undefined {
  const parsed = parseText(file, text);
  if (!parsed) return undefined;
  const { kinds } = parsed.language;
  const statement = nodesAt(parsed, line).findLast(
    (node) => isListed(node, kinds.statementLists) || isBodyWithoutBraces(node, kinds.statementLists),
  );
  return statement && withCanaryBefore(statement, parsed);
}

/** As `withCanaryAt`, for a statement or for an expression that could as well be a block. */
export function withCanaryBefore(statement: SgNode, { language, text }: ParsedFile): string | undefined {
  const { id, kinds } = language;
  const canary = language.canary?.statement;
  // Nothing may come before Java's `super(...)`.
  if (!canary || statement.kind() === "explicit_constructor_invocation") return undefined;

  const [start, end] = [startOf(statement), endOf(statement)];
  const insert = (at: number, code: string): string => text.slice(0, at) + code + text.slice(at);
  if (!isListed(statement, kinds.statementLists)) {
    return `${text.slice(0, start)}{ ${canary} ${statement.text()} }${text.slice(end)}`;
  }
  if (id === "python" && findKinds(statement, ["block"]).length > 0) {
    return insert(start, `${canary}\n${text.slice(text.lastIndexOf("\n", start) + 1, start)}`);
  }
  // A Rust statement must keep its attributes, and the canary must be compiled only when the statement is.
  const attributes = [
    ...attributesOf(statement),
    ...(statement.kind() === "attribute_item" ? [statement] : []),
  ];
  const conditions = attributes.map((node) => node.text()).filter((code) => code.startsWith("#[cfg("));
  return insert(startOf(attributes[0] ?? statement), [...conditions, canary, ""].join(" "));
}

/** The nodes around the start of a line's code, outermost first. In `} else if`, the code starts at `if`. */
function nodesAt({ root, text }: ParsedFile, line: number): SgNode[] {
  const lines = text.split("\n");
  const lead = /^\s*((\}\s*)?else\s+(?=if\b))?/.exec(lines[line - 1] ?? "")?.[0] ?? "";
  const offset = lines.slice(0, line - 1).reduce((sum, above) => sum + above.length + 1, lead.length);
  const holdsOffset = (node: SgNode): boolean => startOf(node) <= offset && offset < endOf(node);
  const nodes: SgNode[] = [];
  for (let node = root.children().find(holdsOffset); node; node = node.children().find(holdsOffset)) {
    nodes.push(node);
  }
  return nodes;
}

/** Nodes that stand among statements and are none themselves. */
const NOT_A_STATEMENT =
  /_clause$|^(preproc_|heredoc_)|^(switch_label|rescue|else|ensure|label|inner_attribute_item|hash_bang_line|php_tag|text\w*)$/;

function isListed(node: SgNode, lists: readonly string[]): boolean {
  if (!node.isNamed() || isComment(node) || NOT_A_STATEMENT.test(kindOf(node))) return false;
  const holder = node.ancestors().find((outer) => !kindOf(outer).startsWith("preproc_"));
  if (!holder || !lists.includes(kindOf(holder))) return false;
  // In C, a case is a list of statements within another list. Its label is its "value".
  const isCase = lists.includes(kindOf(node)) && kindOf(node) === "case_statement";
  return !isCase && !holder.fieldChildren("value").some((label) => isSameNode(label, node));
}

/** Whether this is a branch or a loop's body that is one bare statement, as in `if (done) return;`. */
function isBodyWithoutBraces(node: SgNode, lists: readonly string[]): boolean {
  const holder = node.parent();
  if (!holder || !/_statement$|^if_expression$/.test(kindOf(node)) || lists.includes(kindOf(node)))
    return false;
  const isBody = ["consequence", "alternative", "body"].some((field) =>
    isSameNode(holder.field(field), node),
  );
  return holder.kind() === "else_clause" || (isBody && /^(if|(enhanced_)?for|while|do)/.test(kindOf(holder)));
}
