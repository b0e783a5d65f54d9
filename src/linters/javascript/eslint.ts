import { jsonKey } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter, LintJob } from "../linter.ts";
import { jsonArray, skippedFile } from "../output.ts";
import { findImporters } from "./importers.ts";

interface Message {
  ruleId: string | null;
  severity: number;
  message: string;
  line?: number;
  column?: number;
  fatal?: boolean;
  fix?: unknown;
  suggestions?: { desc: string }[];
}

/** The old format cascades, and its ignore file is read only from where ESLint runs. */
const LEGACY_HOME = [".eslintignore", "package.json"];

/** Rules that fire when the configuration does not describe the code: its syntax, globals or module paths. */
const SET_UP_RULE = /^parse-error$|^unused-directive$|no-undef$|unresolved|no-missing-|no-unsupported-/;

export const eslint: Linter = {
  name: "eslint",
  covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}"],
  usedWhen: [
    { file: "eslint.config.{js,mjs,cjs,ts,mts,cts}" },
    { file: ".eslintrc{,.js,.cjs,.json,.yaml,.yml}", runsBeside: LEGACY_HOME },
    { file: "package.json", section: jsonKey("eslintConfig") },
  ],
  settings: [{ file: ".eslintignore" }, { file: "eslint-suppressions.json" }],
  scope: "files",
  findDependents: findImporters,
  program: "eslint",
  readsBuiltTypes: true,
  install: "npm install --save-dev eslint",
  versionArgs: ["--version"],
  command: ({ program, files }) => [program, "--format", "json", ...files],
  env: (job) => ({ ESLINT_USE_FLAT_CONFIG: String(isFlat(job)) }),
  ranWith: [0, 1],
  read: ({ stdout }, job) =>
    jsonArray<{ filePath: string; messages: Message[] }>(stdout).flatMap(({ filePath, messages }) =>
      messages.map((message) => diagnosticOf(filePath, message, job)),
    ),
  isStandard: (rule) => !SET_UP_RULE.test(rule),
};

function isFlat({ config = "" }: LintJob): boolean {
  return /(^|\/)eslint\.config\.\w+$/.test(config);
}

function diagnosticOf(file: string, said: Message, job: LintJob): LintDiagnostic {
  const { ruleId, message, line, column, fatal } = said;
  if (!ruleId && message.startsWith("File ignored")) return skippedFile(file);
  // The old format lints any file that it is handed, even of a kind that it has no parser for.
  if (fatal && !isFlat(job) && !file.endsWith(".js")) return skippedFile(file, "it cannot parse the file");
  return {
    file,
    line,
    column,
    level: said.severity === 2 ? "error" : "warning",
    rule: ruleId ?? (fatal ? "parse-error" : "unused-directive"),
    message,
    advice: said.fix ? 'Run "eslint --fix" on the file' : said.suggestions?.[0]?.desc,
    kind: fatal ? "halt" : undefined,
  };
}
