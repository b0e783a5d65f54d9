import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Violation {
  code: string;
  file: string;
  line: number;
  level: string;
  message: string;
}

const NAME = /hadolint(?:-docker)?/;
const PARSE_ERROR = "DL1000";
const NOT_A_DOCKERFILE = /\.(dockerignore|j2|jinja2?|template|tmpl|tpl|erb|in|md)$/;

export const hadolint: Linter = {
  name: "hadolint",
  covers: ["{Dockerfile,Containerfile}", "{Dockerfile,Containerfile}[.-]*", "*.{Dockerfile,dockerfile}"],
  accepts: (file) => !NOT_A_DOCKERFILE.test(file),
  usedWhen: [{ file: ".hadolint.{yaml,yml}" }, ...scriptsRunning(NAME)],
  scope: "files",
  program: "hadolint",
  install: systemInstallCommand("hadolint"),
  versionArgs: ["--version"],
  command: ({ program, configText, files }) => [
    program,
    "--format=json",
    ...optionsAmong(argumentsIn(configText, NAME), ["-c", "--config", "--ignore", "--trusted-registry"]),
    ...files,
  ],
  ranWith: [0, 1],
  read: ({ stdout }) => jsonArray<Violation>(stdout).map(diagnosticOf),
  isStandard: (rule) => rule !== PARSE_ERROR,
};

function diagnosticOf({ code, file, line, level, message }: Violation): LintDiagnostic {
  const kind = code === PARSE_ERROR ? "halt" : undefined;
  return { file, line, level: level === "error" ? "error" : "warning", rule: code, message, kind };
}
