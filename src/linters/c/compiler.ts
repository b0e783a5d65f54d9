import { sequence } from "../../core/patterns.ts";
import { quote } from "../../core/shell.ts";
import type { Command } from "../../platform/process/run.ts";
import type { LintDiagnostic, LinterOutput, LintJob } from "../linter.ts";
import { unready } from "../output.ts";
import type { CompilerFlags } from "./flags.ts";

const DIAGNOSTIC = sequence(
  /^(?<file>[^\s:][^:\n]*):(?<line>\d+):(?:(?<column>\d+):)?/gm,
  / (?<level>fatal error|error|warning): (?<message>.*?)(?: \[(?<tag>[\w=+,.-]+)\])?$/gm,
);
const MISSING_HEADER = /^(.+): No such file or directory$|^'(.+)' file not found$/;

/** This is printed ahead of a run with guessed flags, so that the reader knows not to trust its errors. */
const GUESSED = "The flags are guessed.";

export function markGuessedFlags(command: readonly string[], { areExact }: CompilerFlags): Command {
  return areExact ? command : `echo ${quote(GUESSED)}; exec ${command.map(quote).join(" ")}`;
}

/** Reads what gcc and clang print. */
export function readCompiler(text: string): LintDiagnostic[] {
  return [...text.matchAll(DIAGNOSTIC)].map(({ groups = {} }) => {
    const { file, line, column, level, message = "", tag } = groups;
    const severity = level === "warning" ? "warning" : "error";
    const said: LintDiagnostic = {
      file,
      line: Number(line),
      column: Number(column) || undefined,
      level: severity,
      rule: ruleOf(tag) ?? severity,
      message,
    };
    return MISSING_HEADER.test(message) ? { ...said, rule: "missing-header", kind: "halt" } : said;
  });
}

/** "-Werror=shadow", "-Werror,-Wshadow" and "-Wshadow" are one rule. */
function ruleOf(tag: string | undefined): string | undefined {
  const names = tag?.split(",").filter((name) => !/^-(Werror|warnings-as-errors)$/.test(name));
  return names?.[0]?.replace(/^-W(error=)?|^-|=$/g, "");
}

/** Under guessed flags, an error may be for want of a macro or a language version, and nothing blocks. */
export function readCompilation({ stdout, stderr }: LinterOutput, { files }: LintJob): LintDiagnostic[] {
  const diagnostics = readCompiler(`${stdout}\n${stderr}`);
  if (!stdout.startsWith(GUESSED)) return diagnostics;
  const missing = diagnostics.find(({ kind }) => kind === "halt");
  if (!missing) return diagnostics.map((said) => ({ ...said, level: "warning" }));
  const header = missing.message.replace(MISSING_HEADER, "$1$2");
  const message = `${files[0]} includes ${header}, which was not found`;
  const advice = "Give it the file's flags, in compile_commands.json or compile_flags.txt.";
  return [unready(message, advice, files[0])];
}
