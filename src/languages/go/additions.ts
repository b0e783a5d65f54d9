import type { SgNode } from "@ast-grep/napi";
import { findKinds, kindOf, nameOf, partsOf } from "../nodes.ts";

/** Go calls the first two itself. A package may declare the others anew, and so change what its old code means. */
const HAS_MEANING = new Set(
  `init TestMain any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
  string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete imag len
  make max min new panic print println real recover`.split(/\s+/),
);

/** The functions and types that a file gains, and the methods of those types. No code that was there can notice them. */
export function inertAdditions(old: SgNode, now: SgNode): SgNode[] {
  const known = new Set(findKinds(old, ["identifier", "type_identifier"]).map((name) => name.text()));
  const isNew = (name: string): boolean => !known.has(name) && !HAS_MEANING.has(name);
  const declarations = partsOf(now);
  // A method of an alias belongs to another type.
  const types = declarations.filter(
    (node) =>
      kindOf(node) === "type_declaration" &&
      partsOf(node).every((spec) => kindOf(spec) === "type_spec" && isNew(nameOf(spec))),
  );
  const typeNames = types.flatMap(partsOf).map(nameOf);
  const isInert = (node: SgNode): boolean =>
    kindOf(node) === "function_declaration"
      ? isNew(nameOf(node))
      : typeNames.includes(/(\w+)\)$/.exec(node.field("receiver")?.text() ?? "")?.[1] ?? "");
  return [...types, ...declarations.filter(isInert)];
}
