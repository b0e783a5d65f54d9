// Finds which files a project gives to a Python checker. The checkers take any file that is named, while many
// projects check only a part of their code.
import { posix as path } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parseDocument } from "yaml";
import { matcher } from "../../core/globs.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { fromRoot, table } from "../../projects/sections.ts";
import type { LintJob } from "../linter.ts";
import { callsIn, SCRIPT_FILES } from "../scripts.ts";

type FileFilter = (file: string) => boolean;

interface Filters {
  files?: unknown;
  exclude?: unknown;
}

interface PreCommitHook extends Filters {
  id?: string;
  entry?: string;
  args?: string[];
  pass_filenames?: boolean;
}

interface PreCommitConfig extends Filters {
  repos?: { hooks?: PreCommitHook[] }[];
}

const PRE_COMMIT = ".pre-commit-config.yaml";
const SCRIPTS = [...SCRIPT_FILES, "{noxfile.py,pyproject.toml}", "scripts/{lint,check,type}*"];
/** A word, or an option with the value that would otherwise pass for a path to check. */
const ARGUMENT = /(?:(?<![\w-])(-p|--package|--(?:extend-)?exclude)[\s="',]+)?([\w./*-]+)/g;

/** A filter for the files that a tool's settings, scripts and pre-commit hooks name. If they name none, all pass. */
export async function readFileFilter(
  tool: string,
  { folder }: LintJob,
  tree: Tree,
  settings: { include: string[]; excludes: FileFilter },
): Promise<FileFilter> {
  const paths = [...(await tree.paths())]
    .map((file) => path.relative(`/${folder}`, `/${file}`))
    .filter((file) => !file.startsWith("../"));
  const names = paths.filter(matcher(SCRIPTS.map(fromRoot)));
  const scripts = await tree.readAll(names.map((name) => path.join(folder, name)));
  const sources = paths.filter((file) => /\.pyi?$/.test(file));
  const named = [...scripts.values()].flatMap((script) => globsIn(script, tool));
  const given = [...settings.include, ...named].map((glob) => matcher([glob]));
  const hooks = hooksIn(scripts.get(path.join(folder, PRE_COMMIT)) ?? "", tool);
  const takers = [...given, ...hooks].filter((takes) => sources.some(takes));
  return (file) => !settings.excludes(file) && (takers.length === 0 || takers.some((takes) => takes(file)));
}

/** A path that a tool is given, as a glob. */
export function pathGlob(written: string): string {
  const plain = path.normalize(written);
  return /^\.?\/?$/.test(plain) ? "." : fromRoot(plain);
}

/** A package or a module that a tool is given, as globs. */
export function moduleGlobs(name: string): string[] {
  const stem = `**/${name.replaceAll(".", "/")}`;
  return [stem, `${stem}.{py,pyi}`];
}

/** Every word that may name what to check. Those that match no source are dropped later. */
function globsIn(script: string, tool: string): string[] {
  const calls = callsIn(script, new RegExp(tool)).map((call) => call.slice(tool.length));
  // The rest are hooks, and lists that merely hold the tool's name.
  const commands = calls.filter((rest) => /^(["'],)? +\S.*$/.test(rest.trimEnd()));
  return commands.flatMap((rest) =>
    [...rest.matchAll(ARGUMENT)].flatMap(([, option, word = ""]) => {
      if (option) return option.endsWith("exclude") ? [] : moduleGlobs(word);
      return word === "/" ? [] : pathGlob(word);
    }),
  );
}

function hooksIn(text: string, tool: string): FileFilter[] {
  try {
    const all: PreCommitConfig = parseDocument(text).toJS();
    const hooks = (all.repos ?? []).flatMap((repo) => repo.hooks ?? []);
    return hooks
      .filter(({ id }) => id === tool)
      .map(({ entry = tool, args = [], ...hook }) =>
        hook.pass_filenames === false
          ? matcher(globsIn([entry, ...args].join(" "), tool))
          : (file) => passes(all, file) && passes(hook, file),
      );
  } catch {
    // Absent, or for pre-commit itself to complain of.
    return [];
  }
}

function passes({ files, exclude }: Filters, file: string): boolean {
  return (!files || regexMatcher(files)(file)) && !regexMatcher(exclude)(file);
}

/** Searches a path for any of a setting's Python regular expressions. One that cannot be read finds nothing. */
export function regexMatcher(setting: unknown): FileFilter {
  const patterns = stringsIn(setting).flatMap((written) => {
    const source = written.includes("(?x)") ? written.replace(/\(\?x\)|\s|#.*/g, "") : written;
    try {
      return new RegExp(source);
    } catch {
      return [];
    }
  });
  return (file) => patterns.some((pattern) => pattern.test(file));
}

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
