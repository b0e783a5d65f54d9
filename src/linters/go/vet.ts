import { posix as path } from "node:path";
import { linesOf } from "../../core/text.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { planGoBuilds } from "../extra-builds.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { failedDownload, jsonObject, readLines, skippedFile, unexpected, unready } from "../output.ts";

/** By package, then by analyzer. */
type Report = Record<string, Record<string, { posn: string; message: string }[] | { error: string }>>;

const REPORT = /^\{\n[\s\S]*?^\}/gm;
const BUILD_ERROR =
  /^(?:vet: )?(?<file>\S.*?(?:\.go|go\.mod)):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.+)/;
const DOWNLOAD_FAILURE = /^.*: (Get "|reading https?:|module lookup disabled).*/m;
const MISSING_C_LIBRARY =
  /fatal error: .*(No such file|not found).*|.*not found in the pkg-config search path/;

/** Only -json names the analyzers. But with any flag, Go cannot use what the user's own runs have left in its cache. */
const PLAIN_FIRST = '"$0" vet "$@" >/dev/null 2>&1 || exec "$0" vet -json "$@"';

/** These also object to code that works. */
const ADVISORY = ["composites", "stdmethods", "unreachable", "unsafeptr"];

/** Prints the path of each file of a package that is compiled here. */
const COMPILED_FILES = ["GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles", "InvalidGoFiles"]
  .map((kind) => `{{range .${kind}}}{{$.Dir}}/{{println .}}{{end}}`)
  .join("");

export const goVet: Linter = {
  name: "go-vet",
  covers: ["*.go"],
  usedWhen: [{ file: "go.mod", isOfOneProject: true }],
  scope: "project",
  planExtraBuilds: planGoBuilds,
  program: "go",
  install: systemInstallCommand("go"),
  versionArgs: ["version"],
  command: ({ program, build, files }) => {
    const packages = build && !build.isWhole ? new Set(files.map((file) => path.dirname(file))) : ["./..."];
    return ["sh", "-c", PLAIN_FIRST, program, ...(build?.args ?? []), ...packages];
  },
  ranWith: [0, 1],
  read: ({ stdout, stderr }, { build }) => {
    const offline = failedDownload(stderr, DOWNLOAD_FAILURE, "go mod download");
    if (offline) return offline;
    const lacking = build && MISSING_C_LIBRARY.exec(stderr)?.[0];
    if (lacking) return [unready(lacking, "Install the C library that it needs.")];
    if (/^(go: )?no packages to vet/m.test(stderr))
      return [skippedFile(undefined, "it has no packages here")];
    // Older versions print the reports on stderr.
    const reports = `${stdout}\n${stderr}`.match(REPORT) ?? [];
    return [...buildErrors(stderr), ...reports.map(jsonObject<Report>).flatMap(findingsIn)];
  },
  // "./..." passes over folders such as _examples, and files for another platform or build tag.
  checkedFiles: {
    command: ({ program }) => [program, "list", "-e", "-find", "-f", COMPILED_FILES, "./..."],
    read: ({ code, stdout }) => (code === 0 ? linesOf(stdout).filter(Boolean) : undefined),
    reason: 'a build constraint or its path keeps the file out of "./..."',
  },
};

function buildErrors(stderr: string): LintDiagnostic[] {
  return readLines(stderr, BUILD_ERROR).map((said) => ({ ...said, rule: "compile", kind: "halt" }));
}

function findingsIn(report: Report): LintDiagnostic[] {
  return Object.values(report)
    .flatMap((analyzers) => Object.entries(analyzers))
    .flatMap(([rule, findings]) => {
      if (!Array.isArray(findings)) throw unexpected(findings.error);
      return findings.map(({ posn, message }) => {
        const [, file, line, column] = /^(.*?):(\d+)(?::(\d+))?$/.exec(posn) ?? [];
        const level = ADVISORY.includes(rule) ? "warning" : "error";
        return { file, line: Number(line ?? 0), column: Number(column) || undefined, level, rule, message };
      });
    });
}
