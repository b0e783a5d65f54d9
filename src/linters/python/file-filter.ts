// Python's checkers take whatever file is named, while projects often hold only a part of their code to them.
import { posix as path } from "node:path";
import { parseDocument } from "yaml";
import { matcher } from "../../core/globs.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { fromRoot } from "../../projects/sections.ts";
import type { LintJob } from "../linter.ts";
import { callsIn, SCRIPT_FILES } from "../scripts.ts";
import { stringsIn } from "./settings.ts";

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

/** What a tool's settings, the scripts that call it and its pre-commit hooks give it. If none says, everything. */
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
