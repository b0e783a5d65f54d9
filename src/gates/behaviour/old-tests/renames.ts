// Lets an old test find what the change has only renamed or moved.
import { posix } from "node:path";
import { type ChangedFile, type FileVersion, linesAt } from "../../../core/change.ts";
import { wordSet } from "../../../core/patterns.ts";
import { wordsIn } from "../../../core/words.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { languageOf } from "../../../languages/index.ts";
import { parse } from "../../../languages/parse.ts";
import { isName, type Tokens, tokensOf } from "../../../languages/tests/tokens.ts";
import { diffOf } from "./edits.ts";

export interface Renames {
  /** The new name of each function, type, variable or field, by its old one. */
  names: ReadonlyMap<string, string>;
  /** The names of the source files that are no longer where they were, and of their folders. */
  movedModules: ReadonlySet<string>;
}

const DECLARES = wordSet("class const let var type struct enum trait interface static as");
/** A string is matched first, so that titles and expected texts stay as they are. */
const STRING_OR_NAME = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\p{L}\p{N}_$]+/gu;
const MODULE_PATH = /(?<=(?:from|import|require\(|mock\() ?)(["'])[^"']*\1|(?<=^from )\S+(?= import)/;

export function findRenames(source: readonly ChangedFile[]): Renames {
  const before = new Set(source.flatMap((file) => tokensIn(file.before)));
  const after = new Set(source.flatMap((file) => tokensIn(file.after)));
  const declared = new Set(source.flatMap((file) => declaredIn(file.before)));
  const isRename = ([old, now]: [string, string]): boolean =>
    declared.has(old) && !after.has(old) && isName(now) && !before.has(now);
  const moved = source.filter((file) => file.before && file.before.path !== file.after?.path);
  return {
    names: new Map(source.flatMap(substitutionsIn).filter(isRename)),
    movedModules: new Set(
      moved.flatMap(({ before: old }) => {
        const { dir, name } = posix.parse(old?.path ?? "");
        return wordsIn(/^(index|__init__)$/.test(name) ? posix.basename(dir) : name);
      }),
    ),
  };
}

/**
 * The old text of a file of tests, with those renames that the change makes in it too. One that it does not
 * make there is a difference like any other. Undefined if there is none.
 */
export function followRenames(file: ChangedFile, { names, movedModules }: Renames): string | undefined {
  const { before, after } = file;
  if (!before || !after || names.size + movedModules.size === 0 || !languageOf(file.path)) return undefined;
  const current = new Set(tokensIn(after));
  const rename = (word: string): string => {
    const now = names.get(word);
    return now && current.has(now) && !current.has(word) ? now : word;
  };
  const imports =
    before.path === after.path ? diffOf(file, "all").added.filter((line) => MODULE_PATH.test(line)) : [];
  const follow = (line: string): string => {
    const renamed = line.replace(STRING_OR_NAME, rename);
    if (!wordsIn(MODULE_PATH.exec(line)?.[0] ?? "").some((word) => movedModules.has(word))) return renamed;
    return (
      imports.find((other) => other.replace(MODULE_PATH, "") === renamed.replace(MODULE_PATH, "")) ?? renamed
    );
  };
  const text = before.text.split("\n").map(follow).join("\n");
  return text === before.text ? undefined : text;
}

function tokensIn(version: FileVersion | undefined, text = version?.text ?? ""): Tokens {
  const language = version && languageOf(version.path, version.text);
  return language ? tokensOf(text, language.commentSyntax) : [];
}

function declaredIn(version: FileVersion | undefined): string[] {
  const parsed = version && parse(version);
  if (!parsed) return [];
  const tokens = tokensIn(version);
  const isDeclared = (index: number): boolean =>
    DECLARES.has(tokens[index - 1] ?? "") || /^(:|=|:=)$/.test(tokens[index + 1] ?? "");
  return [...functionsOf(parsed).map(({ name }) => name), ...tokens.filter((_, index) => isDeclared(index))];
}

/** The tokens that gave way to others, in lines that otherwise kept their shape. */
function substitutionsIn({ before, after, hunks }: ChangedFile): [string, string][] {
  if (!before || !after) return [];
  const [oldLines, newLines] = [before.text.split("\n"), after.text.split("\n")];
  return hunks.flatMap(({ removed, added }) => {
    const written = linesAt(newLines, added);
    return linesAt(oldLines, removed).flatMap((line, index) => {
      const [old, now] = [tokensIn(before, line), tokensIn(after, written[index] ?? "")];
      const pairs = old.map((token, at): [string, string] => [token, now[at] ?? ""]);
      // The rest of the line may have been rewritten. Up to there, only names differ.
      const end = pairs.findIndex(([was, is]) => was !== is && !(isName(was) && isName(is)));
      return pairs.slice(0, end === -1 ? undefined : end).filter(([was, is]) => was !== is);
    });
  });
}
