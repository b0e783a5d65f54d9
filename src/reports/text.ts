import type { ChangeSummary, Verdict } from "../core/verdict.ts";
import { withoutCommand } from "./sanitize.ts";
import { closing } from "./text/closing.ts";
import { findingSections } from "./text/findings.ts";
import { gateTable } from "./text/gates.ts";
import { modelUse, remarkSections } from "./text/remarks.ts";
import { hanging, paint, spaced, type TerminalStyle } from "./text/style.ts";
import { comparison } from "./wording.ts";

/** The verdict for a person at a terminal or reading a log. Ends with a newline. */
export function renderText(verdict: Verdict, style: TerminalStyle): string {
  const lines = spaced([
    header(verdict.change, style),
    verdict.change.files > 0 ? gateTable(verdict.gates, style) : [],
    findingSections(verdict.findings, style),
    remarkSections(verdict, style),
    [...modelUse(verdict.review, style), ...closing(verdict, style)],
  ]);
  return lines.map((line) => `${withoutCommand(line).trimEnd()}\n`).join("");
}

function header(change: ChangeSummary, style: TerminalStyle): string[] {
  const lines = hanging(style, "", `Proofmark · ${comparison(change)}`);
  return lines.map((line) => paint(style, "bold", line));
}
