import { distinctBy } from "../../core/lists.ts";
import type { LintDiagnostic, LinterOutput } from "../linter.ts";
import { jsonObject, unexpected } from "../reading.ts";
import { failedDownload, skippedFile } from "../unready.ts";

interface CargoEvent {
  reason?: string;
  target?: { kind: string[]; src_path: string };
  message?: Message;
}

interface Message {
  level: string;
  message: string;
  code: { code: string } | null;
  spans: Span[];
  children: Message[];
}

interface Span {
  file_name: string;
  line_start: number;
  column_start: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

const DOWNLOAD_FAILURE = /(?<=^error: )failed to (download|get `).*/m;
const NEEDS_NIGHTLY = "E0554";

/** Reads what Cargo prints under `--message-format=json`. */
export function readCargo({ stdout, stderr }: LinterOutput): LintDiagnostic[] {
  const offline = failedDownload(stderr, DOWNLOAD_FAILURE, "cargo fetch");
  if (offline) return offline;
  const entries = (stdout.match(/^\{"reason".*/gm) ?? []).map(jsonObject<CargoEvent>);
  if (!entries.some(({ reason }) => reason === "build-finished")) throw unexpected(stdout);
  if (/^error: failed to run custom build command/m.test(stderr)) throw unexpected(stderr);
  const said = entries.flatMap(diagnosticsOf);
  // A library is compiled twice, with and without its tests.
  return distinctBy(said, JSON.stringify);
}

function diagnosticsOf({ message: said, target }: CargoEvent): LintDiagnostic[] {
  if (!said || !/^(error|warning)/.test(said.level)) return [];
  if (/^aborting due to|^\d+ warnings? emitted/.test(said.message)) return [];
  const rule = said.code?.code ?? "compile";
  if (rule === NEEDS_NIGHTLY && target?.kind.includes("bench")) {
    return [skippedFile(target.src_path, "it needs a nightly compiler")];
  }
  const primary = said.spans.find((span) => span.is_primary);
  const span = primary && callSiteOf(primary);
  const isError = said.level !== "warning";
  return [
    {
      file: span?.file_name,
      line: span?.line_start,
      column: span?.column_start,
      level: isError ? "error" : "warning",
      rule,
      message: [said.message, primary?.label].filter(Boolean).join("\n"),
      advice: said.children.find(({ level, message }) => level === "help" && !isBoilerplate(message))
        ?.message,
      // The crates that depend on this one are not compiled.
      kind: isError ? "halt" : undefined,
    },
  ];
}

/** An error inside a macro belongs where the macro is used. */
function callSiteOf(span: Span): Span {
  return span.expansion ? callSiteOf(span.expansion.span) : span;
}

function isBoilerplate(help: string): boolean {
  return /^(for further information|to override|try$)/.test(help);
}
