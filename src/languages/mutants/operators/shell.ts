// In a shell a condition is a command, and an operator means what the brackets around it say.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { isSameNode, partsOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted } from "../edit.ts";
import { isExempt } from "../exempt.ts";
import { binaryOf, callOf, hasKind } from "../expressions.ts";
import { arithmetic, boundaries, shiftBoundary } from "./arithmetic.ts";

const BOUNDARIES: Record<string, string> = { "-lt": "-le", "-le": "-lt", "-gt": "-ge", "-ge": "-gt" };
const BRANCHES = wordSet("if_statement elif_clause");
const BODIES = wordSet("program compound_statement do_group if_statement elif_clause else_clause case_item");

export function shell(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (binaryOf(node))
    return isArithmetic(node) ? [...boundaries(node), ...arithmetic(node, source)] : tests(node);
  if (isCondition(node)) return ["false", "true"].map((value) => forced(node, value));
  return isExempt(node, source) ? [] : commands(node);
}

function isArithmetic(node: SgNode): boolean {
  const brackets = node.ancestors().find((outer) => !binaryOf(outer));
  return /^\$?\(\(/.test(brackets?.text() ?? "");
}

function isCondition(node: SgNode): boolean {
  const parent = node.parent();
  if (!parent || !isSameNode(partsOf(parent)[0], node)) return false;
  return (
    hasKind(parent, BRANCHES) ||
    (parent.kind() === "list" && node.kind() === "test_command" && !isCondition(parent))
  );
}

function forced(node: SgNode, value: string): NodeEdit {
  const missingTest = `No test checks a case where it matters that ${quoted(node)} ${value === "true" ? "fails" : "succeeds"}.`;
  return { operator: "force-condition", node, replacement: value, missingTest };
}

function tests(node: SgNode): NodeEdit[] {
  const binary = binaryOf(node);
  const shifted = BOUNDARIES[binary?.operator.text() ?? ""];
  if (!binary || !shifted) return [];
  // No count of arguments, and no length, is below 0.
  const isIdle = /^"?\$(#|\{#)/.test(binary.left.text()) && binary.right.text() === "0";
  return isIdle ? [] : [shiftBoundary(node, binary, shifted)];
}

function commands(node: SgNode): NodeEdit[] {
  const name = callOf(node)?.callee;
  if (name === undefined) return [];
  const status = /^(return|exit) (\d+)$/.exec(node.text());
  if (status) {
    const replacement = `${status[1]} ${status[2] === "0" ? 1 : 0}`;
    return [
      { operator: "change-return", node, replacement, missingTest: "No test checks this exit status." },
    ];
  }
  if (!hasKind(node.parent(), BODIES) || /^(:|\.|true|return|exit|sleep)$/.test(name)) return [];
  const missingTest = `No test checks the effect of ${quoted(node)}.`;
  return [{ operator: "drop-call", node, isStatement: true, replacement: ":", missingTest }];
}
