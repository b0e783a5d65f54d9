import type { SgNode } from "@ast-grep/napi";
import { sumOf } from "../../core/lists.ts";
import { childOfKind, enclosing, findKinds, kindOf, partsOf } from "../nodes.ts";
import { argumentsOf } from "../tests/assertion-readers.ts";
import type { DeclaredTest } from "../tests/dialect.ts";

const BINDINGS = ["short_var_declaration", "assignment_statement", "var_spec"];

/** Each call of `t.Run` or `f.Add` counts once for each row of the tables that the loops around it range over. */
export function countSubtests({ node }: DeclaredTest): number {
  return sumOf(findKinds(node, ["call_expression"]).filter(startsSubtest), (call) =>
    enclosing(call, "for_statement").reduce((product, loop) => {
      const table = childOfKind(loop, "range_clause")?.field("right");
      return product * rowsOf(kindOf(table) === "identifier" && table ? valueGivenTo(table, node) : table);
    }, 1),
  );
}

function startsSubtest(call: SgNode): boolean {
  const callee = call.field("function")?.text() ?? "";
  if (callee === "f.Add") return true;
  if (!/^\w+\.Run$/.test(callee)) return false;
  // A suite's `Run` is given the test itself, and its methods are tests of their own.
  const operands = argumentsOf(call);
  return operands.length === 2 && operands[0]?.text() !== "t";
}

function rowsOf(table: SgNode | null | undefined): number {
  const body = kindOf(table) === "composite_literal" && table?.field("body");
  return body ? partsOf(body).length : Number.NaN;
}

/** The one value that a variable is given: in the test, or else at the top of its file. */
function valueGivenTo(variable: SgNode, test: SgNode): SgNode | undefined {
  const name = variable.text();
  const bindingsIn = (scope: SgNode): SgNode[] =>
    findKinds(scope, BINDINGS).filter((one) => (one.field("left") ?? one.field("name"))?.text() === name);
  const own = bindingsIn(test);
  const ofFile = (): SgNode[] =>
    (test.parent()?.children() ?? []).filter((one) => kindOf(one) === "var_declaration").flatMap(bindingsIn);
  const [binding, ...others] = own.length > 0 ? own : ofFile();
  const values = others.length === 0 && (binding?.field("right") ?? binding?.field("value"));
  return values ? partsOf(values)[0] : undefined;
}
