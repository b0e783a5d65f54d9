import { posix as path } from "node:path";
import { isWithin } from "../../platform/folders.ts";
import type { LintDiagnostic, Linter, LintInvocation } from "../linter.ts";
import { jsonObject } from "../output.ts";

interface Message {
  message: string;
  source: string;
  type: "ERROR" | "WARNING";
  line: number;
  column: number;
  fixable: boolean;
}

/** Standards call a misplaced brace an error too. These sniffs are about what the code does. */
const ABOUT_BEHAVIOUR =
  /^PHPCompatibility\.|\.(Security|DB|CodeAnalysis)\.|\.PHP\.(Syntax|Eval|\w+Functions)\./;

export const phpcs: Linter = {
  name: "phpcs",
  covers: ["*.php"],
  usedWhen: [{ file: "{.,}phpcs.xml" }, { file: "{.,}phpcs.xml.dist" }],
  scope: "files",
  program: "phpcs",
  programs: () => ["vendor/bin/phpcs", "phpcs"],
  install: "composer require --dev squizlabs/php_codesniffer",
  versionArgs: ["--version"],
  command: (invocation) => [
    invocation.program,
    "-q",
    "--no-cache",
    "--report=json",
    ...filesInScope(invocation),
  ],
  checkedFiles: { read: ({ stdout }) => Object.keys(jsonObject<{ files: object }>(stdout).files) },
  ranWith: [0, 1, 2, 3],
  read: ({ stdout }) =>
    Object.entries(jsonObject<{ files: Record<string, { messages: Message[] }> }>(stdout).files).flatMap(
      ([file, { messages }]) => messages.map((message) => diagnosticOf(file, message)),
    ),
  isStandard: (rule) => !rule.startsWith("PHPCompatibility."),
};

/** Files that are named override the ruleset's own list. If none is left, that list is checked. */
function filesInScope({ files, configText }: LintInvocation): string[] {
  const listed = [...configText.replace(/<!--.*?-->/gs, "").matchAll(/<file>\s*([^<]+?)\s*<\/file>/g)];
  const places = listed.map(([, place = ""]) => path.normalize(`${place}/`).slice(0, -1));
  if (places.length === 0) return files;
  return files.filter((file) => places.some((place) => isWithin(place, path.normalize(file))));
}

function diagnosticOf(
  file: string,
  { message, source, type, line, column, fixable }: Message,
): LintDiagnostic {
  return {
    file,
    line,
    column,
    level: type === "ERROR" && ABOUT_BEHAVIOUR.test(source) ? "error" : "warning",
    rule: source,
    message,
    advice: fixable ? 'Run "phpcbf" on the file' : undefined,
  };
}
