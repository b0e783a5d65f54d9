import { listUnder, mention } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, skippedFile, unexpected } from "../output.ts";

interface Report {
  diagnostics?: OxlintDiagnostic[];
  number_of_files?: number;
}

interface OxlintDiagnostic {
  message: string;
  /** "eslint(no-debugger)". A parse error has none. */
  code?: string;
  severity: string;
  help?: string;
  filename: string;
  labels?: { span: { line: number; column: number } }[];
}

export const oxlint: Linter = {
  name: "oxlint",
  covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}"],
  usedWhen: [
    { file: ".oxlintrc.{json,jsonc}" },
    { file: "oxlint.config.{ts,mts}" },
    { file: "package.json", section: mention(/"oxlint"(?=\s*:)/) },
  ],
  settings: [{ file: ".eslintignore" }],
  ignores: { file: ".eslintignore", inConfig: (text) => listUnder("ignorePatterns", text) },
  includes: { namedIn: (text) => listUnder("extends", text) },
  scripted: {
    call: /oxlint/,
    paths: ["-c", "--config", "--tsconfig", "--ignore-path"],
    values: ["-A", "-W", "-D", "--allow", "--warn", "--deny", "--ignore-pattern"],
    deniesWarnings: /--deny-warnings|--max-warnings[ =]0\b/,
  },
  scope: "files",
  program: "oxlint",
  install: "npm install --save-dev oxlint",
  versionArgs: ["--version"],
  command: ({ program, options = [], files }) => [program, ...options, "--format=json", ...files],
  ranWith: [0, 1],
  read: ({ stdout }, { files }) => {
    const { diagnostics, number_of_files: checked } = jsonObject<Report>(stdout);
    if (!diagnostics) throw unexpected(stdout);
    return checked === 0 ? files.map((file) => skippedFile(file)) : diagnostics.map(diagnosticOf);
  },
  isStandard: (rule) => !rule.endsWith("no-undef"),
};

function diagnosticOf({ message, code, severity, help, filename, labels }: OxlintDiagnostic): LintDiagnostic {
  const isParseError = !code && severity === "error";
  return {
    file: filename,
    line: labels?.[0]?.span.line,
    column: labels?.[0]?.span.column,
    level: severity === "error" ? "error" : "warning",
    rule: code?.replace(/\((.*)\)$/, "/$1") ?? (isParseError ? "parse-error" : "unused-directive"),
    message,
    advice: help,
    kind: isParseError ? "halt" : undefined,
  };
}
