import { captures } from "../../languages/imports/reader.ts";
import { jsonKey, mention } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter, LinterMarker, LintJob } from "../linter.ts";
import { jsonArray, readLines, skippedFile } from "../output.ts";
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

const IMPORTED = /\b(?:from|import|require(?:\.resolve)?)\s*\(?\s*["']([^"'\n]+)["']/g;
/** The value of `extends`, in JSON, JavaScript or YAML. */
const EXTENDED = /\bextends["']?\s*:((?:\s*- .*)+|\s*\[[^\]]*|.*)/g;

export const eslint: Linter = {
  name: "eslint",
  covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}"],
  usedWhen: [
    { file: "eslint.config.{js,mjs,cjs,ts,mts,cts}", supersedesLater: true },
    { file: ".eslintrc{,.js,.cjs,.json,.yaml,.yml}", runsBeside: LEGACY_HOME },
    { file: "package.json", section: jsonKey("eslintConfig") },
  ],
  settings: [{ file: ".eslintignore" }, { file: "eslint-suppressions.json" }],
  includes: {
    namedIn: (text) => [
      ...captures(text, IMPORTED),
      ...captures(text, EXTENDED).flatMap((list) => list.match(/[\w@./-]+/g) ?? []),
    ],
    isCode: (file, text) => file.endsWith("package.json") || /\bcreate\s*[(:]/.test(text),
  },
  scripted: {
    call: /eslint/,
    paths: ["-c", "--config", "--ignore-path", "--rulesdir"],
    values: ["--ignore-pattern", "--report-unused-disable-directives-severity"],
    switches: ["--report-unused-disable-directives", "--no-inline-config"],
    deniesWarnings: /--max-warnings[ =]0\b/,
  },
  scope: "files",
  findDependents: findImporters,
  program: "eslint",
  readsBuiltTypes: true,
  install: "npm install --save-dev eslint",
  addOns: /^(@[\w-]+\/)?eslint-(plugin|config)|^@(typescript-)?eslint\/|^typescript-eslint$/,
  versionArgs: ["--version"],
  command: ({ program, options = [], files }) => [program, ...options, "--format", "json", ...files],
  env: (run) => ({
    ESLINT_USE_FLAT_CONFIG: String(!isLegacy(run)),
    // With this cache, ESLint 7 crashes on a plug-in that requires an ES module, as current Node allows.
    DISABLE_V8_COMPILE_CACHE: "1",
    ...(run.addOnFolder && { NODE_PATH: run.addOnFolder }),
  }),
  ranWith: [0, 1],
  read: ({ stdout }, job) => readReport(stdout, isLegacy(job)),
  isStandard: (rule) => !SET_UP_RULE.test(rule),
};

/** A call in one of a package's scripts. The word alone is too common to go by. */
function scriptCalling(name: string): LinterMarker {
  const call = mention(new RegExp(String.raw`(?<=(": "|&& |; |npx ))${name}(?=["\s])`));
  return {
    file: "package.json",
    section: (text) => call(text.match(/"scripts"\s*:\s*\{(?:"(?:[^"\\]|\\.)*"|[^}"])*/)?.[0] ?? ""),
  };
}

/** xo is ESLint with rules and settings of its own. */
export const xo: Linter = {
  name: "xo",
  covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
  usedWhen: [
    { file: "{xo.config.*,.xo-config,.xo-config.*}" },
    { file: "package.json", section: jsonKey("xo") },
    scriptCalling("xo"),
  ],
  scripted: {
    call: /xo/,
    values: ["--ignore"],
    switches: ["--space", "--prettier", "--no-semicolon", "--react"],
  },
  scope: "files",
  program: "xo",
  readsBuiltTypes: true,
  install: "npm install --save-dev xo",
  versionArgs: ["--version"],
  command: ({ program, options = [], files }) => [program, ...options, "--reporter=json", ...files],
  ranWith: [0, 1],
  read: ({ stdout }) =>
    readReport(stdout, false).map((said) => ({
      ...said,
      advice: said.advice?.replace("eslint --fix", "xo --fix"),
    })),
  checkedFiles: {
    read: ({ stdout }) => jsonArray<{ filePath: string }>(stdout).map(({ filePath }) => filePath),
  },
  isStandard: eslint.isStandard,
};

const STANDARD_LINE =
  /^ {2}(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>.+?)(?: \((?<rule>[^()\s]+)\))?(?: \((?<level>warning)\))?$/;

/** JavaScript Standard Style, and its variant with semicolons. Each is ESLint with fixed rules. */
export const [standard, semistandard] = [standardStyle("standard"), standardStyle("semistandard")];

function standardStyle(name: string): Linter {
  return {
    name,
    covers: ["*.{js,jsx,mjs,cjs}"],
    usedWhen: [scriptCalling(name)],
    settings: [{ file: "package.json", section: jsonKey(name) }],
    scope: "files",
    program: name,
    install: `npm install --save-dev ${name}`,
    versionArgs: ["--version"],
    // Old versions name rules only under --verbose. New ones do not know it, and would take a file after it for its value.
    command: ({ program, files }) => [program, ...files, "--verbose"],
    ranWith: [0, 1],
    read: ({ stdout }) =>
      readLines(stdout, STANDARD_LINE).map((said) => {
        if (said.message.startsWith("File ignored")) return skippedFile(said.file);
        return said.message.startsWith("Parsing error")
          ? { ...said, rule: "parse-error", kind: "halt" }
          : said;
      }),
  };
}

function isLegacy({ config = "" }: LintJob): boolean {
  return !/(^|\/)eslint\.config\.\w+$/.test(config);
}

function readReport(json: string, isLegacyFormat: boolean): LintDiagnostic[] {
  return jsonArray<{ filePath: string; messages: Message[] }>(json).flatMap(({ filePath, messages }) =>
    messages.map((message) => diagnosticOf(filePath, message, isLegacyFormat)),
  );
}

function diagnosticOf(file: string, said: Message, isLegacyFormat: boolean): LintDiagnostic {
  const { ruleId, message, line, column, fatal } = said;
  if (!ruleId && message.startsWith("File ignored")) return skippedFile(file);
  // The old format lints any file that it is handed, even of a kind that it has no parser for.
  if (fatal && isLegacyFormat && !file.endsWith(".js")) return skippedFile(file, "it cannot parse the file");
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
