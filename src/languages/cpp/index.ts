import type { SgNode } from "@ast-grep/napi";
import { c } from "../c/index.ts";
import type { Language } from "../language.ts";
import { BITWISE_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";

const CPP_DECLARATION = /^[ \t]*(namespace\s+\w|template\s*<|class\s+\w+\s*[:{;]|(public|private):)/m;
const CPP_LIBRARY = /^#include <[a-z_]+>|\bstd::/m;

function isPublic(definition: SgNode, name: string): boolean {
  const member = definition.parent()?.kind() === "template_declaration" ? definition.parent() : definition;
  const body = member?.parent();
  if (member && body?.kind() === "field_declaration_list") {
    const access = member.prevAll().find((sibling) => sibling.kind() === "access_specifier");
    return access ? access.text() === "public" : body.parent()?.kind() !== "class_specifier";
  }
  const isUnnamedNamespace = (outer: SgNode): boolean =>
    outer.kind() === "namespace_definition" && !outer.field("name");
  return c.isPublic(definition, name) && !definition.ancestors().some(isUnnamedNamespace);
}

export const cpp: Language = {
  ...c,
  id: "cpp",
  name: "C++",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".C", ".hpp", ".hh", ".hxx", ".ipp", ".tpp", ".h"],
  claims: (path, text) => !path.endsWith(".h") || CPP_DECLARATION.test(text) || CPP_LIBRARY.test(text),
  grammar: "cpp",
  kinds: {
    ...c.kinds,
    strings: [...c.kinds.strings, "raw_string_literal"],
    identifiers: [...c.kinds.identifiers, "namespace_identifier"],
  },
  testFile: /(^test_.*|[_.-](unit)?tests?|Tests?)\.(cpp|cc|cxx)$/,
  isPublic,
  errorHandling: {
    handler: "catch_clause",
    raises: { kind: "throw_statement", regex: "[({]" },
    discards: [],
  },
  // `<<` is more often a stream than a shift.
  mutationSyntax: {
    ...C_LIKE,
    swaps: BITWISE_SWAPS,
    opposites: pairs("min:max floor:ceil any_of:all_of front:back"),
  },
};
