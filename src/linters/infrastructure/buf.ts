import { linesOf } from "../../core/text.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, unready } from "../output.ts";

interface Annotation {
  path?: string;
  start_line?: number;
  start_column?: number;
  type: string;
  message: string;
}

const UNREACHABLE =
  /^Failure: (.*(?:unavailable|no such host|dial tcp|not authenticated|deadline.exceeded).*)/im;

export const buf: Linter = {
  name: "buf",
  covers: ["*.proto"],
  usedWhen: [{ file: "buf.yaml" }],
  settings: [{ file: "{buf.lock,buf.work.yaml}" }],
  scope: "project",
  program: "buf",
  install: "npm install --save-dev @bufbuild/buf",
  versionArgs: ["--version"],
  command: ({ program }) => [program, "lint", "--error-format=json"],
  ranWith: [0, 1, 100],
  read: ({ stdout, stderr }) => {
    const message = UNREACHABLE.exec(stderr)?.[1];
    if (!message) return linesOf(stdout).map((line) => diagnosticOf(jsonObject<Annotation>(line)));
    const advice = 'Run "buf build" once with access to the registry, so that its dependencies are cached.';
    return [unready(message, advice)];
  },
};

function diagnosticOf({ path, start_line, start_column, type, message }: Annotation): LintDiagnostic {
  const place = { file: path, line: start_line, column: start_column, rule: type, message };
  return type === "COMPILE" ? { ...place, level: "error", kind: "halt" } : { ...place, level: "warning" };
}
