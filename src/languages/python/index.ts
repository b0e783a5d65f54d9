import type { SgNode } from "@ast-grep/napi";
import type { Language } from "../language.ts";

function isPublic(definition: SgNode, name: string): boolean {
  const isHidden = (outer: SgNode): boolean =>
    outer.kind() === "function_definition" ||
    (outer.kind() === "class_definition" && Boolean(outer.field("name")?.text().startsWith("_")));
  return !name.startsWith("_") && !definition.ancestors().some(isHidden);
}

export const python: Language = {
  id: "python",
  name: "Python",
  extensions: [".py", ".pyi", ".pyw"],
  fileNames: ["SConstruct", "SConscript"],
  interpreters: ["python", "pypy"],
  grammar: "python",
  kinds: {
    comments: ["comment"],
    strings: ["string"],
    identifiers: ["identifier"],
    imports: ["import_statement", "import_from_statement", "future_import_statement"],
    functions: ["function_definition"],
  },
  testFile: /^(test_.*|.*_tests?|tests|conftest)\.py$/,
  isPublic,
};
