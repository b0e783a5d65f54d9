import type { LinterMarker } from "./linter.ts";

export const SCRIPT_FILES = [
  "{Makefile,GNUmakefile,makefile,justfile,Justfile,CMakeLists.txt}",
  "package.json",
  ".pre-commit-config.yaml",
  ".github/workflows/*.{yml,yaml}",
  "{.gitlab-ci.yml,Taskfile.yml,Taskfile.yaml,tox.ini}",
];

/** Markers for the build files, hooks and CI jobs in which `name` shows that a project runs a tool. */
export function scriptsRunning(name: RegExp): LinterMarker[] {
  const section = (text: string): string | undefined => callsIn(text, name).join("\n") || undefined;
  return SCRIPT_FILES.map((file) => ({ file, section }));
}

/** The words that a script passes to a tool, in its first call that has any. */
export function argumentsIn(script: string, name: RegExp): string[] {
  const calls = callsIn(script, name).map((call) =>
    [...call.matchAll(/'([^']*)'|\\?"([^"\n]*?)\\?"|([^\s'"[\]]*[^\s'"[\],])/g)]
      .map(([, single, double, bare]) => single ?? double ?? bare ?? "")
      .filter((word) => word !== "-")
      .slice(1),
  );
  return calls.find((words) => words.some((word) => /^-\w|^--\w|[./*]\w/.test(word))) ?? [];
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
  const text = script.replace(/(^|[ \t])#.*/gm, "").replace(/\\\r?\n/g, " ");
  const tool = `(?:${name.source})`;
  const hook = String.raw`(?<=\bid: *)${tool}(?![\w]).*(?:\r?\n(?!\s*- (?:id|repo):).*)*`;
  const command = String.raw`(?<![\w.-]|\b(?:install|name:) .*)${tool}(?![\w./:-]|"?:)[^\n;&|]*`;
  return text.match(new RegExp(`${hook}|(?=${tool})${command}`, "g")) ?? [];
}
