import { closest } from "fastest-levenshtein";
import type { Config, CustomTool } from "../config/config.ts";
import type { ChangedFile } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import { languageOf } from "../languages/index.ts";
import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { withPlaceholders } from "../platform/placeholders.ts";
import { readPackages } from "../projects/npm-packages.ts";
import { readRdjson } from "./formats/rdjson.ts";
import { readSarif } from "./formats/sarif.ts";
import { readCheckstyle } from "./formats/xml.ts";
import { lintScript } from "./javascript/lint-script.ts";
import type { LintDiagnostic, Linter, LinterOutput, UncheckedFile } from "./linter.ts";
import { EXIT_CODES, readLines } from "./output.ts";
import { isVendoredOrFixture } from "./plan.ts";
import { LINTERS } from "./registry.ts";
import { callsIn } from "./scripts.ts";

const READERS = { sarif: readSarif, checkstyle: readCheckstyle, rdjson: readRdjson };

/** The built-in linters as `lint.tools` switches them on and off, and then the project's own. */
export function configuredLinters(tools: Config["lint"]["tools"]): Linter[] {
  const fallback = lintScript(Object.keys(tools).filter((name) => tools[name] === "off"));
  const linters = new Map([...LINTERS, fallback].map((linter) => [linter.name, linter]));
  const own: Linter[] = [];
  for (const [name, choice] of Object.entries(tools)) {
    const builtIn = linters.get(name);
    // A project's own command for a built-in tool needs the same packages built.
    if (typeof choice === "object")
      own.push({ ...customLinter(name, choice), readsBuiltTypes: builtIn?.readsBuiltTypes });
    else if (!builtIn) throw unknown(name);
    else if (choice === "off") linters.delete(name);
    else linters.set(name, { ...builtIn, everywhere: true });
  }
  return [...linters.values(), ...own];
}

function unknown(name: string): UsageError {
  const nearest = closest(
    name,
    LINTERS.map((linter) => linter.name),
  );
  return new UsageError(
    `lint.tools names "${name}", which is no built-in tool.`,
    `Did you mean "${nearest}"? A tool of your own needs a command.`,
  );
}

/** Describes a tool from the configuration in the same way as a built-in linter. */
function customLinter(name: string, tool: CustomTool): Linter {
  const { command } = tool;
  const isShell = typeof command === "string";
  return {
    name,
    covers: tool.files,
    usedWhen: "always",
    isCustom: true,
    scope: command.includes("{files}") ? "files" : "project",
    // A script of the project's own is found by the shell, in the copy.
    program: isShell || command[0]?.includes("/") ? "sh" : (command[0] ?? ""),
    install: tool.install ?? `install ${name}, or correct lint.tools.${name}.command`,
    versionArgs: [],
    missingWhen: /^(\S*sh|env): .*(not found|No such file or directory)$/m,
    command: (invocation) => withPlaceholders(command, invocation),
    ranWith: EXIT_CODES,
    read: (output) => read(tool, output),
  };
}

function read({ format, pattern }: CustomTool, { stdout, stderr, report }: LinterOutput): LintDiagnostic[] {
  if (format) return READERS[format](report || stdout);
  return readLines(report || `${stdout}\n${stderr}`, new RegExp(pattern ?? ""));
}

/** Linters of JavaScript and TypeScript that have no built-in reader. */
const UNSUPPORTED = ["jshint", "tslint", "deno lint", "rome"];

/** The changed scripts of each package that lints with a tool which is not built in, and which no `lint` script has run. */
export async function findFilesOfUnsupportedLinters(
  changed: readonly ChangedFile[],
  tree: Tree,
  foldersOfLintScripts: readonly string[],
): Promise<UncheckedFile[]> {
  const files = changed
    .flatMap(({ path, after }) => (after && languageOf(path)?.family === "javascript" ? path : []))
    .filter((file) => !isVendoredOrFixture(file));
  if (files.length === 0) return [];
  return (await readPackages(tree)).flatMap(({ dir, scripts }) => {
    const script = Object.values(scripts).join("\n");
    const ran = foldersOfLintScripts.includes(dir) ? (scripts.lint ?? "") : "";
    const tool = UNSUPPORTED.find(
      (name) => !ran.includes(name) && callsIn(script, new RegExp(name)).length > 0,
    );
    const reason = `is linted with ${tool}, which is not built in`;
    return tool ? files.filter((file) => isWithin(dir, file)).map((file) => ({ file, reason })) : [];
  });
}
