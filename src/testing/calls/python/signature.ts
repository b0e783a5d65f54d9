// Calls that no test makes, but that a function's signature and docstring invite.
import type { SgNode } from "@ast-grep/napi";
import { rewrite } from "../../../core/behaviour/parts.ts";
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import { distinctBy } from "../../../core/lists.ts";
import { findKinds, nameOf } from "../../../languages/nodes.ts";
import { parseText } from "../../../languages/parse.ts";
import type { Entry } from "../backend.ts";
import { attributeOf, classesOf, docstringOf, type Parameter, parametersOf, roleOf } from "./definition.ts";
import { examplesOf } from "./examples.ts";
import { bool, type Call, call, code, int, literalArgumentsOf, literalOf, NONE, str } from "./literals.ts";

/** So many calls are each tried with every other value of every parameter. */
const MOST_STARTS = 4;
const MOST_RECEIVERS = 15;
const NAMES_FUNCTION = /key|func|^fn$|pred|callback|factory|cls|class|type/;
const MINDS_ITS_CLASS = /\b(type\(self\)|__class__|cls\()/;
const ANY_ITERABLE = /iterable|iterator/i;

export function callsFromSignature(
  { file, definition: { node } }: Entry,
  recorded: readonly RecordedCall[],
): Value[] {
  const role = roleOf(node);
  if (role === "setter") return [];
  const [callee] = calleesOf(file, node);
  if (role === "getter") return callee && recorded.length === 0 ? [callee] : [];

  const parameters = parametersOf(node);
  const documented = callee ? examplesInDocstring(node, callee) : [];
  const known = [...recorded.flatMap((one) => (one.call.kind === "call" ? one.call : [])), ...documented];
  const typical = callee && known.length === 0 ? typicalCall(callee, parameters) : [];
  const starts = [...spread(known), ...typical];
  const varied = starts.flatMap((start) =>
    parameters.flatMap((parameter) =>
      otherValuesOf(parameter, start, known).map((value) => withArgument(start, parameter, value)),
    ),
  );
  const takesIterables = /\*\w*iterables\b/.test(node.field("parameters")?.text() ?? "");
  const lazy = takesIterables ? starts.map((start) => withIterators(start, parameters)) : [];
  const inherited = MINDS_ITS_CLASS.test(node.text())
    ? starts.flatMap((start) => onSubclass(start, node))
    : [];
  return distinctBy([...documented, ...typical, ...varied, ...inherited, ...lazy], JSON.stringify);
}

/** Calls with one of the `values` for each parameter of an unknown type. A method is tried on the tests' `objects`. */
export function blindCalls(
  { file, definition: { node } }: Entry,
  objects: readonly Value[],
  values: readonly Value[],
): Value[] {
  const role = roleOf(node);
  if (role === "getter" || role === "setter") return [];
  const receivers = role === "method" ? objects.slice(0, MOST_RECEIVERS) : [];
  const callees = [
    ...calleesOf(file, node),
    ...receivers.map((object): Value => ({ kind: "member", object, name: attributeOf(node) })),
  ];
  const parameters = parametersOf(node);
  return callees.flatMap((callee) =>
    // An operator, or a method such as `merge`, takes another object like its own.
    [...values, ...(callee.kind === "member" && role === "method" ? [callee.object] : [])].flatMap((value) =>
      typicalCall(callee, parameters, value),
    ),
  );
}

/** What names the function, if that takes no more than typical values. */
function calleesOf(file: string, node: SgNode): Value[] {
  const classes = classesOf(node);
  const [outermost, ...inner] = classes.map(nameOf);
  if (!outermost) return [{ kind: "name", file, name: nameOf(node) }];
  let owner: Value = { kind: "name", file, name: outermost };
  for (const name of inner) owner = { kind: "member", object: owner, name };
  const role = roleOf(node);
  if (role === "constructor") return [owner];
  const siblings = findKinds(classes.at(-1) ?? node, ["function_definition"]);
  const initialiser = siblings.find((sibling) => nameOf(sibling) === "__init__");
  const isOnClass = role === "static" || role === "class";
  const receivers = isOnClass ? [owner] : typicalCall(owner, initialiser ? parametersOf(initialiser) : []);
  return receivers.map((object) => ({ kind: "member", object, name: attributeOf(node) }));
}

/** None if a required parameter has no annotation to go by, and there is no value to fall back on. */
function typicalCall(callee: Value, parameters: readonly Parameter[], otherwise?: Value): Call[] {
  let typical = call(callee);
  for (const parameter of parameters.filter(({ fallback }) => !fallback)) {
    const [value = otherwise] = examplesOf(parameter.type);
    if (!value) return [];
    typical = withArgument(typical, parameter, value);
  }
  return [typical];
}

function examplesInDocstring(node: SgNode, callee: Value): Call[] {
  const owner = roleOf(node) === "constructor" ? classesOf(node).at(-1) : undefined;
  const lines = [node, owner].flatMap(
    (one) => (one && docstringOf(one).match(/(?<=^\s*(>>>|\.\.\.) ).*/gm)) ?? [],
  );
  const root = lines.length > 0 ? parseText("examples.py", lines.join("\n"))?.root : undefined;
  return (root ? findKinds(root, ["call"]) : []).flatMap((example) => {
    const isOwn = example.field("function")?.text().split(".").at(-1) === nameOf(owner ?? node);
    const given = isOwn && literalArgumentsOf(example);
    return given ? { ...call(callee), ...given } : [];
  });
}

/** The same call, with a receiver of a subclass that adds nothing. */
function onSubclass(start: Call, node: SgNode): Value[] {
  const [owner] = classesOf(node).map(nameOf);
  const callee = rewrite(start.callee, (part) => {
    if (part.kind !== "name" || part.name !== owner) return part;
    const bases: Value = { kind: "list", items: [part], type: "tuple", isFixed: true };
    return call(code("type"), code('"Subclass"'), bases, code("{}"));
  });
  return owner ? [{ ...start, callee }] : [];
}

/** Some from all over the list, and one for each set of keywords. */
function spread(calls: readonly Call[]): Call[] {
  const step = Math.ceil(calls.length / MOST_STARTS);
  const byKeywords = distinctBy(calls, ({ named = [] }) => named.map(([name]) => name).join());
  return [...new Set([...calls.filter((_, at) => at % step === 0), ...byKeywords.slice(0, MOST_STARTS)])];
}

function otherValuesOf(parameter: Parameter, start: Call, known: readonly Call[]): Value[] {
  const annotation = parameter.type;
  const given = argumentOf(start, parameter);
  const fallback = literalOf(parameter.fallback);
  const allowed = examplesOf(annotation);
  const elsewhere = distinctBy(
    known.flatMap((other) => argumentOf(other, parameter) ?? []),
    JSON.stringify,
  );
  if (!given) {
    const values = [...elsewhere.slice(0, 3), ...allowed];
    if (fallback?.kind === "boolean") return [bool(!fallback.value)];
    // The default is spelled out so that it has neighbours.
    if (fallback && fallback.kind !== "code") return [fallback, ...values];
    const isKnown = values.length > 0 || annotation || NAMES_FUNCTION.test(parameter.name);
    return isKnown ? values : [int(0), int(2), str("")];
  }
  // The kinds of value that the annotation allows, and that no test gives.
  const untried = distinctBy(allowed, typeOf).filter(
    (value) => !elsewhere.map(typeOf).includes(typeOf(value)),
  );
  const types = [
    ...(ANY_ITERABLE.test(annotation || parameter.name) ? ["iterator"] : []),
    ...(/\b(Iterable|Sequence|Collection)\b/.test(annotation) ? ["tuple"] : []),
  ];
  return [
    ...untried,
    ...(fallback === NONE ? [NONE] : []),
    ...types.flatMap((type) => asCollection(given, type)),
  ];
}

function typeOf(value: Value): string {
  if (value.kind === "number") return value.type ?? (value.isInteger ? "int" : "float");
  if (value.kind === "call") return typeOf(value.callee);
  return value.kind === "code" ? value.text : `${value.kind} ${"type" in value ? value.type : ""}`;
}

function asCollection(value: Value, type: string): Value[] {
  if (value.kind === "list") return value.type === type ? [] : [{ kind: "list", items: value.items, type }];
  return type === "iterator" && ["string", "call"].includes(value.kind) ? [call(code("iter"), value)] : [];
}

/** The same call, with an iterator for each argument that goes to `*iterables`. */
function withIterators(start: Call, parameters: readonly Parameter[]): Call {
  const first = parameters.filter(({ position }) => position !== undefined).length;
  const args = start.args.map((value, at) => (at >= first && asCollection(value, "iterator")[0]) || value);
  return { ...start, args };
}

function argumentOf({ args, named = [] }: Call, { name, position = -1 }: Parameter): Value | undefined {
  return args[position] ?? named.find(([given]) => given === name)?.[1];
}

function withArgument(start: Call, { name, position, fallback }: Parameter, value: Value): Call {
  const { args, named = [] } = start;
  const others = named.filter(([given]) => given !== name);
  const isPositional =
    position !== undefined && (position < args.length || (position === args.length && !fallback));
  if (isPositional && others.length === named.length)
    return { ...start, args: args.toSpliced(position, 1, value) };
  return { ...start, named: [...others, [name, value]] };
}
