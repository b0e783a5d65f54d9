import type { Language } from "../language.ts";

export const shell: Language = {
  id: "shell",
  name: "shell",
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
  },
  testFile: /\.bats$|^test_.*\.sh$|[_.]test\.sh$/,
  isPublic: (_definition, name) => !name.startsWith("_"),
};
