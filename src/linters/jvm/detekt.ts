import path from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { readCheckstyle } from "../formats/xml.ts";
import type { Linter, LintInvocation } from "../linter.ts";

export const detekt: Linter = {
  name: "detekt",
  covers: ["*.{kt,kts}"],
  usedWhen: [
    { file: "config/detekt/detekt.{yml,yaml}" },
    { file: "config/detekt.{yml,yaml}" },
    { file: "{,.}detekt{,-config}.{yml,yaml}" },
  ],
  scope: "files",
  program: "detekt",
  install: systemInstallCommand("detekt"),
  versionArgs: ["--version"],
  command: (run) => [
    run.program,
    ...configArgs(run),
    "--input",
    run.files.join(","),
    "--report",
    `xml:${run.report}`,
  ],
  ranWith: [0, 2],
  read: ({ report }) =>
    readCheckstyle(report).map((said) => ({ ...said, rule: said.rule.replace(/^detekt\./, "") })),
};

function configArgs({ root, config }: LintInvocation): string[] {
  return config ? ["--config", path.join(root, config)] : [];
}
