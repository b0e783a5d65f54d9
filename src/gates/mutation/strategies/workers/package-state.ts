import { isBuiltin } from "node:module";
import type { SgNode } from "@ast-grep/napi";
import { digest } from "../../../../core/hash.ts";
import type { Mutant } from "../../../../core/mutation/mutant.ts";
import { findKinds } from "../../../../languages/nodes.ts";
import { parse } from "../../../../languages/parse.ts";

const SPECIFIER = /(?:\bfrom|\brequire\()\s*["']([^"']+)["']/;
const NAME = /[\w$]+/;

/**
 * The mutants that alter what their file tells an installed package, as in `dayjs.extend(utc)`. A warm worker keeps
 * packages loaded, so what the unbroken code told them would hide such a mutant from the tests.
 */
export function writingToPackages(mutants: readonly Mutant[], texts: ReadonlyMap<string, string>): Mutant[] {
  return [...new Set(mutants.map(({ file }) => file))].flatMap((path) => {
    const text = texts.get(path) ?? "";
    const root = parse({ path, text, kind: "text", blob: digest(text) })?.root;
    const spans = root ? writesIn(root).map((node) => node.range()) : [];
    return mutants.filter(
      ({ file, start, end }) =>
        file === path && spans.some((span) => span.start.index < end && start < span.end.index),
    );
  });
}

/** The statements that call or assign to something of a package's, and the conditions that they run under. */
function writesIn(root: SgNode): SgNode[] {
  const names = namesFromPackages(root);
  return findKinds(root, ["expression_statement"])
    .filter((statement) => names.has(subjectOf(statement)))
    .flatMap((statement) => [
      statement,
      ...statement.ancestors().flatMap((outer) => outer.field("condition") ?? []),
    ]);
}

/** What a file imports from packages, and the variables that it takes from those. */
function namesFromPackages(root: SgNode): Set<string> {
  const names = new Set<string>();
  for (const binding of findKinds(root, ["import_statement", "variable_declarator"])) {
    const value = binding.field("value");
    const isImport = !value || subjectOf(value) === "require";
    if (!(isImport ? importsPackage(binding) : names.has(subjectOf(value)))) continue;
    const target = binding.field("name") ?? binding;
    for (const name of findKinds(target, ["identifier", "shorthand_property_identifier_pattern"]))
      names.add(name.text());
  }
  return names;
}

function importsPackage(binding: SgNode): boolean {
  const specifier = SPECIFIER.exec(binding.text())?.[1];
  return specifier !== undefined && !/^([./#~]|@\/)/.test(specifier) && !isBuiltin(specifier);
}

function subjectOf(node: SgNode): string {
  return NAME.exec(node.text().replace(/^(await|void|delete) /, ""))?.[0] ?? "";
}
