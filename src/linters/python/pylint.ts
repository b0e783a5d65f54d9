import { mention, table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray, skippedFile } from "../output.ts";

interface Message {
  type: string;
  symbol: string;
  message: string;
  path: string;
  line: number;
  /** From 0. */
  column: number;
}

/** A pylint that is installed apart from the project says these of sound imports, so they do not block. */
const IMPORT_RULES = ["import-error", "no-name-in-module"];

const SET_UP_RULE = /^(undefined-variable|no-member)$/;

export const pylint: Linter = {
  name: "pylint",
  covers: ["*.py"],
  usedWhen: [
    { file: "{,.}pylintrc{,.toml}" },
    { file: "pyproject.toml", section: table("tool.pylint") },
    { file: "{setup.cfg,tox.ini}", section: table("pylint") },
    { file: ".pre-commit-config.yaml", section: mention(/\bid: *pylint(?![\w-])/) },
  ],
  scope: "files",
  program: "pylint",
  install: "pip install pylint",
  addOns: /^pylint[-_]/,
  versionArgs: ["--version"],
  command: ({ program, files }) => [
    program,
    "--output-format=json",
    "--persistent=n",
    "--exit-zero",
    "--verbose",
    ...files,
  ],
  checkedFiles: {
    read: ({ stdout }) =>
      stdout.includes("Get ASTs.") ? (stdout.match(/(?<=^AST for ).+/gm) ?? []) : undefined,
  },
  ranWith: [0],
  read: ({ stdout }, { files }) =>
    stdout.startsWith("No files to lint")
      ? files.map((file) => skippedFile(file))
      : jsonArray<Message>(stdout).map(diagnosticOf),
  isStandard: (rule) => !SET_UP_RULE.test(rule),
};

function diagnosticOf({ type, symbol, message, path, line, column }: Message): LintDiagnostic {
  const said = { file: path, line, column: column + 1, rule: symbol, message };
  if (IMPORT_RULES.includes(symbol)) return { ...said, level: "warning", kind: "unresolved" };
  if (type === "fatal" || symbol === "syntax-error") return { ...said, level: "error", kind: "halt" };
  return { ...said, level: type === "error" ? "error" : "warning" };
}
