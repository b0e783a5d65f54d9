// Tests whose values went into a table that is not read as one: a map, a data file, an annotation, a macro's calls.
import { addedLines, type Change, type ChangedFile } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { linesOf } from "../../../core/text.ts";
import { wordsIn } from "../../../core/words.ts";
import { languageOf } from "../../../languages/index.ts";
import { childOfKind } from "../../../languages/nodes.ts";
import { isLiteral, type Tokens, tokensOf } from "../../../languages/tests/tokens.ts";
import { roleOfChanged } from "../../scan.ts";
import type { TestVersion } from "./inventory.ts";

const MAKES_TESTS = /\bmacro_rules![\s\S]*#\[(\w+::)?test\b/;
const DATA = /\.(jsonl?|ya?ml|toml|csv|tsv|txt)$/;

export class ExternalCases {
  readonly #files: readonly ChangedFile[];
  readonly #tests: readonly TestVersion[];
  #data: string[] | undefined;

  /** `tests` are those of the head. */
  constructor({ files }: Change, tests: readonly TestVersion[]) {
    this.#tests = tests;
    this.#files = files;
  }

  /** Whether `successor` is given all the values that `old` had. */
  feeds(successor: TestVersion, old: TestVersion): boolean {
    const own = wordsIn([...successor.behaviour().tokens, ...headingOf(successor)].join(" "));
    return holdsAll([...own, ...this.#besideTests(successor.file), ...this.#inData()], valuesOf(old));
  }

  /** Whether a Rust macro that writes tests has the subjects and the values of `old`. */
  generates(old: TestVersion, subjects: Tokens): boolean {
    if (!MAKES_TESTS.test(old.file.after?.text ?? "")) return false;
    return holdsAll(this.#besideTests(old.file), [...subjects, ...valuesOf(old)]);
  }

  #inData(): string[] {
    this.#data ??= this.#files
      .filter((file) => DATA.test(file.path) && !["docs", "lock"].includes(roleOfChanged(file)))
      .flatMap((file) => wordsWritten(file, () => true));
    return this.#data;
  }

  #besideTests(file: ChangedFile): string[] {
    const tests = this.#tests.filter((entry) => entry.file === file);
    return wordsWritten(file, (line) => !tests.some(({ test }) => test.line <= line && line <= test.endLine));
  }
}

function holdsAll(words: Tokens, wanted: Tokens): boolean {
  const known = new Set(words);
  return wanted.length > 0 && wanted.every((word) => known.has(word));
}

function wordsWritten(file: ChangedFile, counts: (line: number) => boolean): string[] {
  const lines = linesOf(file.after?.text ?? "");
  const text = [...addedLines(file)].flatMap((line) => (counts(line) && lines[line - 1]) || []).join("\n");
  const language = languageOf(file.path);
  return wordsIn(language ? tokensOf(text, language.commentSyntax).join(" ") : text);
}

/** A Java test's annotations. A title is not among them, since it feeds nothing. */
function headingOf({ test, parsed }: TestVersion): Tokens {
  const modifiers = childOfKind(test.node, "modifiers");
  return tokensOf(modifiers?.text() ?? "", parsed.language.commentSyntax);
}

/** The literals and constants that a test sets up or compares, without its messages. */
function valuesOf(entry: TestVersion): string[] {
  const { live, tokens } = entry.behaviour();
  const stated = live.flatMap(({ text }) => tokensOf(text, entry.parsed.language.commentSyntax));
  const compared = live.flatMap(({ actual, expected }) => [...actual, ...expected]);
  const values = [
    ...subtract(tokens, stated, String).filter(isLiteral),
    ...compared.filter((token) => isLiteral(token) || /^[A-Z]/.test(token)),
  ];
  return wordsIn(values.join(" "));
}
