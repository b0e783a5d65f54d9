import fs from "node:fs/promises";
import path from "node:path";
import { Option } from "commander";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Verdict } from "../core/verdict.ts";
import { renderReport } from "../pipeline/render.ts";
import { FORMATS, type Format } from "../reports/formats.ts";
import { styleFor } from "./terminal.ts";

export interface OutputFlags {
  json?: boolean;
  format: Format;
  output?: string;
}

export function outputOptions(): Option[] {
  return [
    new Option("--json", "print one JSON document and nothing else"),
    new Option("--format <format>", "the report's format").choices(Object.keys(FORMATS)).default("text"),
    new Option("--output <file>", "write the report to a file, and the usual output to the terminal"),
  ].map((option) => option.helpGroup("Output:"));
}

export async function writeVerdict(verdict: Verdict, { json, format, output }: OutputFlags): Promise<void> {
  const printed = json ? "json" : output === undefined ? format : "text";
  if (output !== undefined)
    await save(output, await renderReport(verdict, json && format === "text" ? "json" : format));
  process.stdout.write(await renderReport(verdict, printed, styleFor(process.stdout)));
}

async function save(file: string, report: string): Promise<void> {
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
