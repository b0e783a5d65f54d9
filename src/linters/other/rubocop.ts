import path from "node:path";
import { textOf } from "../../platform/files.ts";
import { mention } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter, LintInvocation } from "../linter.ts";
import { jsonObject } from "../output.ts";

interface Offense {
  severity: "info" | "refactor" | "convention" | "warning" | "error" | "fatal";
  message: string;
  cop_name: string;
  correctable?: boolean;
  location: { line: number; column: number };
}

/** RuboCop's "warning" is the level of its Lint department: likely mistakes, as opposed to conventions. */
const MISTAKES = ["warning", "error", "fatal"];

export const rubocop: Linter = {
  name: "rubocop",
  covers: ["*.{rb,rake,gemspec,ru}", "{Gemfile,Rakefile}"],
  usedWhen: [
    { file: ".rubocop.yml", runsBeside: ["Gemfile"] },
    { file: "Gemfile", section: mention(/^\s*gem\s+["']rubocop["']/m) },
  ],
  settings: [{ file: ".rubocop_todo.yml" }],
  scope: "files",
  program: "rubocop",
  programs: () => ["bin/rubocop", "rubocop"],
  install: "bundle install",
  versionArgs: ["--version"],
  missingWhen:
    /Bundler::(GemNotFound|GitError)|Could not find .* in (locally installed|any of)|cannot load such file -- rubocop/,
  command: ({ program, files }) => [program, "--format=json", "--force-exclusion", "--cache=false", ...files],
  // Each release has other rules, so the one that the project has locked must run.
  env: (invocation) => ({
    RUBOCOP_OPTS: undefined,
    ...(isLocked(invocation) && { RUBYOPT: "-rbundler/setup" }),
  }),
  checkedFiles: {
    read: ({ stdout }) => jsonObject<{ files: { path: string }[] }>(stdout).files.map((file) => file.path),
  },
  ranWith: [0, 1],
  read: ({ stdout }) =>
    jsonObject<{ files: { path: string; offenses: Offense[] }[] }>(stdout).files.flatMap((file) =>
      file.offenses.map((offense) => diagnosticOf(file.path, offense)),
    ),
  isStandard: (rule) => rule !== "Lint/Syntax",
};

function isLocked({ root, folder }: LintInvocation): boolean {
  const lock = textOf(path.join(root, folder, "Gemfile.lock"));
  return /^ {4}rubocop \(/m.test(lock ?? "");
}

function diagnosticOf(
  file: string,
  { severity, message, cop_name, correctable, location }: Offense,
): LintDiagnostic {
  return {
    file,
    line: location.line,
    column: location.column,
    level: MISTAKES.includes(severity) ? "error" : "warning",
    rule: cop_name,
    message: message.replace(`${cop_name}: `, ""),
    advice: correctable ? 'Run "rubocop -A" on the file' : undefined,
    kind: cop_name === "Lint/Syntax" ? "halt" : undefined,
  };
}
