import { posix as path } from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { readXml } from "../formats/xml.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { unready } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";
import { findCompilerFlags } from "./flags.ts";
import { C, CPP, findIncluders, HEADERS, isCompiled } from "./sources.ts";

interface Problem {
  id: string;
  severity: string;
  msg: string;
  location?: { file: string; line: string; column?: string }[];
}

/** Cppcheck's parser gives up on valid code too, most often at a macro that it does not know. */
const GAVE_UP =
  /^(syntaxError|unknownMacro|internalAstError|preprocessorErrorDirective|cppcheckError|internalError)$/;

export const cppcheck: Linter = {
  name: "cppcheck",
  covers: [C, CPP, HEADERS],
  accepts: isCompiled,
  usedWhen: [
    { file: "{.,}cppcheck{-,_,.}suppressions{,.txt}" },
    { file: "*.cppcheck" },
    ...scriptsRunning(/cppcheck/),
  ],
  scope: "file",
  findDependents: findIncluders,
  program: "cppcheck",
  readsOriginal: true,
  install: systemInstallCommand("cppcheck"),
  versionArgs: ["--version"],
  command: (invocation) => {
    const { program, config = "", files } = invocation;
    const { args } = findCompilerFlags(invocation, "gcc");
    const includes = args.flatMap((arg, index) => (args[index - 1] === "-I" ? `-I${arg}` : []));
    const name = path.basename(config);
    return [
      program,
      "--xml",
      "--quiet",
      "--inline-suppr",
      "--enable=warning,portability",
      ...(name.includes("suppressions") ? [`--suppressions-list=${name}`] : []),
      ...includes,
      ...args.filter((arg) => /^-[IDU]./.test(arg)),
      ...files,
    ];
  },
  ranWith: [0],
  read: ({ stderr }, { files }) => {
    const { results } = readXml<{ results: { errors?: { error?: Problem[] }[] }[] }>(stderr, "results");
    const problems = results[0]?.errors?.[0]?.error ?? [];
    return problems
      .filter(({ severity }) => severity !== "information")
      .map((it) => diagnosticOf(it, files[0]));
  },
};

function diagnosticOf({ id, severity, msg, location: [at] = [] }: Problem, checked?: string): LintDiagnostic {
  if (GAVE_UP.test(id)) {
    const advice = "Define the macros that the file needs, or list it under ignore.";
    return unready(`it cannot parse ${checked}: ${id}`, advice, checked);
  }
  return {
    file: at?.file,
    line: Number(at?.line ?? 0),
    column: Number(at?.column) || undefined,
    level: severity === "error" ? "error" : "warning",
    rule: id,
    message: msg,
  };
}
