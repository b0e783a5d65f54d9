import path from "node:path";
import { table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter, LinterOutput, LintInvocation } from "../linter.ts";
import { unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";
import {
  itemsIn,
  moduleGlobs,
  pathGlob,
  readFileFilter,
  readToolSettings,
  regexMatcher,
} from "./file-filter.ts";
import { findImporters } from "./importers.ts";

const NAME = /mypy/;
const SETTINGS_FILE = /(mypy\.ini|pyproject\.toml|setup\.cfg)$/;
const SWITCH =
  /^--((no-)?(strict|warn-|implicit-)|(dis)?allow-|check-untyped|ignore-missing|explicit-package)/;
const ERROR = /^(.+?)(?::(\d+)(?::(\d+))?(?::\d+:\d+)?)?: error: (.+?)(?: {2}\[([\w-]+)\])?$/;
const ADVICE = /: note: (?:Hint: )?((?:"python3 -m pip|Consider|Use|Perhaps|Did you|Maybe) .*)/;
const STOPPED = 2;
/** What sound code gets when a package that it imports is absent, and so has the type Any. */
const FOR_WANT_OF_TYPES =
  /\[(no-any-return|no-any-unimported|unused-ignore|untyped-decorator)\]$|Untyped decorator|\(has type "Any"\)/;

/** mypy trusts its cache by a file's size and second, so the next tree must not be checked out within this one. */
const FOR_A_SECOND = ["sh", "-c", 'sleep 1 & "$@"; code=$?; wait; exit $code', "sh"] as const;

export const mypy: Linter = {
  name: "mypy",
  covers: ["*.{py,pyi}"],
  usedWhen: [
    { file: "{,.}mypy.ini" },
    { file: "pyproject.toml", section: table("tool.mypy") },
    { file: "setup.cfg", section: (text) => text.match(/^\[mypy[\]-].*(\n(?!\[).*)*/gm)?.join("\n") },
    ...scriptsRunning(NAME),
  ],
  calledAs: NAME,
  scope: "files",
  findDependents: findImporters,
  readFileFilter: async (job, tree) => {
    const { files, packages, modules, exclude } = await readToolSettings("mypy", job, tree);
    const include = [
      ...itemsIn(files).map(pathGlob),
      ...[packages, modules].flatMap(itemsIn).flatMap(moduleGlobs),
    ];
    return readFileFilter("mypy", job, tree, { include, excludes: regexMatcher(exclude) });
  },
  program: "mypy",
  install: "pip install mypy",
  addOns: /^types-|-stubs$/,
  versionArgs: ["--version"],
  command: (invocation) => [
    ...FOR_A_SECOND,
    invocation.program,
    ...scriptedOptions(invocation),
    ...[
      "--no-pretty",
      "--no-color-output",
      "--hide-error-context",
      "--show-error-codes",
      "--show-column-numbers",
    ],
    // A mypy that is installed apart from the project would not see its packages.
    "--python-executable=python3",
    `--cache-dir=${path.join(invocation.cache, "mypy", invocation.folder)}`,
    // It refuses a module together with its stub.
    ...invocation.files.filter((file) => !invocation.files.includes(`${file}i`)),
  ],
  // It looks for stubs where the project's interpreter would.
  env: ({ addOnFolder }) => (addOnFolder ? { PYTHONPATH: addOnFolder } : {}),
  ranWith: [0, 1, STOPPED],
  read,
  isStandard: (rule) => !/^(name-defined|attr-defined|unused-ignore)$/.test(rule),
};

/** A project with no settings file has its settings in the call. */
function scriptedOptions({ config = "", configText }: LintInvocation): string[] {
  const words = SETTINGS_FILE.test(config) ? [] : argumentsIn(configText, NAME);
  return [
    ...optionsAmong(words, ["--config-file", "--python-version", "--follow-imports", "--disable-error-code"]),
    ...words.filter((word) => SWITCH.test(word)),
  ];
}

function read({ code, stdout, stderr }: LinterOutput): LintDiagnostic[] {
  const lines = `${stdout}\n${stderr}`.split("\n");
  const lacksPackage = lines.some((text) => /\[import(-[\w-]+)?\]$/.test(text));
  return lines.flatMap((text, index): LintDiagnostic | [] => {
    const [, file, line, column, message, rule = "error"] = ERROR.exec(text) ?? [];
    if (!file || !message) return [];
    if (code === STOPPED && !(line && /\.pyi?$/.test(file))) {
      return unready(
        message,
        'Install its plug-ins, or say what it checks with "files" or "exclude" in its settings.',
      );
    }
    const advice = ADVICE.exec(lines[index + 1] ?? "")?.[1];
    const said = { file, line: Number(line ?? 0), column: Number(column ?? 0), rule, message, advice };
    // Stubs are often installed for mypy alone, as by pre-commit's additional_dependencies.
    if (/^import(-|$)/.test(rule)) return { ...said, level: "warning", kind: "unresolved" };
    if (lacksPackage && FOR_WANT_OF_TYPES.test(text)) return { ...said, level: "warning" };
    return { ...said, level: "error", kind: code === STOPPED ? "halt" : undefined };
  });
}
