// The commands that a project's CI and task files run. They tell with which flags it builds and tests its code.
import { posix as path } from "node:path";
import { parseDocument } from "yaml";
import { quote } from "../core/shell.ts";
import type { Tree } from "../platform/git/tree.ts";
import { commandsIn } from "./shell.ts";

export interface CiCommand {
  /** The folder that it runs in, from the repository's root. */
  dir: string;
  /** A word whose value is not known here holds a `$`. */
  words: string[];
  /** Its job starts services, such as a database. */
  hasServices: boolean;
}

type Place = Omit<CiCommand, "words">;
type Script = Place & { text: string };
type Mapping = Record<string, unknown>;

const CI_FILE =
  /^(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis|azure-pipelines)\.ya?ml$/;
const READERS: [RegExp, (text: string, place: Place) => Script[]][] = [
  [CI_FILE, readYaml],
  [/(^|\/)Taskfile\.ya?ml$/i, readYaml],
  [/(^|\/)((GNU)?makefile|\.?justfile)$/i, readMakefile],
  [/(^|\/)tox\.ini$/, readTox],
  [/(^|\/)noxfile\.py$/, readNox],
];
const SCRIPT_KEYS = ["run", "script", "command", "cmds", "cmd"];
const OTHER_SYSTEM = process.platform === "darwin" ? /^windows/ : /^(windows|macos)/;
const MOST_EXPANSIONS = 32;

/** Leaves out the jobs for another operating system or a nightly compiler, and those that are allowed to fail. */
export async function readCiCommands(tree: Tree): Promise<CiCommand[]> {
  const readerOf = (file: string) => READERS.find(([name]) => name.test(file))?.[1];
  const texts = await tree.readAll([...(await tree.paths())].filter(readerOf));
  return [...texts].flatMap(([file, text]) => {
    const place = { dir: CI_FILE.test(file) ? "." : path.dirname(file), hasServices: false };
    return readerOf(file)?.(text, place).flatMap(commandsOf) ?? [];
  });
}

/** The values of an option that is given as `--name value` or `--name=value`. */
export function optionValues(words: readonly string[], ...names: string[]): string[] {
  return words.flatMap((word, index) => {
    const name = names.find((candidate) => word === candidate || word.startsWith(`${candidate}=`));
    if (!name) return [];
    return word === name ? (words[index + 1] ?? []) : word.slice(name.length + 1);
  });
}

/** The script is cut into commands first, so that those in loops and conditions are found too. */
function commandsOf({ text, dir, hasServices }: Script): CiCommand[] {
  const pieces = text
    .replace(/(^|[ \t])#.*/gm, "")
    .replace(/\\\r?\n\s*/g, " ")
    .split(/\r?\n|;|&&|\|\|/)
    .map((piece) => piece.replace(/^(\s|[(@-]|(do|then|else|if) )+/, ""));
  let cwd = dir;
  return pieces.flatMap(commandsIn).map((command) => {
    const words = command.words.map(({ value }) => value);
    const [program, target = "$"] = words;
    if (program === "cd" && !target.includes("$")) cwd = folderIn(cwd, target);
    return { dir: cwd, words, hasServices };
  });
}

const folderIn = (dir: string, folder: string): string => path.join(dir, folder).replace(/\/$/, "");

function readYaml(text: string, place: Place): Script[] {
  const document = parseDocument(text);
  return document.errors.length > 0 ? [] : scriptsIn(document.toJS({ maxAliasCount: -1 }), place, {});
}

function scriptsIn(node: unknown, outer: Place, outerMatrix: Mapping, seen = new Set<unknown>()): Script[] {
  const own = mappingOf(node);
  if (seen.has(own) || doesNotApply(own)) return [];
  seen.add(own);
  const folder = own["working-directory"] ?? mappingOf(mappingOf(own.defaults).run)["working-directory"];
  const place = {
    dir: typeof folder === "string" && !folder.includes("$") ? folderIn(".", folder) : outer.dir,
    hasServices: outer.hasServices || "services" in own,
  };
  const matrix = { ...outerMatrix, ...mappingOf(mappingOf(own.strategy).matrix) };
  const { command, args = "" } = mappingOf(own.with);
  const texts = String(own.uses).startsWith("actions-rs/cargo")
    ? [`cargo ${command} ${args}`]
    : SCRIPT_KEYS.flatMap((key) => own[key] ?? []).filter((text) => typeof text === "string");
  return [
    ...texts.flatMap((text) => expandMatrix(text, matrix)).map((text) => ({ ...place, text })),
    ...Object.values(own).flatMap((child) => scriptsIn(child, place, matrix, seen)),
  ];
}

function doesNotApply(job: Mapping): boolean {
  const toolchains = Object.values(mappingOf(job.steps))
    .map(mappingOf)
    .map((step) => `${step.uses} ${mappingOf(step.with).toolchain}`);
  return (
    job["continue-on-error"] === true ||
    job.allow_failure === true ||
    OTHER_SYSTEM.test(String(job["runs-on"])) ||
    /== *'nightly'/.test(String(job.if)) ||
    toolchains.some((toolchain) => /[@ ]nightly/.test(toolchain))
  );
}

/** A script for each value of the matrix that it uses. Any other expression becomes an unknown word. */
function expandMatrix(text: string, matrix: Mapping): string[] {
  const [expression, key = ""] = /\$\{\{\s*matrix\.([\w-]+)\s*\}\}/.exec(text) ?? [];
  if (!expression) return [text.replace(/\$\{\{.*?\}\}/g, "$UNKNOWN")];
  const included = Object.values(mappingOf(matrix.include)).map((entry) => mappingOf(entry)[key]);
  const known = [matrix[key], included].flat().filter((value) => typeof value === "string");
  const values = known.length > 0 ? known.map((value) => value.replaceAll("${{", "$")) : ["$UNKNOWN"];
  return [...new Set(values)]
    .slice(0, MOST_EXPANSIONS)
    .flatMap((value) => expandMatrix(text.split(expression).join(value), matrix))
    .slice(0, MOST_EXPANSIONS);
}

function mappingOf(value: unknown): Mapping {
  return typeof value === "object" && value !== null ? (value as Mapping) : {};
}

/** The recipes, with the variables that the file sets. */
function readMakefile(text: string, place: Place): Script[] {
  const joined = text.replace(/\\\r?\n\s*/g, " ");
  const variables = new Map([
    ["GO", "go"],
    ["CARGO", "cargo"],
  ]);
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? "$UNKNOWN");
  for (const [, name = "", operator, value = ""] of joined.matchAll(/^(\w+)[ \t]*([:?+]?=)([^#\n]*)/gm)) {
    const before = operator === "+=" ? (variables.get(name) ?? "") : "";
    if (!value.includes("$(shell")) variables.set(name, `${before} ${expand(value).trim()}`.trim());
  }
  return (joined.match(/^[ \t]+\S.*/gm) ?? []).map((line) => ({ ...place, text: expand(line) }));
}

/** The commands of the default environment. */
function readTox(text: string, place: Place): Script[] {
  const section = /^\[testenv\]\s*\n((?:(?!\[).*\n?)*)/m.exec(text)?.[1] ?? "";
  const commands = /^commands\s*=(.*(?:\n[ \t]+.*)*)/m.exec(section)?.[1] ?? "";
  const plain = commands
    .replace(/\{toxinidir\}/g, ".")
    .replace(/\{env_?python\}/g, "python")
    .replace(/\{[\w:]+\}/g, (name) => (name.startsWith("{posargs") ? name : "$UNKNOWN"))
    .replace(/\{posargs:?([^}]*)\}/g, "$1");
  return [{ ...place, text: plain }];
}

function readNox(text: string, place: Place): Script[] {
  return [...text.matchAll(/\bsession\.run\(([^()]*)/g)].map(([, args = ""]) => {
    const positional = args.replace(/\b\w+=[{[].*/s, "");
    const words = [...positional.matchAll(/(?<!=)(?<=^|[\s,])(f?)(["'])(.*?)\2/g)];
    const values = words.map(([, isFormatted, , value = ""]) => (isFormatted ? "$UNKNOWN" : value));
    return { ...place, text: values.map(quote).join(" ") };
  });
}
