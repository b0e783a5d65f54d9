import { posix as path } from "node:path";
import picomatch from "picomatch";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { readPackages } from "../../projects/npm-packages.ts";
import { commandsIn } from "../../projects/shell.ts";
import type { LintDiagnostic, Linter, LintJob } from "../linter.ts";
import { skippedFile, unexpected } from "../output.ts";

/** A script's call of Prettier that checks, and does not write. */
interface PrettierCall {
  patterns: string[];
  options: string[];
}

const CHECKS = ["--check", "-c", "--list-different", "-l"];
const TAKES_VALUE =
  /^--(config(-precedence)?|ignore-path|plugin|parser|log-?level|cache-\w+|\w+-(width|comma|parens|props|wrap)|end-of-line)$/;
/** These say how it runs and reports, and not what it asks for. */
const DROPPED = /^(-c|-l|--(check|list-different|log-?level|cache[\w-]*|experimental-cli))(=|$)/;
const MOST_FILES = 500;

export const prettier: Linter = {
  name: "prettier",
  covers: [
    "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro,css,scss,less,html,json,jsonc,yaml,yml,md,mdx,graphql}",
  ],
  usedWhen: [{ file: "package.json", section: (text) => callIn(text)?.options.join(" ") }],
  ignores: { file: ".prettierignore" },
  scope: "files",
  plan,
  program: "prettier",
  install: "npm install --save-dev prettier",
  versionArgs: ["--version"],
  command: ({ program, configText, files }) => [
    program,
    "--list-different",
    "--ignore-unknown",
    ...(callIn(configText)?.options ?? []),
    ...files,
  ],
  ranWith: [0, 1, 2],
  read: ({ stdout, stderr }, { files }) => {
    const listed = stdout.split("\n").filter(Boolean);
    if (listed.some((file) => !files.includes(`./${file}`))) throw unexpected(stdout);
    const unparsed = [...stderr.matchAll(/^\[error\] (.+?): \w*SyntaxError/gm)].map(([, file = ""]) =>
      skippedFile(file, "it cannot parse the file"),
    );
    return [...listed.map(misformatted), ...unparsed];
  },
};

/** Many projects have Prettier only for their editors, so it gets just the files that a script checks with it. */
async function plan(touched: readonly string[], tree: Tree): Promise<LintJob[]> {
  const paths = await tree.paths();
  const waiting = new Set(touched.filter((file) => paths.has(file)));
  const deepestFirst = (await readPackages(tree)).sort((a, b) => b.dir.length - a.dir.length);
  const jobs: LintJob[] = [];
  for (const { dir: folder, scripts } of deepestFirst) {
    const call = callAmong(Object.values(scripts));
    if (!call) continue;
    const isChecked = matcherOf(call.patterns);
    const fromFolder = (file: string): string => path.relative(`/${folder}`, `/${file}`);
    const taken = [...waiting].filter((file) => isWithin(folder, file) && isChecked(fromFolder(file)));
    for (const file of taken) waiting.delete(file);
    const files = taken.map((file) => `./${fromFolder(file)}`);
    const config = path.join(folder, "package.json");
    while (files.length > 0) jobs.push({ folder, config, files: files.splice(0, MOST_FILES) });
  }
  return jobs;
}

function callIn(manifest: string): PrettierCall | undefined {
  try {
    return callAmong(Object.values(JSON.parse(manifest).scripts ?? {}).map(String));
  } catch {
    // A broken manifest is for the syntax gate to report.
    return undefined;
  }
}

function callAmong(scripts: readonly string[]): PrettierCall | undefined {
  const args = scripts
    .filter((script) => script.includes("prettier"))
    .flatMap(commandsIn)
    .map(({ words }) => words.map(({ value }) => value))
    .filter((words) => words.includes("prettier"))
    .map((words) => words.slice(words.indexOf("prettier") + 1))
    .find(
      (words) =>
        words.some((word) => CHECKS.includes(word)) && !words.some((word) => /^(-w|--write)$/.test(word)),
    );
  if (!args) return undefined;
  const call: PrettierCall = { patterns: [], options: [] };
  for (let word = args.shift(); word !== undefined; word = args.shift()) {
    const value = TAKES_VALUE.test(word) ? args.splice(0, 1) : [];
    if (!word.startsWith("-")) call.patterns.push(word);
    else if (!DROPPED.test(word)) call.options.push(word, ...value);
  }
  return call;
}

function matcherOf(patterns: readonly string[]): (file: string) => boolean {
  const anyOf = (globs: readonly string[]): ((file: string) => boolean) => {
    const plain = globs.map((glob) => path.join(glob, ".").replace(/\/$/, "").replace(/^\.$/, "**"));
    // A folder stands for all that it holds.
    return picomatch(
      plain.flatMap((glob) => (glob.includes("*") ? glob : [glob, `${glob}/**`])),
      { dot: true },
    );
  };
  const isNamed = anyOf(patterns.filter((glob) => !glob.startsWith("!")));
  const isExcepted = anyOf(patterns.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (file) => isNamed(file) && !isExcepted(file);
}

function misformatted(file: string): LintDiagnostic {
  return {
    file,
    level: "warning",
    rule: "format",
    message: "The file is not formatted as the project's Prettier check requires",
    advice: 'Run "prettier --write" on the file',
  };
}
