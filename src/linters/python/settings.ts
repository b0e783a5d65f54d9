import { parse as parseJson } from "jsonc-parser";
import type { Tree } from "../../platform/git/tree.ts";
import { table } from "../../projects/sections.ts";
import type { LintJob } from "../linter.ts";

export type PythonToolSettings = Record<string, unknown>;

/** What a job's marker sets for a tool. Nothing if it is a script, or cannot be read, which the tool will report. */
export async function readToolSettings(
  tool: string,
  { config = "" }: LintJob,
  tree: Tree,
): Promise<PythonToolSettings> {
  const text = (config && (await tree.read(config))) || "";
  if (config.endsWith(".json")) return parseJson(text, [], { allowTrailingComma: true }) ?? {};
  if (!config.endsWith(".toml")) return iniValues(table(tool)(text) ?? "");
  const { parse } = await import("smol-toml");
  try {
    return (parse(text).tool as Record<string, PythonToolSettings> | undefined)?.[tool] ?? {};
  } catch {
    return {};
  }
}

/** An indented line adds to the value above it. */
function iniValues(section: string): PythonToolSettings {
  const entries = section.replace(/^[ \t]*[#;].*\n?/gm, "").matchAll(/^([\w-]+) *[=:](.*(?:\n[ \t].*)*)/gm);
  return Object.fromEntries(
    [...entries].map(([, key = "", value = ""]) => [key.replaceAll("-", "_"), value.trim()]),
  );
}

/** A setting that is one string, or a list of them. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && item !== "");
}

/** The same, where a string may itself be a list, set apart by commas or white space. */
export function itemsIn(value: unknown): string[] {
  return stringsIn(value).flatMap((text) => text.match(/[^\s,]+/g) ?? []);
}
