import { posix as path } from "node:path";
import { matcher } from "../core/globs.ts";
import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { LinterMarker, LintJob, ScriptedOptions } from "./linter.ts";

export const SCRIPT_FILES = [
  "{Makefile,GNUmakefile,makefile,justfile,Justfile,CMakeLists.txt}",
  "package.json",
  ".pre-commit-config.yaml",
  ".github/workflows/*.{yml,yaml}",
  "{.gitlab-ci.yml,Taskfile.yml,Taskfile.yaml,tox.ini}",
];

/** These are installed, and need not be run. */
const TOX_DEPENDENCIES = /^deps *=.*(\r?\n[ \t].*)*/gm;

/** Markers for the build files, hooks and CI jobs in which `name` shows that a project runs a tool. */
export function scriptsRunning(name: RegExp): LinterMarker[] {
  const section = (text: string): string | undefined => callsIn(text, name).join("\n") || undefined;
  return SCRIPT_FILES.map((file) => ({ file, section }));
}

/** The words that a script passes to a tool, in its first call that has any. */
export function argumentsIn(script: string, name: RegExp): string[] {
  const calls = argumentsOfEachCall(script, name);
  return calls.find((words) => words.some((word) => /^-\w|^--\w|[./*]\w/.test(word))) ?? [];
}

function argumentsOfEachCall(script: string, name: RegExp): string[][] {
  return callsIn(script, name).map((call) =>
    [...call.matchAll(/'([^']*)'|\\?"([^"\n]*?)\\?"|([^\s'"[\]]*[^\s'"[\],])/g)]
      .map(([, single, double, bare]) => single ?? double ?? bare ?? "")
      .filter((word) => word !== "-")
      .slice(1),
  );
}

/** The named options among `words`, each with its value. One whose value needs a shell to work out is dropped. */
export function optionsAmong(words: readonly string[], names: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    const [, name = "", attached] = /^(-[\w-]+)(?:=(.+))?$/.exec(word) ?? [];
    const value = attached ?? words[index + 1];
    return names.includes(name) && value && !/[$`]/.test(value) ? [name, value] : [];
  });
}

/** Each call, from the tool's name to the end of the command, or of the pre-commit hook. */
export function callsIn(script: string, name: RegExp): string[] {
  const text = script
    .replace(/(^|[ \t])#.*/gm, "")
    .replace(/\\\r?\n/g, " ")
    .replace(TOX_DEPENDENCIES, "");
  const tool = `(?:${name.source})`;
  const hook = String.raw`(?<=\bid: *)${tool}(?![\w]).*(?:\r?\n(?!\s*- (?:id|repo):).*)*`;
  const command = String.raw`(?<![\w.-]|\b(?:install|name:) .*)${tool}(?![\w./:-]|"?:)[^\n;&|]*`;
  return text.match(new RegExp(`${hook}|(?=${tool})${command}`, "g")) ?? [];
}

/**
 * How the scripts in a folder call a tool. Where one file has several calls, as for source and for documents,
 * only what they all say counts, since it is not known which of them a changed file belongs to.
 */
export async function readScriptedOptions(
  { call, paths = [], values = [], switches = [], deniesWarnings }: ScriptedOptions,
  folder: string,
  tree: Tree,
): Promise<Pick<LintJob, "options" | "deniesWarnings">> {
  const files = [...(await tree.paths())];
  const prefix = folder === "." ? "" : `${folder}/`;
  const isScript = matcher(SCRIPT_FILES.map((glob) => `/${glob}`));
  const scripts = await tree.readAll(
    files.filter((file) => file.startsWith(prefix) && isScript(file.slice(prefix.length))),
  );
  const exists = (name: string): boolean =>
    files.some((file) => isWithin(path.join(folder, name, "."), file));

  const optionsOf = (words: readonly string[]): string[][] => [
    ...pairsIn(optionsAmong(words, paths)).filter(([, value = ""]) => exists(value)),
    ...pairsIn(optionsAmong(words, values)),
    ...words.filter((word) => switches.includes(word)).map((word) => [word]),
  ];
  const found = [...scripts.values()].map((script) => {
    const calls = argumentsOfEachCall(script, call).filter(
      (words) => words.length > 0 && !words.some((word) => /^--(fix|write|apply)/.test(word)),
    );
    const [first = [], ...others] = calls.map(optionsOf);
    return {
      options: first
        .filter((option) => others.every((own) => own.map(String).includes(String(option))))
        .flat(),
      isStrict: calls.length > 0 && calls.every((words) => deniesWarnings?.test(words.join(" "))),
    };
  });
  return {
    options: found.map(({ options }) => options).find((options) => options.length > 0),
    deniesWarnings: found.some(({ isStrict }) => isStrict) || undefined,
  };
}

function pairsIn(words: readonly string[]): string[][] {
  return words.flatMap((_, index) => (index % 2 === 0 ? [words.slice(index, index + 2)] : []));
}
