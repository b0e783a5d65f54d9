import type { SgNode } from "@ast-grep/napi";
import { statementsOf } from "../../languages/blocks.ts";
import { endOf, kindOf, partsOf, startOf } from "../../languages/nodes.ts";

const SYSTEM = String.raw`(?:sys\.platform|os\.name|platform\.system\(\)|process\.platform|os\.platform\(\)|runtime\.GOOS)`;
const COMPARISON = new RegExp(String.raw`^${SYSTEM}\s*(?:([=!])==?\s*|\.starts[wW]ith\()["'](\w+)["']\)?$`);
const SWITCH = new RegExp(String.raw`^switch \(?${SYSTEM}\)? \{`);
const LEAVES = /^(return|throw|raise)\b/;
/** Rust's `cfg!(windows)`, and flags such as `isWindows` and `IS_MACOS`. */
const FLAG = /^(?:cfg!\((?:target_os\s*=\s*)?"?(\w+)"?\)|(?:\w+\.)?_?is_?(\w+)(?:\(\))?|(windows))$/i;

/** What languages call each system, in lower case. */
const NAMES: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  linux: ["linux", "posix", "unix"],
  darwin: ["darwin", "mac", "macos", "osx", "posix", "unix"],
  win32: ["win32", "windows", "nt"],
};

/**
 * Whether a range of a file is in a branch that only another operating system takes, or in the test for that system.
 * No test on this machine could kill a mutant there.
 */
export function isForAnotherSystem(root: SgNode, start: number, end: number): boolean {
  const holds = (node: SgNode | null): boolean =>
    node !== null && startOf(node) <= start && end <= endOf(node);
  for (let node: SgNode | undefined = root; node; node = node.namedChildren().find(holds)) {
    if (COMPARISON.test(node.text()) || isCaseForAnother(node)) return true;
    if (partsOf(node).some((part) => endOf(part) <= start && alwaysLeavesHere(part))) return true;
    const value = branchTakenHere(node);
    if (value === undefined || (startOf(node) === start && endOf(node) === end)) continue;
    if (holds(node.field("condition")) || holds(node.field("consequence")) !== value) return true;
  }
  return false;
}

function branchTakenHere(node: SgNode): boolean | undefined {
  const condition = /^(if|elif|ternary)_/.test(kindOf(node)) && node.field("condition");
  return condition ? valueHere(condition) : undefined;
}

/** `if (!isWindows) return`: what follows it is for Windows. */
function alwaysLeavesHere(statement: SgNode): boolean {
  if (kindOf(statement) !== "if_statement" || !branchTakenHere(statement)) return false;
  return LEAVES.test(statementsOf(statement.field("consequence")).at(-1)?.text() ?? "");
}

/** A case of a switch on the system, unless this system's case is it or may fall through to it. */
function isCaseForAnother(node: SgNode): boolean {
  if (!/^(switch|expression)_case$/.test(kindOf(node))) return false;
  const choice = node.ancestors().find((outer) => kindOf(outer).endsWith("switch_statement"));
  if (!SWITCH.test(choice?.text() ?? "")) return false;
  const before = node.prev();
  const mayFallIn = before?.kind() === "switch_case" && !/\b(break|return|throw)\b/.test(before.text());
  const names = node.field("value")?.text().match(/\w+/g) ?? [];
  return (
    !names.some((name) => NAMES[process.platform]?.includes(name)) && (!mayFallIn || isCaseForAnother(before))
  );
}

/** What a condition comes to on this system, if the system alone decides it. */
function valueHere(node: SgNode): boolean | undefined {
  const operands = node.namedChildren();
  const operator = node
    .children()
    .find((child) => !child.isNamed())
    ?.text();
  const values = (): (boolean | undefined)[] => operands.map(valueHere);
  if (kindOf(node) === "parenthesized_expression") return values()[0];
  if (operator === "!" || operator === "not") {
    const [value] = kindOf(node) === "macro_invocation" ? [] : values();
    if (value !== undefined) return !value;
  }
  if (operator === "&&" || operator === "and") return values().includes(false) ? false : undefined;
  if (operator === "||" || operator === "or") return values().includes(true) ? true : undefined;
  return valueOfTest(node.text());
}

function valueOfTest(code: string): boolean | undefined {
  const ours = NAMES[process.platform] ?? [];
  const [, sign, compared] = COMPARISON.exec(code) ?? [];
  if (compared) return ours.includes(compared.toLowerCase()) !== (sign === "!");
  const flag = FLAG.exec(code)?.slice(1).find(Boolean)?.toLowerCase() ?? "";
  return Object.values(NAMES).flat().includes(flag) ? ours.includes(flag) : undefined;
}
