import { matcher } from "../../core/globs.ts";
import { table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";
import { itemsIn, readFileFilter, readToolSettings } from "./file-filter.ts";

const NAME = /flake8/;
const OPTIONS = ["--config", "--select", "--ignore", "--extend-ignore", "--max-line-length"];
const VIOLATION = /^(.+?):(\d+):(\d+): ([A-Z]+\d+) (.*)$/gm;

/** Flake8 has no levels. What pyflakes, bugbear and pycodestyle's checks of statements say is an error. */
const ERROR_RULE = /^(F\d+|B\d+|E[79]\d\d)$/;

export const flake8: Linter = {
  name: "flake8",
  covers: ["*.py"],
  usedWhen: [
    { file: ".flake8" },
    { file: "{setup.cfg,tox.ini}", section: table("flake8") },
    ...scriptsRunning(NAME),
  ],
  scope: "files",
  readFileFilter: async (job, tree) => {
    const { exclude, extend_exclude } = await readToolSettings("flake8", job, tree);
    const excludes = matcher([exclude, extend_exclude].flatMap(itemsIn));
    return readFileFilter("flake8", job, tree, { include: [], excludes });
  },
  program: "flake8",
  install: "pip install flake8",
  addOns: /^(flake8[-_]|pep8-naming$)/i,
  versionArgs: ["--version"],
  command: ({ program, files, configText }) => [
    program,
    ...optionsAmong(argumentsIn(configText, NAME), OPTIONS),
    "--format=default",
    ...files,
  ],
  ranWith: [0, 1],
  read: ({ stdout }) => [...stdout.matchAll(VIOLATION)].map(diagnosticOf),
  isStandard: (rule) => !/^(F821|E999)$/.test(rule),
};

function diagnosticOf([, file, line, column, rule = "", message = ""]: RegExpMatchArray): LintDiagnostic {
  return {
    file,
    line: Number(line),
    column: Number(column),
    level: ERROR_RULE.test(rule) ? "error" : "warning",
    rule,
    message,
    kind: rule === "E999" ? "halt" : undefined,
  };
}
