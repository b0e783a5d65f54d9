import { captures } from "../../languages/imports/reader.ts";
import { mention, table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray } from "../output.ts";
import { isOlder } from "../versions.ts";

interface Violation {
  code: string | null;
  message: string;
  filename: string;
  location: { row: number; column: number } | null;
  /** In a notebook, rows count from the start of this cell. */
  cell?: number | null;
  fix: { message: string | null } | null;
}

/** Ruff has no levels. Layout, import order, naming, docstrings and modernisation count as warnings. */
const STYLE_RULE = /^(E[1235]\d\d|(W|I|N|D|DOC|Q|COM|UP|TD|FIX)\d+|RUF100)$/;

/** These depend on `builtins`, `target-version` and `src`, which describe the project. */
const SET_UP_RULE = /^(invalid-syntax|F821|I\d+|UP\d+|FA\d+)$/;

const pyprojectTable = table("tool.ruff");
const asDependency = mention(/(?<=^[ \t]*|["'])ruff(?=\s*(?:["'=<>~!;#]|$))/m);

export const ruff: Linter = {
  name: "ruff",
  covers: ["*.{py,pyi,ipynb}"],
  usedWhen: [
    { file: "{.ruff,ruff}.toml" },
    { file: "pyproject.toml", section: (text) => pyprojectTable(text) ?? asDependency(text) },
    { file: "*requirements*.txt", section: asDependency },
    { file: ".pre-commit-config.yaml", section: mention(/\bid: *ruff(-check)?(?![\w-])/) },
  ],
  includes: {
    namedIn: (text) => captures(text, /^[ \t]*extend *= *["'](.+?)["']/gm).map((file) => `./${file}`),
  },
  scripted: { call: /ruff check/, paths: ["--config"], values: ["--extend-select"], switches: ["--preview"] },
  scope: "files",
  program: "ruff",
  install: "pip install ruff",
  versionArgs: ["--version"],
  readsVersion: true,
  command: ({ program, version, options = [], files }) => [
    program,
    "check",
    ...options,
    isOlder(version, "0.0.291") ? "--format=json" : "--output-format=json",
    // Without this, a file that is named is checked even though the configuration excludes it.
    "--force-exclude",
    "--no-fix",
    "--no-fix-only",
    "--no-cache",
    ...files,
  ],
  env: () => ({ RUFF_OUTPUT_FILE: undefined }),
  checkedFiles: {
    command: ({ program, options = [], files }) => [
      program,
      "check",
      ...options,
      "--force-exclude",
      "--no-cache",
      "--show-files",
      ...files,
    ],
    read: ({ stdout }) => stdout.split("\n"),
  },
  ranWith: [0, 1],
  read: ({ stdout }) => jsonArray<Violation>(stdout).map(diagnosticOf),
  isStandard: (rule) => !SET_UP_RULE.test(rule),
};

function diagnosticOf({ code, message, filename, location, cell, fix }: Violation): LintDiagnostic {
  const rule = code ?? "invalid-syntax";
  return {
    file: filename,
    line: cell ? 0 : location?.row,
    column: location?.column,
    level: STYLE_RULE.test(rule) ? "warning" : "error",
    rule,
    message: cell ? `${message} (cell ${cell})` : message,
    advice: fix?.message ?? undefined,
    kind: rule === "invalid-syntax" ? "halt" : undefined,
  };
}
