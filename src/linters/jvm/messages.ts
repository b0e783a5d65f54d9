import { readLines } from "../formats/lines.ts";
import type { LintDiagnostic } from "../linter.ts";

const JAVAC = /^(?<file>\S.*?\.java):(?<line>\d+): (?<level>error|warning): (?<message>.+)/;
const JAVAC_IN_MAVEN =
  /^\[(?<level>ERROR|WARNING)\] (?<file>.+?\.java):\[(?<line>\d+)(?:,(?<column>\d+))?\] (?:error: )?(?<message>.+)/;

/** Alone, in a build, and in a build before Kotlin 1.8. */
const KOTLINC = [
  /^(?<file>\S.*?\.kt):(?<line>\d+):(?<column>\d+): (?<level>error|warning): (?<message>.+)/,
  /^\[?(?<level>ERROR|WARNING|e|w)[\]:] (?<file>.+?\.kt):(?<line>\d+):(?<column>\d+) (?<message>.+)/,
  /^\[?(?<level>ERROR|WARNING|e|w)[\]:] (?<file>.+?\.kt): \((?<line>\d+), (?<column>\d+)\):? (?<message>.+)/,
];

const WARNINGS_ARE_ERRORS = /warnings found and -Werror specified/i;

/** "cannot find symbol" names the symbol up to three lines later. */
const MISSING_SYMBOL = /(cannot find symbol)((?:\n(?!.*\.java:).*){0,2}?)\n(?:\[ERROR\])? +symbol: +(.+)/g;

/**
 * The errors of javac and kotlinc, alone or in a build's log. Warnings are left out unless they fail the build:
 * only what is recompiled gives any, so the two sides of a change cannot be compared.
 */
export function readCompilers(log: string): LintDiagnostic[] {
  const text = log.replace(MISSING_SYMBOL, "$1: $3");
  const said = [
    ...[JAVAC, JAVAC_IN_MAVEN].flatMap((it) => readLines(text, it)).map((it) => ({ ...it, rule: "java" })),
    ...KOTLINC.flatMap((it) => readLines(text, it)).map((it) => ({ ...it, rule: "kotlin" })),
  ];
  const errors = said
    .filter(({ level }) => level === "error" || WARNINGS_ARE_ERRORS.test(log))
    .map((it): LintDiagnostic => ({ ...it, level: "error", kind: "halt" }));
  // Maven repeats each error in its summary.
  return [...new Map(errors.map((it) => [`${it.file}:${it.line}:${it.column ?? it.message}`, it])).values()];
}
