import fs from "node:fs";
import path from "node:path";
import type { LintDiagnostic, Linter, LintInvocation } from "../linter.ts";
import { jsonObject } from "../output.ts";

interface Message {
  message: string;
  line: number | null;
  identifier?: string;
  tip?: string;
}

interface Report {
  /** An empty list when there are none. */
  files: Record<string, { messages: Message[] }>;
  errors: string[];
}

const CRASH = /^(Internal error|Child process|Reached internal errors)/;
const UNUSED_IGNORE = /^Ignored error pattern /;

export const phpstan: Linter = {
  name: "phpstan",
  covers: ["*.php"],
  usedWhen: [{ file: "{.,}phpstan.neon" }, { file: "{.,}phpstan.{neon.dist,dist.neon}" }],
  settings: [{ file: "phpstan-baseline.neon" }],
  scope: "project",
  program: "phpstan",
  programs: () => ["vendor/bin/phpstan", "phpstan"],
  install: "composer require --dev phpstan/phpstan",
  versionArgs: ["--version"],
  command: (invocation) => [
    invocation.program,
    "analyse",
    ...["--error-format=json", "--no-progress", "--no-interaction", "--memory-limit=-1"],
    ...pathsFor(invocation),
  ],
  ranWith: [0, 1],
  read: ({ stdout }) => {
    const { files, errors } = jsonObject<Report>(stdout);
    const crash = errors.find((error) => CRASH.test(error));
    if (crash) throw new Error(crash);
    return [
      ...Object.entries(files).flatMap(([file, { messages }]) =>
        messages.map((said) => diagnosticOf(file, said)),
      ),
      ...errors.map((message) => diagnosticOf(undefined, { message, line: null })),
    ];
  },
  isStandard: (rule) => !rule.endsWith(".notFound"),
};

/** Some projects name their paths on the command line instead of in the configuration. */
function pathsFor({ root, folder, configText }: LintInvocation): string[] {
  if (/^\s+paths!?:/m.test(configText)) return [];
  return ["src", "app", "lib"].filter((name) => fs.existsSync(path.join(root, folder, name)));
}

function diagnosticOf(file: string | undefined, { message, line, identifier, tip }: Message): LintDiagnostic {
  const isParseError = identifier === "phpstan.parse" || message.startsWith("Syntax error");
  return {
    // An error in a trait is reported once for each class that uses it.
    file: file?.replace(/ \(in context of .*\)$/, ""),
    line: Math.max(0, line ?? 0),
    level: UNUSED_IGNORE.test(message) ? "warning" : "error",
    rule: identifier ?? "error",
    message,
    advice: tip?.replace(/<\/?(fg=\w+)?>/g, ""),
    kind: isParseError ? "halt" : undefined,
  };
}
