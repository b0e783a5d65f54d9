// For a step of GitHub Actions: workflow commands that annotate the change, a log, and the job's summary.
import type { Finding } from "../core/finding.ts";
import { groupBy } from "../core/lists.ts";
import { clip, count } from "../core/text.ts";
import type { Verdict } from "../core/verdict.ts";
import { joinedWithin } from "./markdown/blocks.ts";
import { groupBySeverity, severitySection } from "./markdown/findings.ts";
import { summaryBlocks } from "./markdown/summary.ts";
import { sanitizeLine, sanitizeLines } from "./sanitize.ts";
import type { TerminalStyle } from "./text/style.ts";
import { renderText } from "./text.ts";
import { faultsIn, gapsOf, levelOf, messageFor } from "./wording.ts";

interface Annotation {
  level: "error" | "warning" | "notice";
  title: string;
  message: string;
  file?: string;
  line?: number;
}

/** A step shows so many of each level, and drops the rest in silence. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_TITLE = 255;
const LONGEST_MESSAGE = 4000;
const SUMMARY_BYTES = 1024 * 1024;

export function renderGithub(verdict: Verdict, style: TerminalStyle): string {
  return annotationsOf(verdict).map(commandFor).join("") + renderText(verdict, style);
}

/** Markdown to follow the `used` bytes that the step's summary has. GitHub shows nothing of one that is too long. */
export function renderJobSummary(verdict: Verdict, used: number): string {
  const grades = groupBySeverity(verdict.findings).filter(({ numbered }) => numbered.length > 0);
  const blocks = [...summaryBlocks(verdict, []), ...grades.flatMap(severitySection)];
  const lead = used > 0 ? "\n\n" : "";
  const summary = joinedWithin(blocks, SUMMARY_BYTES - used - lead.length);
  return summary && lead + summary;
}

function annotationsOf(verdict: Verdict): Annotation[] {
  const { gates, findings } = verdict;
  // One annotation each, so that what went unchecked is never crowded out, and crowds out little.
  const unchecked: Annotation[] = [
    { level: "error", title: "Proofmark could not decide", message: faultsIn(verdict).join("\n") },
    {
      level: "warning",
      title: "Proofmark could not check everything",
      message: gates.flatMap(gapsOf).join("\n"),
    },
  ];
  const wanted = [...unchecked.filter(({ message }) => message), ...findings.map(annotationFor)];
  const { error = [], warning = [], notice = [] } = Object.fromEntries(groupBy(wanted, ({ level }) => level));
  if ([error, warning, notice].every(({ length }) => length <= MOST_OF_A_LEVEL)) {
    return [...error, ...warning, ...notice];
  }
  const shown = [
    ...error.slice(0, MOST_OF_A_LEVEL),
    ...warning.slice(0, MOST_OF_A_LEVEL),
    ...notice.slice(0, MOST_OF_A_LEVEL - 1),
  ];
  const message = `GitHub has no room to annotate ${count(wanted.length - shown.length, "more finding")}. See the job summary.`;
  return [...shown, { level: "notice", title: "Proofmark found more", message }];
}

function annotationFor(finding: Finding): Annotation {
  const { severity, gate, rule, id, file, line } = finding;
  const level = levelOf(finding);
  return {
    level: level === "note" ? "notice" : level,
    title: `${severity} · ${gate} · ${rule} · ${id}`,
    message: messageFor(finding),
    file,
    line,
  };
}

function commandFor({ level, title, message, file = "", line = 0 }: Annotation): string {
  const properties = Object.entries({
    file: sanitizeLine(file),
    line: file && line > 0 ? String(line) : "",
    title: clip(sanitizeLine(title), LONGEST_TITLE),
  }).flatMap(([name, value]) => (value ? `${name}=${value.replace(/[%:,]/g, encodeURIComponent)}` : []));
  const data = clip(sanitizeLines(message).join("\n"), LONGEST_MESSAGE).replace(/[%\n]/g, encodeURIComponent);
  return `::${level} ${properties.join(",")}::${data}\n`;
}
