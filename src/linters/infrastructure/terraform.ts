import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, unexpected, unready } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

interface Problem {
  severity: string;
  summary: string;
  detail?: string;
  range?: { filename: string; start: { line: number; column: number } };
}

const NEEDS_INIT =
  /\b(terraform|tofu)\s+init\b|no package for|cached package|Failed to load plugin schemas|lock file/i;

const INIT_REMEDY =
  'Run "terraform init -backend=false" there, and add "**/.terraform" and "**/.terraform.lock.hcl" to workspace.include.';

/** What a module lacks when it is validated on its own, and gets from its caller or another installation. */
const OTHER_REMEDIES: Record<string, string> = {
  "Provider configuration not present": "Validate it through a module that calls it.",
  "Unsupported Terraform Core version": "Install the version that required_version asks for.",
  "Unsupported OpenTofu Core version": "Install the version that required_version asks for.",
};

export const terraform: Linter = {
  name: "terraform",
  covers: ["*.{tf,tf.json,tofu}"],
  usedWhen: [
    { file: ".terraform.lock.hcl" },
    ...scriptsRunning(/(?:terraform|tofu)(?: -chdir=\S+)?[ _]validate/),
  ],
  scope: "folder",
  program: "terraform",
  programs: () => ["terraform", "tofu"],
  install: systemInstallCommand("opentofu"),
  versionArgs: ["version"],
  command: ({ program }) => [program, "validate", "-json"],
  env: () => ({ CHECKPOINT_DISABLE: "1", TF_IN_AUTOMATION: "1" }),
  ranWith: [0, 1],
  read: ({ stdout }) => {
    const { diagnostics } = jsonObject<{ diagnostics?: Problem[] }>(stdout);
    if (!diagnostics) throw unexpected(stdout);
    return diagnostics.map(diagnosticOf);
  },
};

function diagnosticOf({ severity, summary, detail = "", range }: Problem): LintDiagnostic {
  const needsInit = severity === "error" && NEEDS_INIT.test(`${summary} ${detail}`);
  const remedy = OTHER_REMEDIES[summary] ?? (needsInit ? INIT_REMEDY : undefined);
  if (remedy) return unready(summary, remedy);
  return {
    file: range?.filename,
    line: range?.start.line,
    column: range?.start.column,
    level: severity === "error" ? "error" : "warning",
    rule: "validate",
    message: detail ? `${summary}: ${detail}` : summary,
  };
}
