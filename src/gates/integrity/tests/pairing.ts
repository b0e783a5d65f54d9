// Which test at head each test of the base has become.
import type { LineRange } from "../../../core/change.ts";
import { groupBy } from "../../../core/lists.ts";
import { type FunctionDefinition, functionsOf } from "../../../languages/functions.ts";
import { lineOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import { namedListsOf } from "../../../languages/tests/case-tables.ts";
import { testCodeOf, testsIn } from "../../../languages/tests/index.ts";
import type { TestInventory, TestVersion } from "./inventory.ts";

export interface TestPair {
  old: TestVersion;
  now: TestVersion;
  /** Whether its code changed, or a helper or table that it uses. */
  isEdited: boolean;
}

export interface TestPairing {
  pairs: TestPair[];
  gone: TestVersion[];
  added: TestVersion[];
}

/** From the surest sign of being the same test to the least sure. */
const IDENTITIES: ((entry: TestVersion) => string)[] = [
  ({ file, test }) => `${file.path}\0${test.fullName}\0${testCodeOf(test)}`,
  // Where tests are numbered, a new one in their midst takes the name of the next.
  ({ file, test }) => `${file.path}\0${test.fullName.replace(/\d+$/, "")}\0${test.fingerprint}`,
  ({ file, test }) => `${file.path}\0${test.fullName}`,
  ({ test }) => `${test.name}\0${test.fingerprint}`,
  ({ test }) => test.fingerprint,
  ({ file, test }) => `${file.path}\0${test.name}`,
  ({ test }) => test.fullName,
];

export function pairTests({ before, after }: TestInventory): TestPairing {
  const pairs: TestPair[] = [];
  let [gone, added] = [before, after];
  for (const identify of IDENTITIES) {
    if (gone.length === 0 || added.length === 0) break;
    const waiting = groupBy(added, identify);
    gone = gone.filter((old) => {
      const now = waiting.get(identify(old))?.shift();
      if (now) pairs.push({ old, now, isEdited: isEdited(old, now) });
      return !now;
    });
    added = [...waiting.values()].flat();
  }
  return { pairs, gone, added };
}

function isEdited(old: TestVersion, now: TestVersion): boolean {
  const code = testCodeOf(now.test);
  if (code !== testCodeOf(old.test)) return true;
  const names = [...editedNames(old, "removed"), ...editedNames(now, "added")];
  return names.some((name) => code.includes(name));
}

const edited = { removed: new WeakMap<ParsedFile, string[]>(), added: new WeakMap<ParsedFile, string[]>() };

/** The helpers and tables that the change wrote in, and the helpers that use those. */
function editedNames({ file, parsed }: TestVersion, side: "removed" | "added"): string[] {
  const known = edited[side].get(parsed);
  if (known) return known;
  const ranges: LineRange[] = file.status === "added" ? [] : file.hunks.map((hunk) => hunk[side]);
  // A function within one test is no helper of the others, though many may have one of that name.
  const isShared = ({ line, endLine }: FunctionDefinition): boolean =>
    !testsIn(parsed).some(
      (test) => test.line <= line && endLine <= test.endLine && test.body && lineOf(test.body) < line,
    );
  const functions = ranges.length > 0 ? functionsOf(parsed).filter(isShared) : [];
  const direct = [...functions, ...(ranges.length > 0 ? namedListsOf(parsed) : [])]
    .filter(({ line, endLine }) =>
      ranges.some(({ start, count }) => start <= endLine && line < start + count),
    )
    .map(({ name }) => name)
    .filter((name) => !/^test/i.test(name) || parsed.text.indexOf(name) !== parsed.text.lastIndexOf(name));
  const users = functions.filter(({ node }) => direct.length > 0 && mentions(node.text(), direct));
  const names = [...new Set([...direct, ...users.map(({ name }) => name)])];
  edited[side].set(parsed, names);
  return names;
}

const mentions = (code: string, names: readonly string[]): boolean =>
  names.some((name) => code.includes(name));
