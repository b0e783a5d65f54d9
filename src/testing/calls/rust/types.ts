// Which Rust types are plain. A type is plain if a value of it can be made, so one function answers both questions.
import type { SgNode } from "@ast-grep/napi";
import type { Value } from "../../../core/behaviour/value.ts";
import { childOfKind, findKinds, kindOf, nameOf, partsOf } from "../../../languages/nodes.ts";
import { allOf, sampleBoolean, sampleNumber, sampleString } from "../compiled/samples.ts";

const DEEPEST = 8;
const LONGEST_ARRAY = 256;
const LONGEST_TUPLE = 6;
const CHARACTERS = [..."aZ7 é"];
const STANDARD = /^(::)?(std|core|alloc)::/;

/** The names that a file gives to types. Null for one that is not an alias, such as its own `String`. */
export type TypeScope = ReadonlyMap<string, SgNode | null>;

const NAMES_BY_FILE = new WeakMap<SgNode, TypeScope>();

/** `self` is the type of the `impl` around the function. */
export function typeScopeOf(root: SgNode, self?: SgNode | null): TypeScope {
  const names = NAMES_BY_FILE.get(root) ?? typeNamesIn(root);
  NAMES_BY_FILE.set(root, names);
  return new Map([...names, ["Self", self ?? null]]);
}

function typeNamesIn(root: SgNode): TypeScope {
  const imported = findKinds(root, ["use_declaration"])
    .map((use) => use.field("argument")?.text() ?? "")
    .flatMap((path) => (STANDARD.test(path) ? [] : (path.match(/\b[A-Z]\w*/g) ?? [])));
  const items = findKinds(root, ["struct_item", "enum_item", "type_item"]).filter(
    (item) => kindOf(item.parent()?.parent()) !== "impl_item",
  );
  return new Map([
    ...imported.map((name) => [name, null] as const),
    ...items.map((item) => [nameOf(item), item.field("type")] as const),
  ]);
}

/** The same value behind a reference or a box, as harness/rust/values.rs writes it. */
export function behind(prefix: string, value: Value | undefined): Value | undefined {
  if (value?.kind === "boolean") return value;
  return value && "type" in value ? { ...value, type: `${prefix}${value.type}` } : undefined;
}

/** Undefined for a type that is not plain. */
export function sampleOf(
  node: SgNode | null | undefined,
  scope: TypeScope,
  turn: number,
  depth = 0,
): Value | undefined {
  if (!node || depth > DEEPEST) return undefined;
  const inner = (part: SgNode | null | undefined, offset = 0): Value | undefined =>
    sampleOf(part, scope, turn + offset, depth + 1);
  const listOf = (type: string, parts: (SgNode | null | undefined)[], isFixed?: true): Value | undefined => {
    const items = allOf(parts.map(inner));
    return items && { kind: "list", type, items, ...(isFixed && { isFixed }) };
  };
  const sequenceOf = (type: string, item: SgNode | null | undefined): Value | undefined =>
    item?.text() === "u8" && /^(slice|Vec)$/.test(type)
      ? sampleString(type, turn)
      : listOf(type, [item, item, item]);

  switch (kindOf(node)) {
    case "reference_type":
      return behind(childOfKind(node, "mutable_specifier") ? "&mut " : "&", inner(node.field("type")));
    case "tuple_type":
      return partsOf(node).length <= LONGEST_TUPLE ? listOf("tuple", partsOf(node), true) : undefined;
    case "array_type": {
      const [item, length] = [node.field("element"), node.field("length")];
      if (!length) return sequenceOf("slice", item);
      const count = Number(length.text());
      return count <= LONGEST_ARRAY ? listOf("array", Array(count).fill(item), true) : undefined;
    }
  }
  const path = (node.field("type") ?? node).text();
  if (scope.has(path)) return node.field("type") ? undefined : inner(scope.get(path));
  const name = STANDARD.test(path) ? (path.split("::").at(-1) ?? "") : path;
  const given = node.field("type_arguments");
  const [first, second, third] = given ? partsOf(given).filter((part) => kindOf(part) !== "lifetime") : [];

  if (/^([iu](\d+|size)|f32|f64)$/.test(name)) return sampleNumber(name, !name.startsWith("f"), turn);
  if (name === "bool") return sampleBoolean(turn);
  if (name === "char")
    return { kind: "string", type: name, value: CHARACTERS[turn % CHARACTERS.length] ?? "" };
  if (name === "str" || name === "String") return sampleString(name, turn);
  if (name === "Cow" && first?.text() === "str") return behind("into &", inner(first));
  if (/^(Hash|BTree)Map$/.test(name) && !third) {
    const [key, item] = [inner(first), inner(second, 1)];
    return key && item && { kind: "map", type: name, entries: [[key, item]] };
  }
  if (second) return undefined;
  if (name === "Box") return behind("into ", inner(first));
  if (name === "Option") return listOf(name, [first]);
  return /^(Vec|VecDeque|HashSet|BTreeSet)$/.test(name) ? sequenceOf(name, first) : undefined;
}
