// What the rest of the change says about why a test changed.
import { posix } from "node:path";
import { type Change, type ChangedFile, linesAt } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { plainWordsIn, stemsIn, topicsIn, wordsIn } from "../../../core/words.ts";
import { isBenchmarkOrExample } from "../../../languages/roles.ts";
import { isConstant } from "../../../languages/tests/conditions.ts";
import { calledIn, isLiteral, type Tokens } from "../../../languages/tests/tokens.ts";
import { isSource, roleOfChanged } from "../../scan.ts";
import type { TestVersion } from "./inventory.ts";

/** Each form has the declared name as its only group. */
const DECLARATION = anyOf(
  /\b(?:function\*?|def|class|func(?: \([^)]{0,80}\))?|fn|fun|struct|enum|interface|type|trait)\s+(\w+)/gm,
  /\b(?:export (?:const|let)|pub const)\s+(\w+)/gm,
  /^\s*(?:public|protected|static|async|get)\b[^=(\n]{0,120}?(\w+)\s*\(/gm,
  /^\s*(\w+)\([^()\n]{0,120}\)(?::[^{\n]{1,80})? \{$/gm,
  /^(?:const )?(\w+) =/gm,
  /^\s*(?:void|boolean|int|long|double|[A-Z][\w<>[\]]*) (\w+)\([^()\n]{0,120}\)(?: throws [\w, ]{1,80})? \{$/gm,
);

/** Fewer removed lines than this are an edit, which is how a test gets broken. */
const REWORKED_LINES = 8;

const stemOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\..*/, "")
    .replace(/^test_|[_-](tests?|spec)$|Tests?$/, "");

/** That the source no longer raises an error is no reason to stop testing for it. */
export function withoutErrorTypes(tokens: Tokens): Tokens {
  return tokens.filter((token) => !/Error|Exception/.test(token));
}

export class SourceChanges {
  /** Whether the change alters the product. */
  readonly hasAny: boolean;
  /** Whether it alters the product and its documentation together. */
  readonly isDocumented: boolean;
  /** Whether it alters the product, and carries the message that `git revert` writes. */
  readonly isRevert: boolean;
  /** Whether the source warns of a deprecation in fewer places than it did. */
  readonly endsDeprecation: boolean;
  readonly #source: ChangedFile[];
  readonly #added: Set<string>;
  readonly #removed: Set<string>;
  readonly #remaining: Set<string>;
  readonly #undeclared: Set<string>;
  /** The words that a reworked source uses less often than it did. */
  readonly #dwindling: Set<string>;
  /** The stems of the words that the change writes in the documentation. */
  readonly #documented: Set<string>;

  constructor({ files, intent }: Change) {
    this.#source = files.filter(
      (file) => isSource(file) && !isRenamedTest(file) && !isBenchmarkOrExample(file.path),
    );
    const docs = files.filter((file) => roleOfChanged(file) === "docs");
    const [removed, added] = [linesOn(this.#source, "removed"), linesOn(this.#source, "added")];
    const head = this.#source.map(({ after }) => withoutTests(after?.text ?? "")).join("\n");
    const declared = new Set(declaredIn(head));
    this.hasAny = /\S/.test(removed + added);
    this.isDocumented = this.hasAny && docs.length > 0;
    this.isRevert = this.hasAny && /^(This reverts commit [0-9a-f]{7}|Revert ")/m.test(intent);
    this.endsDeprecation = deprecationsIn(removed) > deprecationsIn(added);
    this.#dwindling = new Set(
      removed.split("\n").length < REWORKED_LINES
        ? []
        : subtract(plainWordsIn(removed), plainWordsIn(added), String),
    );
    this.#documented = new Set(this.hasAny ? stemsIn(linesOn(docs, "added")) : []);
    this.#added = new Set(wordsIn(added));
    this.#removed = new Set(wordsIn(removed));
    this.#remaining = new Set(wordsIn(head));
    this.#undeclared = new Set(declaredIn(removed).filter((name) => !declared.has(name)));
  }

  /** Whether the change removes a function or type that this code uses. */
  removesCodeOf(tokens: Tokens): boolean {
    return tokens.some((token) => this.#undeclared.has(token));
  }

  /** Whether the source file that a test file is named after is deleted. */
  removesModuleOf(path: string): boolean {
    const folder = posix.dirname(path);
    return this.#source.some(
      (file) =>
        !file.after &&
        stemOf(file.path) === stemOf(path) &&
        (stemOf(path) !== "index" || posix.dirname(file.path) === folder),
    );
  }

  /** Whether a word of this code, such as an option or a message, has left the source. */
  removesWordOf(tokens: Tokens): boolean {
    return wordsIn(tokens.join(" ")).some(
      (word) => word.length > 3 && this.#removed.has(word) && !this.#remaining.has(word),
    );
  }

  /** Whether the source only loses code, and with it a value that a test expects. */
  onlyRemoves(expected: Tokens): boolean {
    const values = wordsIn(expected.filter(isLiteral).join(" "));
    const isGone = (word: string): boolean => this.#removed.has(word) && !this.#remaining.has(word);
    return this.#added.size === 0 && values.length > 0 && values.every(isGone);
  }

  /** Whether the source is reworked, and says less than it did of two things that a test's title names. */
  removesTopicOf(title: string): boolean {
    const topics = new Set(topicsIn(title).filter((word) => word.length > 3));
    return [...topics].filter((word) => this.#dwindling.has(word)).length > 1;
  }

  /**
   * Whether the source changes from the old value to the new one in so many words, or changes together with
   * documentation that mentions the new value, or what the test is called or calls.
   */
  explains(old: Tokens, now: Tokens, version: TestVersion): boolean {
    const topics = [
      version.test.fullName,
      ...calledIn(version.behaviour().tokens),
      ...subtract(now, old, String),
    ];
    if (stemsIn(topics.join(" ")).some((stem) => this.#documented.has(stem))) return true;
    // The JVM joins the names of nested classes with a dollar sign.
    const namesIn = (value: Tokens): Set<string> => new Set(wordsIn(value.join(" ").replaceAll("$", " ")));
    const [was, is] = [namesIn(old), namesIn(now)];
    const left = [...was].filter((word) => !is.has(word));
    const came = [...is].filter((word) => !was.has(word));
    const [isRemoved, isAdded] = [
      left.some((word) => this.#removed.has(word)),
      came.some((word) => this.#added.has(word)),
    ];
    // A number or a boolean turns up in any code, so one end of the edit proves nothing.
    const isScalar = isConstant(now) && !now.some((token) => token.startsWith('"'));
    return isScalar ? isRemoved && isAdded : isRemoved || isAdded;
  }
}

function deprecationsIn(code: string): number {
  return code.match(/Deprecat\w*Warning|FutureWarning|@(\w+\.)?deprecated\(/g)?.length ?? 0;
}

function isRenamedTest({ before, ...file }: ChangedFile): boolean {
  return before !== undefined && roleOfChanged({ ...file, path: before.path }) === "test";
}

/** Rust keeps a file's tests at its end, and in the examples of its comments. */
function withoutTests(text: string): string {
  const code = text.split(/^#\[cfg\(test\)\]\s*mod \w+ \{/m, 1)[0] ?? "";
  return code.replace(/^[ \t]*\/\/[/!] *assert\w*!.*/gm, "");
}

function linesOn(files: readonly ChangedFile[], side: "removed" | "added"): string {
  return files
    .flatMap((file) => {
      const lines = withoutTests((side === "removed" ? file.before : file.after)?.text ?? "").split("\n");
      if (!file.before || !file.after) return lines;
      return file.hunks.flatMap((hunk) => linesAt(lines, hunk[side]));
    })
    .join("\n");
}

export function declaredIn(text: string): string[] {
  return text
    .split("\n")
    .flatMap((line) => [...line.slice(0, 300).matchAll(DECLARATION)])
    .flatMap((match) => match.slice(1).find(Boolean) ?? []);
}
