import { matcher } from "../../core/globs.ts";
import { table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonObject } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";
import { pathGlob, readFileFilter, readToolSettings, stringsIn } from "./file-filter.ts";
import { findImporters } from "./importers.ts";

interface Message {
  file: string;
  severity: "error" | "warning" | "information";
  message: string;
  rule?: string;
  /** From 0. */
  range?: { start: { line: number; character: number } };
}

const IMPORT_RULE = /^reportMissing(Imports|ModuleSource|TypeStubs)$/;

export const pyright: Linter = {
  name: "pyright",
  covers: ["*.{py,pyi}"],
  usedWhen: [
    { file: "pyrightconfig.json" },
    { file: "pyproject.toml", section: table("tool.pyright") },
    ...scriptsRunning(/pyright/),
  ],
  calledAs: /(based)?pyright/,
  scope: "files",
  findDependents: findImporters,
  readFileFilter: async (job, tree) => {
    const { include, exclude, ignore } = await readToolSettings("pyright", job, tree);
    const excludes = matcher([exclude, ignore].flatMap(stringsIn).map(pathGlob));
    return readFileFilter("pyright", job, tree, { include: stringsIn(include).map(pathGlob), excludes });
  },
  program: "pyright",
  install: "pip install pyright",
  versionArgs: ["--version"],
  command: ({ program, files }) => [program, "--outputjson", ...files],
  // Its Python wrapper would ask the index for a newer version.
  env: () => ({ PYRIGHT_PYTHON_IGNORE_WARNINGS: "1" }),
  ranWith: [0, 1],
  read: ({ stdout }) =>
    jsonObject<{ generalDiagnostics: Message[] }>(stdout)
      .generalDiagnostics.filter(({ severity }) => severity !== "information")
      .map(diagnosticOf),
  isStandard: (rule) => !/^(error|reportUndefinedVariable|reportAttributeAccessIssue)$/.test(rule),
};

function diagnosticOf({ file, severity, message, rule = "error", range }: Message): LintDiagnostic {
  const place = range && { line: range.start.line + 1, column: range.start.character + 1 };
  const said = { file, ...place, rule, message };
  if (IMPORT_RULE.test(rule)) return { ...said, level: "warning", kind: "unresolved" };
  return { ...said, level: severity === "error" ? "error" : "warning" };
}
