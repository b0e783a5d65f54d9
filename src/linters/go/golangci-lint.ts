import path from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { mention } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter, LintInvocation } from "../linter.ts";
import { jsonObject, skippedFile, unexpected, unready } from "../output.ts";
import { isOlder } from "../versions.ts";

interface Issue {
  FromLinter: string;
  Text: string;
  Severity?: string;
  Pos: { Filename: string; Line: number; Column: number };
}

/** Unless the project sets severities, these linters' findings are errors, and the others' are warnings. */
const FINDS_BUGS =
  /^(bodyclose|durationcheck|errcheck|errorlint|gosec|govet|ineffassign|makezero|nilerr|rowserrcheck|sqlclosecheck|unused)$/;

const NOTHING_TO_BUILD = /build constraints exclude all Go files|no go files to analyze/;

// Neither major version reads the other's configuration.
const TOO_NEW = unready(
  "its configuration is for version 1, and a later version is installed",
  'Install version 1, or convert the configuration with "golangci-lint migrate".',
);
const TOO_OLD = unready(
  "its configuration is for version 2, and version 1 is installed",
  "Install version 2.",
);
/** It has a type checker of its own, which cannot read the standard library of a much later Go. */
const CANNOT_COMPILE = unready(
  "it cannot compile the code",
  'Fix what "go vet" reports. If that is nothing, use a golangci-lint that is new enough for your Go.',
);

/** A configuration may ask for fixes, for a sample of the findings, or for those since some commit. */
const EVERYTHING_UNFIXED = [
  "--fix=false",
  "--max-issues-per-linter=0",
  "--max-same-issues=0",
  "--uniq-by-line=false",
  "--new=false",
  "--new-from-rev=",
];

export const golangciLint: Linter = {
  name: "golangci-lint",
  covers: ["*.go"],
  usedWhen: [
    { file: ".golangci.{yml,yaml,toml,json}" },
    { file: "{Makefile,.pre-commit-config.yaml}", section: mention(/golangci-lint/) },
    { file: ".github/workflows/*.{yml,yaml}", section: mention(/golangci-lint/) },
  ],
  scope: "folder",
  program: "golangci-lint",
  install: systemInstallCommand("golangci-lint"),
  goPackage: (version) =>
    `github.com/golangci/golangci-lint${isOlder(version, "2") ? "" : "/v2"}/cmd/golangci-lint`,
  versionArgs: ["--version"],
  readsVersion: true,
  misfit: ({ version, config = "", configText }) => {
    if (!version || !config.includes(".golangci.")) return undefined;
    const isForVersion2 = /\bversion"?\s*[:=]\s*["']?2/.test(configText);
    if (isOlder(version, "2")) return isForVersion2 ? TOO_OLD : undefined;
    return isForVersion2 ? undefined : TOO_NEW;
  },
  command: (run) => [
    run.program,
    "run",
    ...outputArgs(run),
    ...EVERYTHING_UNFIXED,
    "--allow-parallel-runners",
    ".",
  ],
  // Its cache holds absolute paths, so one that is shared with the user's checkout would report on that.
  env: ({ cache }) => ({ GOLANGCI_LINT_CACHE: path.join(cache, "golangci-lint") }),
  ranWith: [0, 1, 3, 5, 7],
  read: ({ code, stdout, stderr, report }, { files }) => {
    if (NOTHING_TO_BUILD.test(stderr))
      return files.map((file) => skippedFile(file, "build constraints exclude the file"));
    if (code > 1) throw unexpected(stderr);
    const said = (jsonObject<{ Issues?: Issue[] | null }>(report || stdout).Issues ?? []).map(diagnosticOf);
    return said.some(({ rule }) => rule === "typecheck") ? [CANNOT_COMPILE] : said;
  },
  isStandard: () => true,
};

function outputArgs({ version, report }: LintInvocation): string[] {
  if (isOlder(version, "1.44")) return ["--out-format=json"];
  if (isOlder(version, "2")) return [`--out-format=json:${report}`];
  const paths = isOlder(version, "2.1") ? [] : ["--path-mode=abs"];
  return [`--output.json.path=${report}`, ...paths, "--new-from-merge-base="];
}

function diagnosticOf({ FromLinter: rule, Text: message, Severity, Pos }: Issue): LintDiagnostic {
  const isBug = FINDS_BUGS.test(rule) || /^SA\d+:/.test(message);
  const isError = Severity ? /^(error|high)$/i.test(Severity) : isBug;
  const level = isError ? "error" : "warning";
  return { file: Pos.Filename, line: Pos.Line, column: Pos.Column, level, rule, message };
}
