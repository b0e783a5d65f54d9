// Finds the old counterpart of a changed expression or statement, to try it as a mutant.
import type { SgNode } from "@ast-grep/napi";
import { type Hunk, type LineRange, linesIn } from "../../core/change.ts";
import { wordSet } from "../../core/patterns.ts";
import { isCommentLine } from "../blocks.ts";
import { endOf, findKinds, isComment, isSameNode, kindOf, partsOf, startOf } from "../nodes.ts";
import { type FileToMutate, isTooLong, type NodeEdit, quoted } from "./edit.ts";
import { isExempt } from "./exempt.ts";
import {
  assignmentOf,
  callOf,
  conditionOf,
  functionAround,
  hasKind,
  isFunction,
  isText,
} from "./expressions.ts";
import { isMessage } from "./messages.ts";
import { isResult } from "./operators/returns.ts";
import { holdsLastUse, mentionsOf } from "./variables.ts";

/** More than this in one file is a sweep, such as a move to a new API. */
const MOST_PER_FILE = 10;
const DECLARATORS = wordSet("variable_declarator init_declarator let_declaration short_var_declaration pair");
const WRAPPERS = wordSet("parenthesized_expression as_expression satisfies_expression non_null_expression");
const TYPES = wordSet("type_annotation type_arguments type_parameters");

/** Offsets in a file's text. */
interface Span {
  start: number;
  end: number;
}

export function oldCodeEdits(hunks: readonly Hunk[], old: FileToMutate, source: FileToMutate): NodeEdit[] {
  const [oldLines, newLines] = [lineSpansOf(old.text), lineSpansOf(source.text)];
  const editsOf = (removed: LineRange, added: LineRange, isGuess: boolean): NodeEdit[] => {
    const [was, is] = [codeIn(removed, oldLines), codeIn(added, newLines)];
    if (!was || !is) return [];
    const [lead, trail] = sharedEnds(old.text.slice(was.start, was.end), source.text.slice(is.start, is.end));
    // Lines that only happen to stand in the same place are not counterparts.
    if (isGuess && lead + trail < Math.min(was.end - was.start, is.end - is.start) / 2) return [];
    const narrowed = ({ start, end }: Span): Span => ({ start: start + lead, end: end - trail });
    return restoring(narrowed(was), narrowed(is), old, source);
  };
  const edits = hunks.flatMap(({ removed, added }) => {
    const whole = editsOf(removed, added, false);
    if (whole.length > 0 || removed.count !== added.count || added.count === 1) return whole;
    return linesIn(added).flatMap((line, offset) =>
      editsOf({ start: removed.start + offset, count: 1 }, { start: line, count: 1 }, true),
    );
  });
  return edits.slice(0, MOST_PER_FILE);
}

/** A node's code and shape, without layout, comments, spare brackets and commas, the style of quotes, or types. */
export function plainCodeOf(root: SgNode): string {
  const tokens: string[] = [];
  const waiting: (SgNode | "end")[] = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node === "end") tokens.push("\n");
    else if (isComment(node) || hasKind(node, TYPES) || /^[,;]$/.test(kindOf(node))) continue;
    else if (hasKind(node, WRAPPERS)) waiting.push(...partsOf(node).slice(0, 1));
    else if (node.isLeaf() || /string/.test(kindOf(node))) tokens.push(node.text().replace(/^'|'$/g, '"'));
    else {
      tokens.push(kindOf(node));
      waiting.push("end");
      for (const child of node.children().reverse()) waiting.push(child);
    }
  }
  return tokens.join(" ");
}

/** Each line without its indentation. Undefined for one that holds no code. */
function lineSpansOf(text: string): (Span | undefined)[] {
  let offset = 0;
  return text.split("\n").map((line) => {
    const span = { start: offset + line.search(/\S/), end: offset + line.trimEnd().length };
    offset += line.length + 1;
    return line.trim() && !isCommentLine(line) ? span : undefined;
  });
}

function codeIn(range: LineRange, lines: readonly (Span | undefined)[]): Span | undefined {
  const spans = linesIn(range).flatMap((line) => lines[line - 1] ?? []);
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { start: first.start, end: last.end };
}

/** How many characters two texts share at the start, and how many of the rest at the end. */
function sharedEnds(one: string, other: string): [lead: number, trail: number] {
  const most = Math.min(one.length, other.length);
  let [lead, trail] = [0, 0];
  while (lead < most && one[lead] === other[lead]) lead++;
  while (lead + trail < most && one.at(-1 - trail) === other.at(-1 - trail)) trail++;
  return [lead, trail];
}

/** The edit at the innermost site that holds the difference in both versions, and is the same around it. */
function restoring(was: Span, is: Span, old: FileToMutate, source: FileToMutate): NodeEdit[] {
  const [oldNodes, nodes] = [nodesAround(was, old), nodesAround(is, source)];
  for (const node of nodes) {
    const role = roleOf(node, source);
    if (!role) continue;
    const around = (site: SgNode, span: Span, { text }: FileToMutate): string =>
      `${text.slice(startOf(site), span.start)}\0${text.slice(span.end, endOf(site))}`;
    const counterpart = oldNodes.find(
      (other) => around(other, was, old) === around(node, is, source) && roleOf(other, old) === role,
    );
    if (!counterpart) continue;
    if (plainCodeOf(counterpart) === plainCodeOf(node) || !fits(counterpart, node, old, source)) return [];
    const missingTest = `No test tells the new code from the old, ${quoted(counterpart)}.`;
    const isStatement = role.startsWith("statement");
    return [{ operator: "restore-old", node, isStatement, replacement: counterpart.text(), missingTest }];
  }
  return [];
}

/** The nodes around a span within its function, innermost first. None outside functions, or in what is left alone. */
function nodesAround({ start, end }: Span, source: FileToMutate): SgNode[] {
  const holds = (node: SgNode): boolean => startOf(node) <= start && end <= endOf(node);
  const nodes: SgNode[] = [];
  for (let node = partsOf(source.root).find(holds); node; node = partsOf(node).find(holds)) {
    if (isExempt(node, source) || (isText(node) && isMessage(node))) return [];
    nodes.unshift(node);
    // What a string holds can be switched only with the whole string.
    if (source.language.kinds.strings.includes(kindOf(node))) break;
  }
  return nodes.slice(0, Math.max(nodes.findIndex(isFunction), 0)).filter((node) => !isTooLong(node));
}

/** The part that a node plays, if any other code that plays it could take its place. */
function roleOf(node: SgNode, source: FileToMutate): string | undefined {
  const parent = node.parent() ?? undefined;
  if (!parent || /spread|splat|_list$|^(keyword_|value_)?argument$|^pair$/.test(kindOf(node)))
    return undefined;
  if (node.kind() === "expression_statement" && !isResult(node, source)) {
    const [action] = partsOf(node);
    return callOf(action) || assignmentOf(action)
      ? `statement ${assignmentOf(action)?.left.text()}`
      : undefined;
  }
  if (node.ancestors().some((outer) => isSameNode(conditionOf(outer), node))) return "condition";
  if (isResult(node, source)) return "result";
  const [holder, value] = parent.kind() === "expression_list" ? [parent.parent(), parent] : [parent, node];
  const assigned = hasKind(holder, DECLARATORS)
    ? (holder?.field("value") ?? holder?.field("right"))
    : assignmentOf(holder ?? undefined)?.right;
  if (isSameNode(assigned, value)) return "value";
  const call = parent.parent();
  const isArgument =
    call?.kind() !== "macro_invocation" && callOf(call)?.args.some((arg) => isSameNode(arg, node));
  return isArgument ? "argument" : undefined;
}

/** Whether the old code can be expected to compile and run where the new code stands. */
function fits(counterpart: SgNode, node: SgNode, old: FileToMutate, source: FileToMutate): boolean {
  const { binds, nothing, rejectsUnused } = source.syntax;
  if (binds?.test(node.text()) || binds?.test(counterpart.text())) return false;
  if (rejectsUnused && holdsLastUse(node, source)) return false;
  // Where types are checked, a call that gained or lost an argument went with a change of its function.
  const [call, oldCall] = [node, counterpart].map((site) => callOf(site) ?? callOf(partsOf(site)[0]));
  if (!nothing && call?.name === oldCall?.name && call?.args.length !== oldCall?.args.length) return false;
  const isGone = (name: string, oldScope = old.root, scope = source.root): boolean =>
    mentionsOf(name, oldScope, old).some(isDeclared) && mentionsOf(name, scope, source).length === 0;
  return !findKinds(counterpart, old.language.kinds.identifiers)
    .map((name) => name.text())
    .some((name) => isGone(name) || isGone(name, functionAround(counterpart), functionAround(node)));
}

function isDeclared(name: SgNode): boolean {
  const parent = name.parent();
  const holder = parent?.kind() === "expression_list" ? parent.parent() : parent;
  if (/parameter|pattern|import|^use_/.test(kindOf(holder))) return true;
  const target = holder?.field("name") ?? holder?.field("pattern") ?? holder?.field("left");
  const declares = /declarat|definition|_item$|^assignment$|^for_/.test(kindOf(holder));
  return declares && (isSameNode(target, name) || (parent !== null && isSameNode(target, parent)));
}
