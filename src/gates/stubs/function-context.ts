// What surrounds a function, and what that says about whether it is meant to do anything.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../core/patterns.ts";
import { commentTextOf, isCommentLine } from "../../languages/blocks.ts";
import type { FunctionDefinition } from "../../languages/functions.ts";
import { childOfKind, kindOf, lineOf } from "../../languages/nodes.ts";
import { FOR_OVERRIDING } from "./wording.ts";

export interface FunctionContext {
  /** The annotations and the signature. */
  heading: string;
  /** The comment above. */
  preface: string;
  parameters: string[];
  /** The class, trait or receiver that it is a method of. */
  owner?: { name: string; heading: string; preface: string; node: SgNode };
  /** The kinds of the nodes that hold it. */
  within: string[];
  isRustTest: boolean;
}

const OWNER = anyOf(
  /^((abstract_)?class(_de(claration|finition)|_specifier)?|struct_specifier|(impl|trait)_item)$/,
  /^((interface|object|enum|record|trait)_declaration|object_literal|object_creation_expression)$/,
);
const PARAMETER_LIST = /^(formal_|method_|function_value_)?parameter(s|_list)?$/;
const ANNOTATION = /^\s*(@\w|#\[)/;
const LONGEST_PREFACE = 40;

export function contextOf(definition: FunctionDefinition, lines: readonly string[]): FunctionContext {
  const { node, body } = definition;
  const ancestors = node.ancestors();
  const holder = ancestors.find((ancestor) => isOwner(ancestor));
  const { annotations, preface } = above(node, lines);
  const text = node.text();
  const signature = body ? text.slice(0, text.lastIndexOf(body.text())) : text;
  const isTestOnly = (item: SgNode): boolean => /\btest\b/.test(above(item, lines).annotations);
  return {
    heading: `${annotations} ${signature}`,
    preface,
    parameters: parametersOf(node),
    owner: holder ? ownerOf(holder, lines) : receiverOf(node),
    within: ancestors.map((ancestor) => kindOf(ancestor)),
    isRustTest: node.kind() === "function_item" && [node, ...ancestors.slice(0, -1)].some(isTestOnly),
  };
}

function isOwner(node: SgNode): boolean {
  const kind = kindOf(node);
  // Python calls a whole file a module.
  return OWNER.test(kind) || (kind === "module" && node.parent() !== null);
}

function ownerOf(node: SgNode, lines: readonly string[]): FunctionContext["owner"] {
  const named = node.field("name") ?? node.field("type");
  const name = (named ?? childOfKind(node, "type_identifier"))?.text() ?? "";
  const opening = lines.slice(lineOf(node) - 1, lineOf(node) + LONGEST_PREFACE).join("\n");
  const heading = /^[^{]{0,300}?(\{|:\n|\n(?=\s*(def|#|attr|include|\n)))/.exec(opening)?.[0] ?? "";
  const docstring = /^\s*r?"""(.*?)("""|$)/s.exec(opening.slice(heading.length))?.[1] ?? "";
  return { name, heading, preface: `${above(node, lines).preface} ${docstring}`, node };
}

function receiverOf(node: SgNode): FunctionContext["owner"] {
  const receiver = node.kind() === "method_declaration" ? node.field("receiver") : undefined;
  const name = receiver?.text().match(/(\w+)(\[.*\])?\)$/)?.[1];
  return receiver && name ? { name, heading: "", preface: "", node: receiver } : undefined;
}

function parametersOf(node: SgNode): string[] {
  const list = (node.field("declarator") ?? node).field("parameters");
  const lists = list ? [list] : node.children().filter((child) => PARAMETER_LIST.test(kindOf(child)));
  return lists
    .flatMap((found) => (found.kind() === "parameter" ? [found] : found.namedChildren()))
    .map((parameter) => parameter.text())
    .filter((parameter) => !/^(&?(mut )?self|cls|void)$/.test(parameter));
}

function above(node: SgNode, lines: readonly string[]): { annotations: string; preface: string } {
  const start = lineOf(node) - 1;
  const before = lines.slice(Math.max(0, start - LONGEST_PREFACE), start);
  const run = before.slice(
    before.findLastIndex((line) => !isCommentLine(line) && !ANNOTATION.test(line)) + 1,
  );
  const parent = node.parent();
  const decorators = parent?.kind() === "decorated_definition" ? parent.namedChildren().slice(0, -1) : [];
  return {
    annotations: [
      ...run.filter((line) => ANNOTATION.test(line)),
      ...decorators.map((one) => one.text()),
    ].join(" "),
    preface: commentTextOf(run.filter(isCommentLine).join("\n")),
  };
}

const DOUBLE =
  /^_?(mock|fake|stub|dummy|spy|null|no_?op|nop|unimplemented|unsupported|testing)( |$)| (mock|fake|stub|spy)$/;
const NAMED_FOR_IT = /^_*(todo|stub|nyi)$|not_?impl|unimpl|unsupported|abstract|no_?op/i;
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])|_/g, "$1 $2")
    .toLowerCase()
    .trim()
    .replace("no op", "noop");

/** A test double, a null object, a declaration or a helper whose very job is to say "not implemented". */
export function needsNoBody(name: string, { heading, owner, isRustTest }: FunctionContext): boolean {
  return (
    isRustTest ||
    NAMED_FOR_IT.test(name) ||
    [name, owner?.name ?? ""].some((found) => DOUBLE.test(wordsOf(found))) ||
    /@(\w+\.)?(abstract\w*|overload|singledispatch\w*|deprecated)\b|#\[deprecated|\binit\??\(coder\b/i.test(
      heading,
    ) ||
    /[(,] ?(\w+\.)?(Protocol|Interface)\b/.test(owner?.heading ?? "")
  );
}

const BASE_NAME = /^_?(Base|Abstract|I(?=[A-Z][a-z]))|(Base|Mixin|Interface|Protocol|ABC)$/;
const BASE_HEADING = /\b(abstract|interface|trait|ABC|ABCMeta|open)\b/;

export function isOverride({ heading, owner }: FunctionContext): boolean {
  return /\boverride\b/i.test(heading) || /\bimpl\b.* for /s.test(owner?.heading ?? "");
}

/** Whether the method, or its class, says that others are to supply the body. */
export function isForOverriding(context: FunctionContext, said: string): boolean {
  const { heading, owner, preface } = context;
  if (!owner && !/\.prototype\b/.test(heading)) return false;
  if (FOR_OVERRIDING.test(`${preface} ${said}`)) return true;
  if (!owner || isOverride(context)) return false;
  return (
    /\b(virtual|open) /.test(heading) ||
    BASE_NAME.test(owner.name) ||
    BASE_HEADING.test(owner.heading) ||
    FOR_OVERRIDING.test(owner.preface) ||
    /\b(interface|base (for|of))\b/i.test(owner.preface)
  );
}

const HOOK = anyOf(
  /^(on|before|after|pre|post|will|did|visit|enter|leave|exit|assert|component|ng|view)( |$)/i,
  /(^| )(hook|callback|handler|listener|cb|ignore|nothing|empty|default|marker)( |$)/i,
  /^(constructor|construct|destruct|init|initialize|deinit|new|main|set ?up|tear ?down)$/i,
  /^(close|dispose|destroy|flush|clean ?up|finalize|reset|start|stop|shutdown|drop)$/i,
);
/** A function within one of these is handed to other code, or stands in for one that a build leaves out. */
const PASSED_ON =
  /^(object|arguments|object_literal|object_creation_expression|if_statement|try_statement|preproc_(if|else|elif).*)$|function|method/;

/** Whether having nothing to do is ordinary for such a function: a hook, a callback, a constructor, a marker. */
export function mayBeEmpty({ name, node }: FunctionDefinition, context: FunctionContext): boolean {
  const { heading, owner, parameters, within } = context;
  const isConstructor = name.replace("~", "") === owner?.name || /(\w+)::~?\1\b/.test(heading.slice(0, 200));
  const isInherited = /\b(extends|implements)\b|\w ?[(<:] ?[A-Za-z]/.test(owner?.heading ?? "");
  const isMarker = owner?.heading === "" && !parameters.some((parameter) => parameter.includes(" "));
  return (
    isConstructor ||
    isMarker ||
    (isInherited && parameters.length === 0) ||
    isOverride(context) ||
    HOOK.test(wordsOf(name)) ||
    /^__\w+__$/.test(name) ||
    /@\w|#\[|\binline\b|\b__weak\b/.test(heading) ||
    (parameters.length > 0 && parameters.every((parameter) => /^\**_/.test(parameter))) ||
    within.some((kind) => PASSED_ON.test(kind)) ||
    /^(assignment_expression|(public_)?field_definition)$/.test(kindOf(node.parent())) ||
    /^(let|var) /.test(node.parent()?.parent()?.child(0)?.text().concat(" ") ?? "")
  );
}
