// The statements that stand twice in a switch: mutated in one branch of an `if`, and as they are in the other.
import type { SgNode } from "@ast-grep/napi";
import { endOf, findKinds, kindOf, partsOf, startOf } from "../../../../../languages/nodes.ts";
import { type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";

const DECLARATION = /^(short_var|var|const|type)_declaration$/;

/** The smallest named node that holds a range. */
export function nodeAround(root: SgNode, start: number, end: number): SgNode {
  const inner = root.namedChildren().find((node) => startOf(node) <= start && end <= endOf(node));
  return inner ? nodeAround(inner, start, end) : root;
}

export function statementAround(node: SgNode): SgNode | undefined {
  return [node, ...node.ancestors()].find((each) => kindOf(each.parent()) === "statement_list");
}

export function isDeclaration(statement: SgNode): boolean {
  return DECLARATION.test(kindOf(statement));
}

/** A statement and the rest of its block, which needs what it declares. A `fallthrough` has to stay last. */
export function restOfBlock(first: SgNode): SgNode[] {
  return siblingsOf(first).filter(
    (statement) => startOf(statement) >= startOf(first) && kindOf(statement) !== "fallthrough_statement",
  );
}

/** A label belongs to its whole function, so a copy needs its own. */
export function renameLabels(statements: readonly SgNode[], suffix: string): TextWrap[] {
  const labels = statements.flatMap((statement) => findKinds(statement, ["label_name"]));
  const defined = labels.filter((label) => kindOf(label.parent()) === "labeled_statement");
  return labels
    .filter((label) => defined.some((own) => own.text() === label.text()))
    .map((label) => wrapOf(label, "", suffix));
}

/**
 * `n, err := f()` assigns to an `err` that its own block has declared, but would declare another within a branch. So it
 * becomes `n, err_1 := f(); err = err_1`, which means the same in both places.
 */
export function keepAssignments(statement: SgNode): TextWrap[] {
  if (kindOf(statement) !== "short_var_declaration") return [];
  const earlier = siblingsOf(statement).filter((other) => startOf(other) < startOf(statement));
  const taken = [...namesGivenTo(statement.parent()), ...earlier.flatMap(namesDeclaredBy)].map((name) =>
    name.text(),
  );
  const suffix = `_proofmark${startOf(statement)}`;
  return namesDeclaredBy(statement)
    .filter((name) => name.text() !== "_" && taken.includes(name.text()))
    .flatMap((name) => [
      wrapOf(name, "", suffix),
      wrapOf(statement, "", `; ${name.text()} = ${name.text()}${suffix}`),
    ]);
}

function siblingsOf(statement: SgNode): SgNode[] {
  return partsOf(statement.parent() ?? statement);
}

function namesDeclaredBy(node: SgNode): SgNode[] {
  if (/^(var_declaration|var_spec_list|parameter_list)$/.test(kindOf(node)))
    return partsOf(node).flatMap(namesDeclaredBy);
  if (/^var_spec$|parameter_declaration$/.test(kindOf(node))) return node.fieldChildren("name");
  const left =
    node.children().some((part) => part.kind() === ":=") && (node.field("left") ?? node.field("alias"));
  return left ? partsOf(left) : [];
}

/** What a list of statements starts with in its own scope: a function's parameters, or the variables of a case. */
function namesGivenTo(list: SgNode | null): SgNode[] {
  const [holder, owner] = list?.ancestors() ?? [];
  if (!holder || !owner) return [];
  if (kindOf(holder) === "type_case" || kindOf(holder) === "default_case") return namesDeclaredBy(owner);
  const isCase = kindOf(holder) === "communication_case";
  return partsOf(isCase ? holder : owner)
    .filter((part) => kindOf(part) === (isCase ? "receive_statement" : "parameter_list"))
    .flatMap(namesDeclaredBy);
}
