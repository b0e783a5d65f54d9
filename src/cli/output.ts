import fs from "node:fs/promises";
import path from "node:path";
import { Option } from "commander";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Verdict } from "../core/verdict.ts";
import { renderReport } from "../pipeline/verdicts/render.ts";
import { FORMATS, type Format, formatOf } from "../reports/formats.ts";
import { jsonOption } from "./command.ts";
import { say } from "./print.ts";
import { styleFor } from "./terminal.ts";

export interface OutputFlags {
  json?: boolean;
  format?: Format;
  output?: string;
}

export function outputOptions(): Option[] {
  return [
    jsonOption(),
    new Option(
      "--format <format>",
      "the report's format: text, unless the file's extension names another",
    ).choices(Object.keys(FORMATS)),
    new Option("--output <file>", "write the report to a file"),
  ].map((option) => option.helpGroup("Output:"));
}

/** The one way that a command prints a verdict. `brief` stands in for the text report on stdout, unless it is empty. */
export async function writeVerdict(verdict: Verdict, flags: OutputFlags, brief = ""): Promise<void> {
  const { json, format, output } = flags;
  const printed = json ? "json" : output === undefined ? (format ?? "text") : "text";
  if (output !== undefined) {
    const named = format ?? formatOf(output) ?? "text";
    await save(output, await renderReport(verdict, json && named === "text" ? "json" : named));
  }
  const isBrief = brief !== "" && printed === "text";
  process.stdout.write(isBrief ? brief : await renderReport(verdict, printed, styleFor(process.stdout)));
  if (format === "github") await appendJobSummary(verdict);
}

/** The verdict is already given, so a failure here is only mentioned. */
async function appendJobSummary(verdict: Verdict): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const { renderJobSummary } = await import("../reports/github.ts");
  const { size } = await fs.stat(file).catch(() => ({ size: 0 }));
  const summary = renderJobSummary(verdict, size);
  const warn = (cause: unknown): void => say(`The job summary was not written: ${messageOf(cause)}.`);
  if (summary) await fs.appendFile(file, summary).catch(warn);
  else warn("this step has filled it");
}

export async function save(file: string, report: string): Promise<void> {
  try {
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, report);
  } catch (error) {
    throw new UsageError(
      `Cannot write the report: ${messageOf(error)}.`,
      "Give --output a file that you can write.",
    );
  }
}
