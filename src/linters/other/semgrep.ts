import path from "node:path";
import type { LintDiagnostic, Linter, LintInvocation } from "../linter.ts";
import { jsonObject, unready } from "../output.ts";

interface Report {
  results: {
    check_id: string;
    path: string;
    start: { line: number; col: number };
    extra: { message: string; severity: string; is_ignored?: boolean };
  }[];
  errors: { path?: string; message?: string }[];
}

const RULES_FOLDER = /(?:^|\/)(\.semgrep)\//;
const holdsRules = (text: string): string | undefined => (/^rules:/m.test(text) ? text : undefined);

/** Runs the project's own rules. It is never given a name that it would look up in the registry. */
export const semgrep: Linter = {
  name: "semgrep",
  covers: ["*"],
  // Beside the rules lie their tests, which break them on purpose.
  accepts: (file) => !RULES_FOLDER.test(file),
  usedWhen: ["{.,}semgrep.{yml,yaml}", ".semgrep/*.{yml,yaml}", ".semgrep/*/*.{yml,yaml}"].map((file) => ({
    file,
    section: holdsRules,
  })),
  settings: [{ file: ".semgrepignore" }],
  ignores: { file: ".semgrepignore" },
  scope: "files",
  program: "semgrep",
  install: "pip install semgrep",
  versionArgs: ["--version"],
  command: (invocation) => [
    invocation.program,
    "scan",
    `--config=${rulesOf(invocation)}`,
    ...["--json", "--metrics=off", "--disable-version-check", "--no-rewrite-rule-ids"],
    ...invocation.files,
  ],
  env: ({ scratch }) => ({
    SEMGREP_SEND_METRICS: "off",
    SEMGREP_ENABLE_VERSION_CHECK: "0",
    // The user's own settings may hold a login.
    SEMGREP_SETTINGS_FILE: path.join(scratch, "settings.yml"),
    SEMGREP_LOG_FILE: path.join(scratch, "log"),
    SEMGREP_APP_TOKEN: undefined,
    SEMGREP_RULES: undefined,
    SEMGREP_BASELINE_COMMIT: undefined,
    SEMGREP_BASELINE_REF: undefined,
  }),
  ranWith: [0],
  read: ({ stdout }) => diagnosticsOf(jsonObject<Report>(stdout)),
  isStandard: () => true,
};

function rulesOf({ root, folder, config = ".semgrep.yml" }: LintInvocation): string {
  return path.join(root, folder, RULES_FOLDER.exec(config)?.[1] ?? path.basename(config));
}

function diagnosticsOf({ results, errors }: Report): LintDiagnostic[] {
  const matches = results
    .filter(({ extra }) => !extra.is_ignored)
    .map(({ check_id, path: file, start, extra }): LintDiagnostic => {
      const level = /^(ERROR|HIGH|CRITICAL)$/.test(extra.severity) ? "error" : "warning";
      return { file, line: start.line, column: start.col, level, rule: check_id, message: extra.message };
    });
  const advice = "Upgrade semgrep, or list the file in .semgrepignore.";
  const skipped = errors.map(({ path: file, message = "" }) =>
    unready(message.split("\n")[0] ?? "", advice, file),
  );
  return [...matches, ...skipped];
}
