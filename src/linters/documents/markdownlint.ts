import path from "node:path";
import { fromRoot, jsonKey, listUnder } from "../../projects/sections.ts";
import type { Linter } from "../linter.ts";
import { readLines } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

const NAME = /markdownlint(?:-cli2?)?/;
const LINE =
  /^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))? (?:(?<level>error|warning) )?(?<rule>[\w-]+)\S* (?<message>.+)/;

/** Links that lead nowhere. The other rules concern looks. */
const BROKEN_LINKS = new Set(["MD011", "MD042", "MD051", "MD052"]);

export const markdownlint: Linter = {
  name: "markdownlint",
  covers: ["*.{md,markdown}"],
  usedWhen: [
    { file: "{.markdownlint,.markdownlint-cli2}.{json,jsonc,yaml,yml,cjs,mjs}" },
    { file: ".markdownlintrc" },
    { file: "package.json", section: jsonKey("markdownlint-cli2") },
    ...scriptsRunning(NAME),
  ],
  settings: [{ file: ".markdownlintignore" }],
  ignores: { file: ".markdownlintignore", inConfig: (text) => listUnder("ignores", text).map(fromRoot) },
  scope: "files",
  program: "markdownlint",
  programs: ({ config }) =>
    config?.includes("cli2") ? ["markdownlint-cli2"] : ["markdownlint", "markdownlint-cli2"],
  install: "npm install --save-dev markdownlint-cli",
  // markdownlint-cli2 has no such option, but prints its version before it finds nothing to check.
  versionArgs: ["--version", "--no-globs"],
  command: ({ program, configText, files }) => [
    program,
    ...optionsAmong(argumentsIn(configText, NAME), ["-c", "--config"]),
    ...(path.basename(program).includes("cli2") ? ["--no-globs", ...files.map(asLiteral)] : files),
  ],
  ranWith: [0, 1],
  read: ({ stderr }) =>
    readLines(stderr, LINE).map((said) => ({
      ...said,
      level: BROKEN_LINKS.has(said.rule) ? said.level : "warning",
    })),
  isStandard: () => true,
};

function asLiteral(file: string): string {
  return `:${file.slice("./".length)}`;
}
