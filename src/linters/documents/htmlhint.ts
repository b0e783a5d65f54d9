import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Result {
  file: string;
  messages: { type: string; message: string; line: number; col: number; rule: { id: string } }[];
}

const NAME = /htmlhint/;

/** These make a page invalid. HTMLHint calls matters of style errors too. */
const FAULTS = new Set(["tag-pair", "id-unique", "attr-no-duplication", "src-not-empty"]);

export const htmlhint: Linter = {
  name: "htmlhint",
  covers: ["*.{html,htm}"],
  usedWhen: [{ file: ".htmlhintrc" }, ...scriptsRunning(NAME)],
  scope: "files",
  program: "htmlhint",
  install: "npm install --save-dev htmlhint",
  versionArgs: ["--version"],
  command: ({ program, configText, files }) => [
    program,
    "--format=json",
    ...optionsAmong(argumentsIn(configText, NAME), ["-c", "--config", "-r", "--rules"]),
    // It takes a file's name, but not its folder, for a glob, and is silent about one that matches nothing.
    ...files.map((file) => file.replace(/[[\](){}*](?=[^/]*$)/g, "?")),
  ],
  ranWith: [0, 1],
  read: ({ stdout }) => jsonArray<Result>(stdout).flatMap(diagnosticsOf),
  isStandard: () => true,
};

function diagnosticsOf({ file, messages }: Result): LintDiagnostic[] {
  return messages.map(({ type, message, line, col, rule }) => ({
    file,
    line,
    column: col,
    level: type === "error" && FAULTS.has(rule.id) ? "error" : "warning",
    rule: rule.id,
    message,
  }));
}
