import { posix as path } from "node:path";
import { hasReferences } from "../../projects/tsconfig.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { unexpected } from "../reading.ts";
import { planAffectedProjects } from "./tsc-projects.ts";
import { CHECK_WITH_REFERENCES } from "./typescript/references.ts";

/** `src/a.ts(3,7): error TS2322: message`, where the place is optional and the message may go on, indented. */
const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?(error|warning) (TS\d+): (.*(?:\n[ \t].*)*)/gm;

const codes = (...numbers: number[]): Set<string> => new Set(numbers.map((number) => `TS${number}`));
const PARSE_ERRORS = codes(1002, 1003, 1005, 1109, 1110, 1127, 1128, 1131, 1136, 1160, 1161, 1434, 17008);
const NOT_INSTALLED = codes(2307, 2580, 2582, 2591, 2593, 2875, 7016, 7026);
/** What only `strict`, `noUnused...` and their like report. */
const STRICTNESS = codes(
  ...[2531, 2532, 2533, 2564, 2683, 2722, 4111, 4114, 6133, 6192, 6196],
  ...[7005, 7006, 7008, 7019, 7029, 7030, 7031, 7034, 7053, 18046, 18047, 18048, 18049],
);
const NO_INPUTS = "TS18003";

export const tsc: Linter = {
  name: "tsc",
  covers: ["*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json}"],
  usedWhen: [{ file: "tsconfig.json" }],
  settings: [{ file: "tsconfig.*.json" }],
  scope: "project",
  plan: planAffectedProjects,
  program: "tsc",
  readsBuiltTypes: true,
  install: "npm install --save-dev typescript",
  versionArgs: ["--version"],
  command: ({ program, config = "", configText, scratch }) => {
    const project = `./${path.basename(config)}`;
    if (hasReferences(configText)) return [process.execPath, "-e", CHECK_WITH_REFERENCES, program, project];
    // An incremental project writes its build information even under --noEmit.
    const buildInfo = ["--incremental", "--tsBuildInfoFile", path.join(scratch, "tsbuildinfo")];
    return [program, "--project", project, "--noEmit", "--pretty", "false", ...buildInfo];
  },
  ranWith: [0, 1, 2],
  read: ({ stdout }) => {
    const diagnostics = [...stdout.matchAll(DIAGNOSTIC)].map(diagnosticOf);
    // `listFiles` and `extendedDiagnostics` are the settings that make a clean run print something.
    if (diagnostics.length === 0 && stdout.trim() && !/\.d\.ts$|^Total time:/m.test(stdout)) {
      throw unexpected(stdout);
    }
    const checkedTypes = diagnostics.some(({ kind }) => kind !== "halt");
    return diagnostics.map((said) =>
      checkedTypes && said.kind === "halt" ? { ...said, kind: undefined } : said,
    );
  },
  isStandard: (rule) => STRICTNESS.has(rule),
};

function diagnosticOf([
  ,
  file,
  line,
  column,
  level,
  rule = "",
  message = "",
]: RegExpMatchArray): LintDiagnostic {
  const said: LintDiagnostic = {
    file,
    line: Number(line ?? 0),
    column: column ? Number(column) : undefined,
    level: level === "error" ? "error" : "warning",
    rule,
    message,
  };
  if (rule === NO_INPUTS) return { ...said, kind: "ignored", message: "it includes no files" };
  if (rule === "TS2307" && /\.(vue|svelte|astro)'/.test(message)) {
    return { ...said, kind: "ignored", message: "it cannot follow the file's imports of components" };
  }
  if (!file || file.endsWith(".json") || PARSE_ERRORS.has(rule)) return { ...said, kind: "halt" };
  return NOT_INSTALLED.has(rule) ? { ...said, kind: "unresolved" } : said;
}
