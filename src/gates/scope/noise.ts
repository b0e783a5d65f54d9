import type { ChangedFile, FileVersion, LineRange } from "../../core/change.ts";
import { linesOf } from "../../core/text.ts";
import { codeLinesOf } from "../../languages/code-lines.ts";

export type CosmeticEdit = "whitespace" | "quotes" | "comments";

/** What a file's hunks amount to. */
export interface FileEditSummary {
  file: ChangedFile;
  /** The head's line of each hunk that does not change what the file means. */
  noise: Map<CosmeticEdit, number[]>;
  hasSubstance: boolean;
}

/** Indentation is syntax in these. */
const INDENTED = /\.(pyi?|ya?ml|mk)$|(^|\/)(GNU)?[Mm]akefile$/;
/** In other languages the two quotes mean different things. */
const EITHER_QUOTE = /\.([cm]?[jt]sx?|pyi?)$/;
/** A comment that a type checker or linter reads, and that is often edited to satisfy one. Matched on spaced tokens. */
const DIRECTIVE = /# (type :|noqa|pyright :|pylint :)|@ ts - |eslint - (dis|en)able|biome - ignore|nolint/;

export function editsOf(file: ChangedFile): FileEditSummary {
  const { before, after, hunks } = file;
  const noise = new Map<CosmeticEdit, number[]>();
  if (!before || !after || file.status === "renamed") return { file, noise, hasSubstance: true };
  // Line ends are evened out before hunks are made, so a file where only they changed has none.
  if (hunks.length === 0 && before.blob !== after.blob) noise.set("whitespace", [0]);

  const [was, is] = [new NormalizedLines(before), new NormalizedLines(after)];
  let hasSubstance = false;
  for (const { removed, added } of hunks) {
    const [old, fresh] = [was.text(removed), is.text(added)];
    let kind: CosmeticEdit | undefined;
    if (old === fresh) kind = "whitespace";
    else if (EITHER_QUOTE.test(file.path) && sameQuotes(old) === sameQuotes(fresh)) kind = "quotes";
    else if (!hasSubstance && was.code(removed) === is.code(added)) kind = "comments";
    if (kind === "comments" && DIRECTIVE.test(`${old} ${fresh}`)) continue;
    if (kind) noise.set(kind, [...(noise.get(kind) ?? []), added.start]);
    else hasSubstance = true;
  }
  return { file, noise, hasSubstance };
}

function sameQuotes(text: string): string {
  return text.replaceAll("'", '"');
}

/** One version's lines, in a form that ignores layout. */
class NormalizedLines {
  readonly #version: FileVersion;
  readonly #lines: string[];
  #codeLines: string[] | undefined;

  constructor(version: FileVersion) {
    this.#version = version;
    this.#lines = linesOf(version.text);
  }

  text(range: LineRange): string {
    return this.#withoutLayout(this.#lines, range);
  }

  /** The same with comments left out, which takes a parse. */
  code(range: LineRange): string {
    if (range.count === 0) return "";
    this.#codeLines ??= codeLinesOf(this.#version);
    return this.#withoutLayout(this.#codeLines, range);
  }

  #withoutLayout(all: readonly string[], { start, count }: LineRange): string {
    const lines = all.slice(start - 1, start - 1 + count).filter((line) => line.trim() !== "");
    const indents = INDENTED.test(this.#version.path) ? new Set(lines.map((line) => line.search(/\S/))) : [];
    // Spaces inside a string are its content.
    const tokens = lines.flatMap((line) => line.match(/"[^"]*"|'[^']*'|`[^`]*`|\w+|\S/g) ?? []);
    return [...indents, ...tokens].join(" ");
  }
}
