import type { Language } from "../language.ts";
import { C_LIKE } from "../mutants/syntax.ts";
import { batsTests } from "./tests.ts";

export const shell: Language = {
  id: "shell",
  name: "shell",
  family: "shell",
  extensions: [".sh", ".bash", ".bats", ".zsh", ".ksh"],
  fileNames: [".bashrc", ".bash_profile", ".profile", ".envrc", ".zshrc", "PKGBUILD"],
  interpreters: ["sh", "bash", "dash", "ash", "ksh", "zsh", "bats"],
  grammar: "bash",
  kinds: {
    comments: ["comment"],
    strings: ["string", "raw_string", "ansi_c_string", "heredoc_body"],
    identifiers: ["variable_name", "command_name"],
    imports: [],
    functions: ["function_definition"],
    statementLists: [
      "program",
      "compound_statement",
      "subshell",
      "do_group",
      "if_statement",
      "elif_clause",
      "else_clause",
      "case_item",
    ],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /\.bats$|^test_.*\.sh$|[_.]test\.sh$/,
  isPublic: (_definition, name) => !name.startsWith("_"),
  commentSyntax: "hash",
  errorHandling: null,
  canary: { onLoad: "exit 97", statement: "exit 97;" },
  mutationSyntax: {
    ...C_LIKE,
    not: "! ",
    skip: ":",
    opposites: new Map(),
    declaresByAssigning: true,
  },
  testDialect: batsTests,
  testRunChecks: null,
  loadImportReader: async () => (await import("../imports/convention.ts")).shellImports,
};
