// What the change did to the source, as far as that bears on why an old test fails.
import type { ChangedFile, FileVersion } from "../../../core/change.ts";
import { groupBy, subtract } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { wordsIn } from "../../../core/words.ts";
import { isCommentLine } from "../../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../../languages/functions.ts";
import { languageOf } from "../../../languages/index.ts";
import { enclosing, nameOf, partsOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { namesWhatIsMissing } from "../../../testing/missing-names.ts";
import { type Diff, diffOf } from "./edits.ts";
import type { OldTest } from "./old-test.ts";

export const WRONG_ARGUMENTS = anyOf(
  /missing \d+ required|takes (from )?\d+ .*arguments? but|got multiple values for/,
  /wrong number of arguments|Too few arguments|error TS\d+/,
);
const WRONG_TYPE = /^\W*(TypeError|AttributeError)\b/;
const NOTHING_TO_MOCK =
  /does not have the attribute|does not exist|is not a function so|non-existent property/;
const USES_MOCKS =
  /mock|\bspy|stub|\b(monkey)?patch\b|\b(vi|jest)\.fn\b|BeenCalled|assert_(not_)?called|sinon/i;
const PRIVATE_NAME = /\._[a-z]|(?<![\w.])_[a-z]\w*\(/;
const PRIVATE_MODULE = /(\bfrom|require\()[^\n]*[./](_[a-z]|(internals?|private)\b)/;
const OPTIONAL_PARAMETER = /^(\.\.\.|\*)|^\w+\?|[^=!<>]=[^=>]/;

/** The words of some lines, with escapes such as `\n` taken for the gaps that they are. */
export const wordsOf = (lines: readonly string[]): string[] =>
  wordsIn(lines.join("\n").replace(/\\[nrt]/g, " "));

export class SourceDiff {
  readonly files: readonly ChangedFile[];
  /** For each file, the lines of its code that changed. */
  readonly diffs: readonly Diff[];
  /** The words that the code uses less often than it did, and those that it uses more often. */
  readonly lost: ReadonlySet<string>;
  readonly gained: ReadonlySet<string>;
  /** The words of the lines that were taken away, and of the paths that were given up. */
  readonly #touched: ReadonlySet<string>;
  readonly #remaining: ReadonlySet<string>;
  readonly #functions: Record<"before" | "after", Map<string, FunctionDefinition[]>>;

  constructor(files: readonly ChangedFile[]) {
    const isCode = (line: string): boolean => !isCommentLine(line);
    this.files = files;
    this.diffs = files
      .map((file) => diffOf(file, "code"))
      .map(({ removed, added }) => ({ removed: removed.filter(isCode), added: added.filter(isCode) }));
    const removed = wordsOf(this.diffs.flatMap((diff) => diff.removed));
    const added = wordsOf(this.diffs.flatMap((diff) => diff.added));
    const leftPaths = files.flatMap(({ before, after }) =>
      before && before.path !== after?.path ? before.path : [],
    );
    this.lost = new Set(subtract(removed, added, String));
    this.gained = new Set(subtract(added, removed, String));
    this.#touched = new Set([...removed, ...wordsOf(leftPaths)]);
    this.#remaining = new Set(wordsOf(files.map(({ after }) => after?.text ?? "")));
    const functions = (side: "before" | "after"): Map<string, FunctionDefinition[]> =>
      groupBy(
        files.flatMap((file) => functionsIn(file[side])),
        calledNameOf,
      );
    this.#functions = { before: functions("before"), after: functions("after") };
  }

  /** Why a failure shows nothing of behaviour, to follow "because". Undefined if it does. */
  whyNotComparable({ result, code, edit }: OldTest): string | undefined {
    const message = result.message ?? "";
    const complaint = message
      .split("\n")
      .filter((line) => namesWhatIsMissing(line) || NOTHING_TO_MOCK.test(line));
    const hasNotRun = result.status === "broken";
    if (complaint.length > 0 && (hasNotRun || wordsOf(complaint).some((word) => this.#isTakenName(word))))
      return "it uses a name that the new source no longer has";
    if (hasNotRun) return "it does not load or build with the new source";
    const name = wordsOf([code, ...edit.removed]).find((word) =>
      this.#hasNewSignature(word, WRONG_TYPE.test(message)),
    );
    if (name) return `${name} is now called in another way`;
    return WRONG_ARGUMENTS.test(message) ? "it calls a function whose parameters have changed" : undefined;
  }

  /**
   * Whether a test knows how the code works inside, so that it may fail though no caller sees a difference.
   */
  isTiedToInternals({ code, edit, texts, file }: OldTest): boolean {
    const own = [code, ...edit.removed].join("\n");
    const isPrivate = (name: string): boolean =>
      this.#functions.before.get(name)?.every(({ isPublic }) => !isPublic) ?? false;
    const called = own.match(/[\w$]+(?=\()/g) ?? [];
    // A script's functions count as private until they are exported, and a test that can call one has
    // imported it.
    const marksPrivacy = ["python", "go", "rust", "java"].includes(languageOf(file)?.id ?? "");
    const stillUsed = new Set(wordsOf([texts.after]));
    const members = own.match(/(?<=\.)[a-z_]\w{2,}/gi) ?? [];
    return (
      USES_MOCKS.test([own, ...edit.added].join("\n")) ||
      PRIVATE_NAME.test(own) ||
      PRIVATE_MODULE.test(texts.before) ||
      /(^|\/)internal\//.test(file) ||
      (marksPrivacy && called.some(isPrivate)) ||
      members.some((name) => this.#isGone(name) && !stillUsed.has(name))
    );
  }

  #isGone(word: string): boolean {
    return this.lost.has(word) && !this.#remaining.has(word);
  }

  /** The messages themselves are made of words that code uses too. */
  #isTakenName(word: string): boolean {
    return (
      this.#touched.has(word) && !/^(is|not|a|no|function|constructor|module|import|from|in|to)$/.test(word)
    );
  }

  #hasNewSignature(name: string, hasWrongType: boolean): boolean {
    const [old, now] = [this.#functions.before.get(name), this.#functions.after.get(name)];
    if (!old || !now) return false;
    return old.some((was) => !now.some((is) => acceptsCallsOf(was, is, hasWrongType)));
  }
}

function functionsIn(version: FileVersion | undefined): FunctionDefinition[] {
  const parsed = version && parse(version);
  return parsed ? functionsOf(parsed) : [];
}

/** A constructor is called by the name of its class. */
function calledNameOf({ name, node }: FunctionDefinition): string {
  const [owner] = /^(constructor|__init__)$/.test(name)
    ? enclosing(node, "class_declaration", "class_definition", "class")
    : [];
  return owner ? nameOf(owner) : name;
}

/**
 * Whether each argument of an old call still means what it did. Optional parameters may be added. One may be
 * renamed too, unless the call now fails on the type of a value.
 */
function acceptsCallsOf(old: FunctionDefinition, now: FunctionDefinition, hasWrongType: boolean): boolean {
  const [was, is] = [parametersOf(old), parametersOf(now)];
  const nameIn = (parameter: string): string => /^[{[]|\w+/.exec(parameter)?.[0] ?? "";
  const [oldNames, newNames] = [was.map(nameIn), is.map(nameIn)];
  const isRenamed = (name: string, successor: string): boolean =>
    !hasWrongType && !newNames.includes(name) && /^\w+$/.test(name + successor);
  const isAsync = ({ node }: FunctionDefinition): boolean => /^(\w+ )*?async\b/.test(node.text());
  return (
    isAsync(old) === isAsync(now) &&
    is.length >= was.length &&
    is.slice(was.length).every((parameter) => OPTIONAL_PARAMETER.test(parameter)) &&
    oldNames.every((name, at) => name === newNames[at] || isRenamed(name, newNames[at] ?? ""))
  );
}

function parametersOf({ node }: FunctionDefinition): string[] {
  const list = node.field("parameters");
  const parameters = list ? partsOf(list) : [node.field("parameter") ?? []].flat();
  return parameters.map((parameter) => parameter.text());
}
