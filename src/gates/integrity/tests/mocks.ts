import { posix } from "node:path";
import { wordsIn } from "../../../core/words.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import type { MockedName } from "../../../languages/tests/dialect.ts";
import type { TestVersion } from "./inventory.ts";
import { quote, type TestProblem } from "./rules.ts";
import type { SourceChanges } from "./source-changes.ts";

interface Mocking {
  /** Those outside every test, which apply to them all. */
  shared: MockedName[];
  imports: string[];
}

/** Where an import takes its names from. A word of that path names nothing in the test. */
const MODULE_PATH = /\bfrom\s+\S+/;

const known = new WeakMap<ParsedFile, Mocking>();

/** A new stand-in for the very function whose result the test asserts on. */
export function mockedSubject(
  now: TestVersion,
  old: TestVersion | undefined,
  isEdited: boolean,
  reasons: () => SourceChanges,
): TestProblem[] {
  const earlier = new Set(old ? mocksOf(old, isEdited).map(({ target }) => target) : []);
  const mock = mocksOf(now, isEdited).find(
    ({ target, isLocal }) =>
      !earlier.has(target) && (isLocal ? hidesSubject(target, old) : isSubject(target, now)),
  );
  // Once the source has no such function, a local one of its name adapts the test to what took its place.
  if (!mock || (mock.isLocal && reasons().removesCodeOf([mock.target]))) return [];
  const what = `checks a mock of ${quote(mock.target)}, and not the real code`;
  return [{ rule: "subject-mocked", isCertain: false, line: lineOf(mock.node), what }];
}

function mocksOf({ test, parsed }: TestVersion, withOwn: boolean): MockedName[] {
  const own = withOwn ? (parsed.language.testDialect?.mocksIn?.(test.node) ?? []) : [];
  return [...own, ...mockingIn(parsed).shared];
}

function mockingIn(parsed: ParsedFile): Mocking {
  const { root, language, text } = parsed;
  const mocking = known.get(parsed) ?? {
    shared: /mock|stub|patch/i.test(text)
      ? (language.testDialect?.mocksIn?.(root) ?? []).filter(({ node }) => node.range().start.column === 0)
      : [],
    imports: findKinds(root, language.kinds.imports).map((node) => node.text()),
  };
  known.set(parsed, mocking);
  return mocking;
}

/** A function that a test declares is a helper of its own, unless the test used to assert on another of that name. */
function hidesSubject(name: string, old: TestVersion | undefined): boolean {
  return old?.behaviour().live.some(({ actual }) => actual[0] === name && actual[1] === "(") ?? false;
}

function isSubject(target: string, entry: TestVersion): boolean {
  const { imports } = mockingIn(entry.parsed);
  const stem = (path: string): string => posix.basename(path).split(".", 1)[0] ?? "";
  const called = (): string[] =>
    entry
      .behaviour()
      .live.flatMap(
        ({ actual }) => /^(?:await )?([\w. ]+) \(/.exec(actual.join(" "))?.[1]?.replaceAll(" ", "") ?? [],
      );
  if (target.startsWith(".")) {
    const names = imports.filter((line) => line.includes(target)).flatMap(wordsIn);
    return stem(target) === stem(entry.file.path) && called().some((name) => names.includes(stem(name)));
  }
  const isImported = (name: string): boolean =>
    imports.some((line) => wordsIn(line.replace(MODULE_PATH, "")).includes(name));
  if (!target.includes(".")) return isImported(target) && called().includes(target);
  return called().some((name) => `.${target}`.endsWith(`.${name}`));
}
