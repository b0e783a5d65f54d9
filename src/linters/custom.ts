import type { CustomTool } from "../config/config.ts";
import { withPlaceholders } from "../platform/placeholders.ts";
import { readCheckstyle } from "./formats/checkstyle.ts";
import { readLines } from "./formats/lines.ts";
import { readRdjson } from "./formats/rdjson.ts";
import { readSarif } from "./formats/sarif.ts";
import type { LintDiagnostic, Linter, LinterOutput } from "./linter.ts";

const READERS = { sarif: readSarif, checkstyle: readCheckstyle, rdjson: readRdjson };

/** The shell's codes for a program that cannot be run or found, and those of a signal, are no verdict. */
const EXIT_CODES = Array.from({ length: 126 }, (_, code) => code);

/** A tool from the configuration, as a linter like any other. */
export function customLinter(name: string, tool: CustomTool): Linter {
  const { command } = tool;
  const isShell = typeof command === "string";
  return {
    name,
    covers: tool.files,
    usedWhen: "always",
    scope: command.includes("{files}") ? "files" : "project",
    // A script of the project's own is found by the shell, in the copy.
    program: isShell || command[0]?.includes("/") ? "sh" : (command[0] ?? ""),
    install: tool.install ?? `install ${name}, or correct lint.tools.${name}.command`,
    versionArgs: [],
    missingWhen: /^(\S*sh|env): .*(not found|No such file or directory)$/m,
    command: (invocation) => withPlaceholders(command, invocation),
    ranWith: EXIT_CODES,
    read: (output) => read(tool, output),
  };
}

function read({ format, pattern }: CustomTool, { stdout, stderr, report }: LinterOutput): LintDiagnostic[] {
  if (format) return READERS[format](report || stdout);
  return readLines(report || `${stdout}\n${stderr}`, new RegExp(pattern ?? ""));
}
