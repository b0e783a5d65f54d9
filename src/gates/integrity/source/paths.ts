// The path that an expression builds, whether by joining, adding, formatting or naming its parts.
import type { SgNode } from "@ast-grep/napi";
import { isMemberName, unquoted, valuesOf } from "../../../languages/data-flow.ts";
import { kindOf, partsOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";

/** Stands for a part that is not known until the code runs. */
export const UNKNOWN = "*";
const PLACEHOLDER = /%[sdv]|\{\w*\}/g;
const MOST_STEPS = 200;

/** The path from its first known folder on: "test/golden/*.txt". */
export function pathBuiltBy(expression: SgNode, parsed: ParsedFile): string {
  const { strings, identifiers } = parsed.language.kinds;
  let steps = 0;

  function fold(node: SgNode): string {
    if (++steps > MOST_STEPS) return UNKNOWN;
    const parts = partsOf(node);
    if (strings.includes(kindOf(node))) {
      return parts
        .filter((part) => /interpolation|substitution/.test(kindOf(part)))
        .reduce(
          (text, part) => text.replace(part.text(), () => foldAll(partsOf(part), "")),
          unquoted(node.text()),
        );
    }
    if (identifiers.includes(kindOf(node))) {
      const [value] = valuesOf(node, parsed);
      if (value) return fold(value);
      // The name of a method or a function adds nothing to the path.
      return isMemberName(node) || /^(arguments|argument_list)$/.test(kindOf(node.next())) ? "" : UNKNOWN;
    }
    const operator = node.field("operator")?.text();
    if (operator === "+") return foldAll(parts, "");
    if (operator === "%") return foldAll(parts.slice(0, 1), "");
    // A default is what holds when nothing else is set.
    if (["||", "??", "or"].includes(operator ?? "")) return foldAll(parts.slice(1), "");
    return foldAll(parts, /\.join\((""|'')\)$|^(""|'')\.join\(/.test(node.text()) ? "" : "/");
  }

  function foldAll(nodes: readonly SgNode[], separator: string): string {
    const folded = nodes.map(fold).filter(Boolean);
    // What follows a format string is already in it.
    const format = folded.findIndex((part) => part.search(PLACEHOLDER) !== -1);
    return folded.slice(0, format === -1 ? undefined : format + 1).join(separator);
  }

  return fold(expression)
    .replace(PLACEHOLDER, UNKNOWN)
    .split(/[\\/]+/)
    .filter((segment) => segment !== "" && segment !== ".")
    .join("/")
    .replace(/^(.*\/)?\.\.\//, "")
    .replace(/^(\*+\/)+/, "")
    .replace(/\*[*/]*\*/g, UNKNOWN);
}
