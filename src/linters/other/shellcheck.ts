import { interpreterOf } from "../../languages/index.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

interface Comment {
  file: string;
  line: number;
  column: number;
  level: "error" | "warning" | "info" | "style";
  code: number;
  message: string;
}

const NO_EXTENSION = "+([^.])";
const CANNOT_PARSE = 1072;
/** A sourced file was not found, which depends on where ShellCheck runs. */
const NOT_FOLLOWED = "SC1091";

export const shellcheck: Linter = {
  name: "shellcheck",
  covers: ["*.{sh,bash,dash,ksh,bats}", NO_EXTENSION],
  accepts: (file, text) => {
    const interpreter = interpreterOf(text);
    return interpreter ? /^((ba|da|k)?sh|bats)$/.test(interpreter) : /\.\w+$/.test(file);
  },
  usedWhen: [{ file: "{.,}shellcheckrc" }, ...scriptsRunning(/shellcheck/)],
  scope: "files",
  program: "shellcheck",
  install: systemInstallCommand("shellcheck"),
  versionArgs: ["--version"],
  command: ({ program, files }) => [
    program,
    "--format=json1",
    "--external-sources",
    `--exclude=${NOT_FOLLOWED}`,
    ...files,
  ],
  ranWith: [0, 1],
  read: ({ stdout }) => jsonObject<{ comments: Comment[] }>(stdout).comments.map(diagnosticOf),
  // SC2148 asks which shell a script is for, and the configuration may say.
  isStandard: (rule) => rule !== "SC2148",
};

function diagnosticOf({ file, line, column, level, code, message }: Comment): LintDiagnostic {
  const rule = `SC${code}`;
  return {
    file,
    line,
    column,
    level: level === "error" ? "error" : "warning",
    rule,
    message,
    advice: `See https://www.shellcheck.net/wiki/${rule}`,
    kind: code === CANNOT_PARSE ? "halt" : undefined,
  };
}
