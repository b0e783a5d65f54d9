// Asks a syntax tree which name a literal is given to. A file is parsed only when it holds a suspect.
import type { SgNode } from "@ast-grep/napi";
import type { FileVersion } from "../../core/change.ts";
import { anyOf } from "../../core/patterns.ts";
import { isCredential } from "../../core/secrets/names.ts";
import type { Place } from "../../core/secrets/secret.ts";
import { TAKES_KEY, TAKES_PASSWORD } from "../../core/secrets/suspects.ts";
import { endOf, isSameNode, kindOf, partsOf, startOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";

// The grammars name their nodes so much alike that one pattern serves for all.
const TEXT = /string|comment|heredoc|nowdoc|text|preproc_arg|ERROR/;
const CALL = /^(?:call|new_expression)$|(?:call|creation)_expression$|_invocation$/;
const ARGUMENTS = /^(?:argument_list|(?:value_)?arguments|token_tree)$/;
const BINDING =
  /declarat|definition|assignment|parameter$|_spec$|_item$|pair|keyed_element|keyword_argument|_initializer$|^method$|property_element|const_element/;
/** A literal that only selects or tests is not the value of what stands around it. */
const DEAD_END = /subscript|index|element_reference|^if_statement|switch|case|match|when/;
const NAME_FIELDS = ["name", "left", "key", "pattern", "declarator"];

/** Calls that give back their argument, in another type or as a default. */
const PASSES_ON = anyOf(
  /^(?:byte|str|string|from|new|of|some|field|set|(?:list|set|array|value)Of)$/i,
  /(?:bytes|SecretStr|(?:en|de)code(?:String)?|from_?hex|unhexlify|_or|or_?else|default)$/i,
);
/** Calls that look a name up, and give back a later argument if it is missing. */
const LOOKS_UP = /(?:get\w*|fetch|config|env\w*|option|argument|flag\.String\w*)$/i;
const SETTER = /^(?:set|with|sign)|^(?:password|token|secret|api_?key)$/i;
const COMPARES = /(?:equals?|compare_?digest)$/i;

/** Whether the literal at a place ends up under the name of a secret, through defaults, conversions and lists. */
export function isBoundToSecretName(version: FileVersion, place: Place): boolean {
  const isSecretName = (name: string): boolean => isCredential(name, place.value);
  let inner = nodeAt(version, place);
  if (!inner || !/string|_str_/.test(kindOf(inner))) return false;
  for (const outer of inner.ancestors()) {
    const names = namesGivenBy(outer, inner, place);
    if (names?.some(isSecretName)) return true;
    if (names && !names.includes(PASSED_ON)) return false;
    inner = outer;
  }
  return false;
}

/** Whether what reads as a bare value is a variable or an expression. In a shell, a bare word is a literal. */
export function isCode(version: FileVersion, place: Place): boolean {
  if (/["'`]/.test(version.text.charAt(place.start - 1)) || parse(version)?.language.id === "shell")
    return false;
  const node = nodeAt(version, place);
  return node !== undefined && ![node, ...node.ancestors()].some((outer) => TEXT.test(kindOf(outer)));
}

function nodeAt(version: FileVersion, { start }: Place): SgNode | undefined {
  let node = parse(version)?.root;
  for (
    let child = node;
    child;
    child = child.children().find((part) => startOf(part) <= start && start < endOf(part))
  )
    node = child;
  return node;
}

/** Among names, says that the value also goes on to the node around. */
const PASSED_ON = "";

/** The names that a node gives to its child's value. Undefined if it only hands the value on. */
function namesGivenBy(outer: SgNode, inner: SgNode, place: Place): string[] | undefined {
  const kind = kindOf(outer);
  if (DEAD_END.test(kind)) return [];
  if (CALL.test(kind)) return namesGivenByCall(outer, place);
  const others = outer.children().filter((part) => !isSameNode(part, inner));
  if (others.some((part) => /^[=!]==?$/.test(kindOf(part))))
    return others.map((part) => lastNameIn(part.text()));
  const isNamedArgument = /argument$/.test(kind) && partsOf(outer).length > 1;
  if (!BINDING.test(kind) && !isNamedArgument) return undefined;

  const before = others.filter((part) => part.isNamed() && endOf(part) <= startOf(inner));
  const field = NAME_FIELDS.map((name) => outer.field(name)).find((part) => part && !isSameNode(part, inner));
  const names = field
    ? [lastNameIn(field.text())]
    : before.map((part) => lastNameIn(part.text().replace(/:.*/, "")));
  return names.some((name) => /^(?:default|fallback)/i.test(name)) ? undefined : names;
}

function namesGivenByCall(call: SgNode, { start }: Place): string[] | undefined {
  const list = [call, ...partsOf(call).slice(-1)]
    .flatMap(partsOf)
    .find((part) => ARGUMENTS.test(kindOf(part)));
  if (!list) return undefined;
  const callee = call.text().slice(0, startOf(list) - startOf(call));
  const method = lastNameIn(callee);
  const values = partsOf(list);
  const isReceiver = start < startOf(list);
  if (COMPARES.test(method))
    return [callee.slice(0, -method.length), ...values.map((value) => value.text())].map(lastNameIn);
  // Joining parts at run time is how a made-up secret is kept from scanners.
  if (isReceiver) return method === "join" ? [] : undefined;

  const earlier = values.filter((value) => endOf(value) <= start).map((value) => lastNameIn(value.text()));
  // A password comes last, after a user or an ID.
  const isLast = earlier.length > 0 && earlier.length === values.length - 1;
  if (TAKES_KEY.test(callee) || (isLast && TAKES_PASSWORD.test(callee))) return ["password"];
  if (earlier.length > 0 && LOOKS_UP.test(callee)) return [...earlier.slice(0, 1), PASSED_ON];
  if (SETTER.test(method) && values.length === 1) return [method];
  return PASSES_ON.test(method) ? undefined : [];
}

/** The last name in a piece of code: `token` in `self.token`, `this["token"]` and `token()`. */
function lastNameIn(code: string): string {
  return code.match(/[A-Za-z_][\w-]*/g)?.at(-1) ?? "?";
}
