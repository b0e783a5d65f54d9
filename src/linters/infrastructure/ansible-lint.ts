import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray, unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

/** An issue in Code Climate's format. */
interface Issue {
  check_name: string;
  severity: string;
  description: string;
  content?: { body: string };
  location: {
    path: string;
    lines?: { begin: number };
    positions?: { begin: { line: number; column: number } };
  };
}

const NAME = /ansible-lint/;
const ANSIBLE_FOLDER =
  /(^|\/)(ansible|roles|playbooks|tasks|handlers|defaults|vars|meta|(group|host)_vars)\//;
const PLAY = /^[- ] +(hosts|(ansible\.builtin\.)?import_playbook):/m;

const HALT = /^(syntax-check|load-failure|parser-error)/;
const FAULT = /^(schema|jinja\[invalid\]|yaml\[key-duplicates\])/;

/** A name with dots comes from Galaxy, unless it is built in. */
const NOT_INSTALLED = /(resolve module\/action|the role) '(?!ansible\.builtin\.)\w+\.[\w.-]+'/i;

export const ansibleLint: Linter = {
  name: "ansible-lint",
  covers: ["*.{yml,yaml}"],
  accepts: (file, text) => ANSIBLE_FOLDER.test(file) || PLAY.test(text),
  usedWhen: [
    { file: "{.ansible-lint,.ansible-lint.yml,.ansible-lint.yaml}" },
    { file: ".config/ansible-lint.{yml,yaml}" },
    ...scriptsRunning(NAME),
  ],
  settings: [{ file: ".ansible-lint-ignore" }],
  // A file that is named is checked even if it is excluded, and without the role that it is part of.
  scope: "project",
  program: "ansible-lint",
  install: "pip install ansible-lint",
  versionArgs: ["--offline", "--version"],
  command: ({ program, configText }) => [
    program,
    "--offline",
    "--fix=none",
    "--format=codeclimate",
    ...optionsAmong(argumentsIn(configText, NAME), ["-c", "--config-file", "--profile"]),
  ],
  env: () => ({ ANSIBLE_LINT_SKIP_SCHEMA_UPDATE: "1", GITHUB_ACTIONS: undefined }),
  ranWith: [0, 2],
  read: ({ code, stdout }) =>
    code === 0 && !stdout.trim() ? [] : jsonArray<Issue>(stdout).map(diagnosticOf),
  isStandard: (rule) => !HALT.test(rule),
};

function diagnosticOf({ check_name: rule, severity, description, content, location }: Issue): LintDiagnostic {
  const message = [description, content?.body].filter(Boolean).join("\n");
  if (NOT_INSTALLED.test(message)) {
    const advice =
      'Install the project\'s roles and collections with "ansible-galaxy install -r requirements.yml".';
    return unready(message, advice);
  }
  // Rules on the project's warn_list, and files in its ignore file, are "minor".
  const isFault = (HALT.test(rule) || FAULT.test(rule)) && severity !== "minor";
  return {
    file: location.path,
    line: location.positions?.begin.line ?? location.lines?.begin,
    level: isFault ? "error" : "warning",
    rule,
    message,
    kind: HALT.test(rule) ? "halt" : undefined,
  };
}
