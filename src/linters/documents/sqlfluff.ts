import { mention, table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray, unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Result {
  filepath: string;
  violations: Violation[];
}

interface Violation {
  code: string;
  description: string;
  warning?: boolean;
  start_line_no?: number;
  start_line_pos?: number;
  /** Before version 3. */
  line_no?: number;
}

const NAME = /sqlfluff[ -]lint/;
const UNREADABLE = new Set(["PRS", "LXR", "TMP"]);

/** An alias used twice, a union of unequal widths, and `= NULL`. The other rules concern looks. */
const FAULTS = new Set([...UNREADABLE, "AL04", "AM07", "CV05"]);

const TOO_LARGE = /Length of file '(.+?)' is \d+ bytes which is over the limit/g;

export const sqlfluff: Linter = {
  name: "sqlfluff",
  covers: ["*.sql"],
  usedWhen: [
    // First, because the dialect may be given only there. The files below are read in any case.
    ...scriptsRunning(NAME),
    { file: ".sqlfluff" },
    { file: "pyproject.toml", section: table("tool.sqlfluff") },
    { file: "{setup.cfg,tox.ini}", section: mention(/^\[sqlfluff[\s\S]*/m) },
  ],
  settings: [{ file: ".sqlfluffignore" }],
  scope: "files",
  program: "sqlfluff",
  install: "pip install sqlfluff",
  versionArgs: ["--version"],
  command: ({ program, configText, files, report }) => [
    program,
    "lint",
    "--format=json",
    `--write-output=${report}`,
    "--disable-progress-bar",
    ...optionsAmong(argumentsIn(configText, NAME), [
      "-d",
      "--dialect",
      "--config",
      "--templater",
      "--exclude-rules",
    ]),
    ...files,
  ],
  checkedFiles: { read: ({ report }) => jsonArray<Result>(report).map(({ filepath }) => filepath) },
  ranWith: [0, 1],
  read: ({ report, stdout, stderr }) => [
    ...jsonArray<Result>(report).flatMap(diagnosticsOf),
    ...[...(stdout + stderr).matchAll(TOO_LARGE)].map(([, file]) =>
      unready(`${file} is over its size limit`, "Raise large_file_skip_byte_limit in its configuration."),
    ),
  ],
  isStandard: (rule) => !UNREADABLE.has(rule),
};

function diagnosticsOf({ filepath: file, violations }: Result): LintDiagnostic[] {
  // With a hole in the template, what is left does not parse.
  const hole = violations.find(({ description }) =>
    description.startsWith("Undefined jinja template variable"),
  );
  if (hole) return [unready(`${file}: ${hole.description}`, "Define it in the templater's context.")];
  return violations.map(({ code, description, warning, start_line_no, start_line_pos, line_no }) => ({
    file,
    line: start_line_no ?? line_no,
    column: start_line_pos,
    level: FAULTS.has(code) && !warning ? "error" : "warning",
    rule: code,
    message: description,
  }));
}
