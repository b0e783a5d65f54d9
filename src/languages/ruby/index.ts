import type { SgNode } from "@ast-grep/napi";
import type { Language } from "../language.ts";
import { C_LIKE, pairs } from "../mutants/syntax.ts";
import { rubyTests } from "./tests.ts";

const VISIBILITIES = new Set(["public", "protected", "private"]);

function isPublic(definition: SgNode): boolean {
  // `private def name` passes the definition to a call.
  const prefix = definition.parent()?.parent()?.field("method")?.text() ?? "";
  if (VISIBILITIES.has(prefix)) return prefix === "public";
  if (definition.kind() === "singleton_method") return true;
  const section = definition.prevAll().find((node) => node.isLeaf() && VISIBILITIES.has(node.text()));
  return !section || section.text() === "public";
}

export const ruby: Language = {
  id: "ruby",
  name: "Ruby",
  family: "ruby",
  extensions: [".rb", ".rake", ".gemspec", ".ru"],
  fileNames: ["Rakefile", "Gemfile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile"],
  interpreters: ["ruby", "jruby"],
  grammar: "ruby",
  kinds: {
    comments: ["comment"],
    strings: ["string", "heredoc_body", "regex", "string_array"],
    identifiers: ["identifier", "constant", "instance_variable"],
    imports: [],
    functions: ["method", "singleton_method"],
    statementLists: ["program", "body_statement", "block_body", "begin", "then", "else", "ensure", "do"],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /_(spec|test)\.rb$|^test_.*\.rb$/,
  isPublic,
  commentSyntax: "hash",
  errorHandling: {
    handler: "rescue",
    raises: { kind: "call", regex: `^raise[ (]+["'A-Z]` },
    discards: [{ hint: / rescue nil/, kind: "rescue_modifier", regex: "rescue nil$", isCertain: true }],
  },
  canary: {
    onLoad: 'raise "canary"',
    // A bare `rescue` must not hide it.
    statement: '::Kernel.raise(::Exception, "canary");',
  },
  mutationSyntax: {
    ...C_LIKE,
    skip: "nil",
    nothing: "nil",
    opposites: pairs(
      "min:max floor:ceil any?:all? first:last select:reject start_with?:end_with? upcase:downcase",
    ),
    declaresByAssigning: true,
    returnsLast: true,
  },
  testDialect: rubyTests,
  testRunChecks: null,
  readsCallStack: /(?<![.@\w])caller(_locations|[([]|\.(first|any\?|join|grep))/,
  loadImportReader: async () => (await import("../imports/convention.ts")).rubyImports,
};
