import { listUnder } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";

/** Of Biome's reporters, the one for GitHub has kept its shape across versions. Its JSON has not. */
const ANNOTATION =
  /^::(error|warning) title=(.*?),file=(.*?),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)/gm;

const PROCESSED = /Files processed:\s*\n((?: *- .+\n)*)/;
const FOR_ANY_FILE = ["--no-errors-on-unmatched", "--files-ignore-unknown=true"];

const SET_UP_RULE = /noUndeclared|noUnresolved/;

export const biome: Linter = {
  name: "biome",
  covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro,css,json,jsonc,graphql,gql}"],
  usedWhen: [{ file: "{,.}biome.{json,jsonc}" }],
  includes: { namedIn: (text) => listUnder("extends", text) },
  scripted: { call: /biome (?:check|ci|lint)/, deniesWarnings: /--error-on-warnings/ },
  scope: "files",
  program: "biome",
  install: "npm install --save-dev @biomejs/biome",
  versionArgs: ["--version"],
  command: ({ program, files }) => [
    program,
    "lint",
    "--reporter=github",
    "--max-diagnostics=none",
    ...FOR_ANY_FILE,
    ...files,
  ],
  checkedFiles: {
    // Only the reporter for people lists the files. One quick rule spares a second full check.
    command: ({ program, files }) => [
      program,
      "lint",
      "--verbose",
      "--colors=off",
      "--only=suspicious/noDebugger",
      ...FOR_ANY_FILE,
      ...files,
    ],
    read: ({ stdout, stderr }) =>
      PROCESSED.exec(stdout + stderr)?.[1]
        ?.split("\n")
        .map((line) => line.replace(/^ *- /, "")),
  },
  ranWith: [0, 1],
  read: ({ stdout }) => [...stdout.matchAll(ANNOTATION)].map(diagnosticOf),
  isStandard: (rule) => !SET_UP_RULE.test(rule),
};

function diagnosticOf([
  ,
  level,
  title = "",
  file = "",
  line,
  column,
  message = "",
]: string[]): LintDiagnostic {
  return {
    file: unescaped(file),
    line: Number(line),
    column: Number(column),
    level: level === "error" ? "error" : "warning",
    rule: title.replace(/^lint\//, ""),
    message: unescaped(message),
    kind: title === "parse" ? "halt" : undefined,
  };
}

function unescaped(text: string): string {
  return text.replace(/%(25|0A|0D|2C|3A)/g, decodeURIComponent);
}
