import { count } from "../../core/text.ts";
import { sanitizeLines } from "../../reports/sanitize.ts";
import { hanging, MARKS, paint, spaced, type TerminalStyle } from "../../reports/text/style.ts";
import type { DoctorCheckResult } from "./doctor.ts";
import type { InitResult } from "./init.ts";

const MARK_OF = { pass: MARKS.PASS, warn: MARKS.WARN, fail: MARKS.FAIL, skip: MARKS.SKIP };

export function renderChecks(checks: readonly DoctorCheckResult[], style: TerminalStyle): string {
  const width = Math.max(...checks.map(({ id }) => id.length));
  const rows = checks.flatMap(({ id, status, evidence, remedy, healed }) => {
    const { symbol, tone } = MARK_OF[status];
    const lead = `  ${symbol} ${id.padEnd(width)}  `;
    const indent = " ".repeat(lead.length);
    const [first = "", ...rest] = hanging(style, lead, healed ? `Repaired. ${evidence}` : evidence);
    const lines = [first.replace(symbol, paint(style, tone, symbol)), ...rest];
    if (!remedy) return lines;
    // A command is never wrapped, so that it can be copied.
    const command = paint(style, "cyan", sanitizeLines(remedy.command).join(" "));
    return [...lines, ...hanging(style, `${indent}→ `, remedy.description), `${indent}  ${command}`];
  });
  return page([rows, [summaryOf(checks)]]);
}

function summaryOf(checks: readonly DoctorCheckResult[]): string {
  const having = (wanted: DoctorCheckResult["status"]): number =>
    checks.filter(({ status }) => status === wanted).length;
  const tally = `${count(having("fail"), "problem")}, ${count(having("warn"), "warning")}.`;
  const fixable = checks.filter((check) => check.fixable && check.healed === undefined).map(({ id }) => id);
  return fixable.length > 0
    ? `${tally} Nothing was changed; "proofmark doctor --fix" repairs: ${fixable.join(", ")}.`
    : tally;
}

/** Empty when nothing was done. */
export function renderInit({ done, next, paste }: InitResult, style: TerminalStyle): string {
  if (done.length === 0) return "";
  const steps = next.flatMap((step, index) => hanging(style, `  ${index + 1}. `, step));
  return page([
    done.map((step) => `  ${paint(style, "green", MARKS.PASS.symbol)} ${step}`),
    [paint(style, "bold", "Next"), ...steps],
    paste
      ? [paint(style, "bold", `Paste this into ${paste.files.join(" and ")}:`), "", paste.text.trimEnd()]
      : [],
  ]);
}

function page(blocks: string[][]): string {
  return `${spaced(blocks).join("\n")}\n`;
}
