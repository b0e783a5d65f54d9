import { hasObjects } from "../file-kinds.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject, unexpected, unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Report {
  Check: string;
  Remediation: string;
  Diagnostic: { Message: string };
  Object: { Metadata: { FilePath: string }; K8sObject: { Name: string; GroupVersionKind: { Kind: string } } };
}

const NAME = /kube-linter/;

/** Objects that a cluster would reject or misread. The other checks are advice. */
const FAULTS = new Set([
  "mismatching-selector",
  "invalid-target-ports",
  "duplicate-env-var",
  "no-extensions-v1beta",
]);

const NO_OBJECTS = unready("it could load no objects", 'Run "kube-linter lint --verbose ." to see why.');

export const kubeLinter: Linter = {
  name: "kube-linter",
  covers: ["*.{yml,yaml}"],
  accepts: (_file, text) => hasObjects(text),
  usedWhen: [{ file: ".kube-linter.{yaml,yml}" }, ...scriptsRunning(NAME)],
  // Some checks look for one object's counterpart among the others.
  scope: "project",
  program: "kube-linter",
  install: "go install golang.stackrox.io/kube-linter/cmd/kube-linter@latest",
  versionArgs: ["version"],
  command: ({ program, configText }) => [
    program,
    "lint",
    "--format=json",
    ...optionsAmong(argumentsIn(configText, NAME), ["--config", "--include", "--exclude"]),
    ".",
  ],
  ranWith: [0, 1],
  read: ({ stdout, stderr }) => {
    if (stderr.includes("no valid objects found")) return [NO_OBJECTS];
    const { Reports } = jsonObject<{ Reports?: Report[] | null }>(stdout);
    if (Reports === undefined) throw unexpected(stdout);
    return (Reports ?? []).map(diagnosticOf);
  },
  isStandard: () => true,
};

function diagnosticOf(report: Report): LintDiagnostic {
  const { Metadata, K8sObject } = report.Object;
  return {
    file: Metadata.FilePath,
    level: FAULTS.has(report.Check) ? "error" : "warning",
    rule: report.Check,
    message: `${K8sObject.GroupVersionKind.Kind} ${K8sObject.Name}: ${report.Diagnostic.Message}`,
    advice: report.Remediation,
  };
}
