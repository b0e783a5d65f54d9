import path from "node:path";
import { jsonKey } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray, skippedFile, unready } from "../output.ts";

interface Result {
  source: string;
  ignored?: boolean;
  invalidOptionWarnings: { text: string }[];
  warnings: Warning[];
}

interface Warning {
  line: number;
  column: number;
  rule: string;
  severity: string;
  text: string;
}

/** CSS that a browser would drop or override. Stylelint calls matters of style errors too. */
const FAULT = /^CssSyntaxError$|\bno-(unknown|invalid|unspaced|nonstandard|missing-var|duplicate-properties)/;

export const stylelint: Linter = {
  name: "stylelint",
  covers: ["*.{css,scss,less}"],
  usedWhen: [
    { file: "{.stylelintrc,.stylelintrc.*,stylelint.config.*}" },
    // Among the dependencies, the same key is nested.
    { file: "package.json", section: jsonKey("stylelint") },
  ],
  settings: [{ file: ".stylelintignore" }],
  scope: "files",
  program: "stylelint",
  install: "npm install --save-dev stylelint",
  addOns: /^stylelint-/,
  versionArgs: ["--version"],
  command: ({ program, files, scratch, report }) => [
    program,
    "--formatter=json",
    `--output-file=${report}`,
    `--cache-location=${path.join(scratch, "cache")}`,
    "--allow-empty-input",
    ...files,
  ],
  checkedFiles: { read: ({ report }) => jsonArray<Result>(report).map(({ source }) => source) },
  ranWith: [0, 2],
  read: ({ report }) => jsonArray<Result>(report).flatMap(diagnosticsOf),
  // What counts as unknown depends on the syntaxes and frameworks that the configuration names.
  isStandard: (rule) => !/^CssSyntaxError$|no-unknown/.test(rule),
};

function diagnosticsOf({ source: file, ignored, invalidOptionWarnings, warnings }: Result): LintDiagnostic[] {
  if (ignored) return [skippedFile(file, "its configuration ignores it")];
  return [
    ...invalidOptionWarnings.map(({ text }) => misconfigured(text)),
    ...warnings.map((it) =>
      it.text.startsWith("Unknown rule ") ? misconfigured(it.text) : complaint(file, it),
    ),
  ];
}

function complaint(file: string, { line, column, rule, severity, text }: Warning): LintDiagnostic {
  return {
    file,
    line,
    column,
    level: severity === "error" && FAULT.test(rule) ? "error" : "warning",
    rule,
    message: text.replace(` (${rule})`, ""),
    kind: rule === "CssSyntaxError" ? "halt" : undefined,
  };
}

function misconfigured(message: string): LintDiagnostic {
  const advice = "Correct its configuration, or install the version and plug-ins that it is written for.";
  return unready(message, advice);
}
