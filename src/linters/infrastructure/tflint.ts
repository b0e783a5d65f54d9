import path from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, unexpected, unready } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

interface Report {
  issues?: { rule: { name: string; severity: string }; message: string; range: Range }[];
  errors?: Failure[];
}

interface Failure {
  summary?: string;
  message: string;
  range?: Range;
}

interface Range {
  filename: string;
  start: { line: number; column: number };
}

const CONFIG = ".tflint.hcl";

const REMEDIES: readonly [RegExp, string][] = [
  [/tflint --init/, 'Run "tflint --init".'],
  [
    /terraform init|module is not found/,
    'Run "terraform init" there, and add "**/.terraform" to workspace.include.',
  ],
];

export const tflint: Linter = {
  name: "tflint",
  covers: ["*.{tf,tf.json}"],
  usedWhen: [{ file: CONFIG }, ...scriptsRunning(/(?:terraform_)?tflint/)],
  scope: "folder",
  program: "tflint",
  install: systemInstallCommand("tflint"),
  versionArgs: ["--version"],
  command: ({ program, root, config }) => [
    program,
    "--format=json",
    // It does not look for its configuration in the folders above.
    ...(config?.endsWith(CONFIG) ? [`--config=${path.join(root, config)}`] : []),
  ],
  env: () => ({ TFLINT_DISABLE_VERSION_CHECK: "1" }),
  ranWith: [0, 1, 2],
  read: ({ stdout }) => {
    const { issues, errors = [] } = jsonObject<Report>(stdout);
    if (!issues) throw unexpected(stdout);
    const complaints = issues.map(({ rule, message, range }): LintDiagnostic => {
      return {
        ...placeOf(range),
        level: rule.severity === "error" ? "error" : "warning",
        rule: rule.name,
        message,
      };
    });
    return [...complaints, ...errors.map(failureOf)];
  },
  isStandard: (rule) => rule !== "load",
};

function failureOf({ summary, message: detail, range }: Failure): LintDiagnostic {
  const message = [summary, detail].filter(Boolean).join(": ");
  const advice = REMEDIES.find(([symptom]) => symptom.test(message))?.[1];
  if (advice) return unready(message, advice);
  if (!range) throw new Error(message);
  return { ...placeOf(range), level: "error", rule: "load", message, kind: "halt" };
}

function placeOf({ filename, start }: Range): Pick<LintDiagnostic, "file" | "line" | "column"> {
  return { file: filename || undefined, line: start.line, column: start.column };
}
