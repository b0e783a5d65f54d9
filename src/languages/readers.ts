// Which code reads a file that is no code: a prompt, a README with doctests, a table of data.

import { posix as path } from "node:path";
import picomatch from "picomatch";
import type { ChangedFile } from "../core/change.ts";
import { anyOf } from "../core/patterns.ts";
import { foldersAbove } from "../platform/folders.ts";
import type { GrepMatch, Tree } from "../platform/git/tree.ts";
import { escapePattern } from "../projects/shell-words.ts";
import { isCommentLine } from "./blocks.ts";
import { languageOf } from "./index.ts";
import { roleOf } from "./roles.ts";

const READS_FILES = anyOf(
  /read_?(file|text|bytes|dir|to_string|all|lines)|\.read\b|\bf?open\(|glob\b|listdir|\bwalk/i,
  /include_(str|bytes|dir)!|go:embed|getResource|file_get_contents|Bun\.file|doctest|Sybil/i,
  /\.\w+\?raw\b|(from|require\() ?["'][^"']+\.(md|txt|json|ya?ml)["']/i,
);
/** Code here publishes or releases the project, and no test depends on what it reads. */
const TOOLING = /^(scripts?|tools|docs?|examples?|\.\w+)\/|(^|\/)(setup|conf|noxfile)\.py$/;
const DOCTEST_GLOB = /--doctest-glob["']?[=, ]\s*["']*([^\s"',\]]+)/;

/** For each of these files that code or tests may read, the files that do. A mention in prose does not count. */
export async function findReaders(files: readonly ChangedFile[], tree: Tree): Promise<Map<string, string[]>> {
  const paths = files.flatMap(({ path: file, before }) => [...new Set([file, before?.path ?? file])]);
  if (paths.length === 0) return new Map();
  const words = paths
    .flatMap((file) => [...file.split("/"), `*${path.extname(file)}`])
    .filter((word) => word !== "*");
  const matches = await tree.grep([...new Set(words), "--doctest-glob"]);
  const inCode = matches.filter(isInCode);
  const readers = new Map<string, string[]>();
  for (const file of paths) {
    const pattern = mentionOf(file);
    const mentions = await tree.readAll(
      inCode.filter(({ text }) => pattern.test(text)).map((match) => match.file),
    );
    const found = [
      ...[...mentions].filter(([, text]) => READS_FILES.test(text)).map(([reader]) => reader),
      ...matches.filter((match) => collectsDoctests(match, file)).map((match) => match.file),
    ];
    if (found.length > 0) readers.set(file, found);
  }
  return readers;
}

function isInCode({ file, text }: GrepMatch): boolean {
  const role = roleOf(file);
  const isRun = role === "test" || (role === "source" && !TOOLING.test(file));
  const isProse = text.includes("://") || (isCommentLine(text) && !/go:embed|include_str!/.test(text));
  return isRun && !isProse && languageOf(file) !== undefined;
}

/** Matches a path that ends in the file's name, in a folder around it, or in a glob for its kind. */
function mentionOf(file: string): RegExp {
  const parts = file.split("/").map(escapePattern);
  const folders = foldersAbove(file)
    .slice(0, -1)
    .map((folder) => escapePattern(path.basename(folder)));
  // The same name in another folder is another file.
  const start = `(["'\`]|go:embed (\\S+ )*|(\\.|[}"'\`)]|%s${folders[0] ? `|\\b${folders[0]}` : ""})/)`;
  const name = `${start}(${parts.at(-1)}|(\\*\\*/)?\\*${escapePattern(path.extname(file) || "$")})(["'\`?]|\\s|$)`;
  const folder = `(["'\`/:]|go:embed (\\S+ )*)(${folders.join("|")})(["'\`]|/["'\`*$%{#]|\\s*$)`;
  return new RegExp(folders.length > 0 ? `${name}|${folder}` : name);
}

function collectsDoctests({ file: settings, text }: GrepMatch, file: string): boolean {
  const glob = DOCTEST_GLOB.exec(text)?.[1];
  return (
    glob !== undefined && roleOf(settings) !== "docs" && picomatch.isMatch(file, glob, { basename: true })
  );
}
