import { systemInstallCommand } from "../../platform/system-packages.ts";
import { mention } from "../../projects/sections.ts";
import { readCheckstyle } from "../formats/xml.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";

export const ktlint: Linter = {
  name: "ktlint",
  covers: ["*.{kt,kts}"],
  usedWhen: [
    { file: ".editorconfig", section: (text) => (/^\s*ktlint_/m.test(text) ? text : undefined) },
    {
      file: "{build.gradle,build.gradle.kts,pom.xml,.pre-commit-config.yaml}",
      section: mention(/\bktlint\b/),
    },
  ],
  scope: "files",
  program: "ktlint",
  install: systemInstallCommand("ktlint"),
  versionArgs: ["--version"],
  command: ({ program, report, files }) => [program, `--reporter=checkstyle,output=${report}`, ...files],
  ranWith: [0, 1],
  read: ({ report }) => readCheckstyle(report).map(graded),
};

/** Ktlint calls everything an error, but all of its rules are about style. */
function graded(said: LintDiagnostic): LintDiagnostic {
  if (said.message.startsWith("Not a valid Kotlin file"))
    return { ...said, rule: "parse-error", kind: "halt" };
  return { ...said, level: "warning", rule: said.rule.replace(/^standard:/, "") };
}
