import { isYamlTemplate } from "../file-kinds.ts";
import type { Linter, LintInvocation } from "../linter.ts";
import { readLines, unexpected } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

const NAME = /yamllint/;
const LINE =
  /^(?<file>.+?):(?<line>\d+):(?<column>\d+): \[(?<level>\w+)\] (?<message>.+) \((?<rule>[\w-]+)\)$/;

/** These change what a file means. The other rules concern its looks. */
const FAULTS = new Set(["syntax", "key-duplicates", "anchors"]);

export const yamllint: Linter = {
  name: "yamllint",
  covers: ["*.{yml,yaml}"],
  accepts: (_file, text) => !isYamlTemplate(text),
  usedWhen: [{ file: "{.yamllint,.yamllint.yml,.yamllint.yaml}" }, ...scriptsRunning(NAME)],
  scope: "files",
  program: "yamllint",
  install: "pip install yamllint",
  versionArgs: ["--version"],
  command: (invocation) => commandWith("--format=parsable", invocation),
  checkedFiles: {
    command: (invocation) => commandWith("--list-files", invocation),
    read: ({ stdout }) => stdout.split("\n"),
  },
  ranWith: [0, 1],
  read: ({ stdout, stderr }) => {
    // A crash on one file exits as findings do, and leaves the later files unread.
    if (stderr.includes("Traceback")) throw unexpected(stderr);
    return readLines(stdout, LINE).map((said) => ({
      ...said,
      level: FAULTS.has(said.rule) ? said.level : "warning",
      kind: said.rule === "syntax" ? "halt" : undefined,
    }));
  },
  isStandard: (rule) => rule !== "syntax",
};

function commandWith(flag: string, { program, configText, files }: LintInvocation): string[] {
  const options = optionsAmong(argumentsIn(configText, NAME), ["-c", "--config-file", "-d", "--config-data"]);
  return [program, flag, ...options, ...files];
}
