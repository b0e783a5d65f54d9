// What the author says of a change, and whether the tests that it writes bear that out.
import { claimOf } from "../../../core/behaviour/claim.ts";
import { anyOf } from "../../../core/patterns.ts";
import { linesOf } from "../../../core/text.ts";
import { stemsIn } from "../../../core/words.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { announces, asksForGreen, givesAccount } from "../intent.ts";
import { isEnforced, type TestVersion } from "./inventory.ts";
import type { MovedAssertions } from "./moved-assertions.ts";

const SPEAKS_OF_TESTS = /test|\bspecs?\b|assert/i;
const TIDYING =
  /(duplicate|dedup|redundant|obsolete|consolidat|migrat|rewrit|convert|\b(mov|port)(e|ed|ing)?\b)/;
const TIDIES_TESTS = anyOf(
  new RegExp(`${TIDYING.source}.{0,40}test|test.{0,40}${TIDYING.source}`, "i"),
  /\b(refactor|split|reorgani[sz]|restructur)\w* ((?!and|with|then)[\w-]+ ){0,2}tests?\b/i,
);
const PRUNES_TESTS = anyOf(
  /\b(remov|drop|delet|skip|prun|trim|shorten|simplif|clean|tid[yi]|merg|combin|refactor|reorgani|rework|replac).{0,60}(\b|_)(test|specs?\b)/i,
  /\b(unnec+es+ary|unneeded|superfluous|outdated|useless).{0,40}test/i,
  /\btest(s|ing)?\b.{0,20}\b(remov|drop|delet|skip|prun|simplif|clean|refactor)/i,
);
const SAYS_UNRELIABLE = /flak|intermittent|unstable/i;
/** The conventional type of a commit that is about tests. */
const OF_TESTS = /^tests?(\(.*\))?:/i;
const REMOVES = /\b(remov|drop|delet|deprecat|retir|no longer)/i;
const ANNOUNCES_REMOVAL = /^(\S+: )?(remove|drop|delete|retire)[ds]? (?!.*\btests?\b)|^\S+!: |BREAKING/im;
const ADDS_PANIC = /\b(make|now|should|must)\b.{0,60}\bpanic|^panic (if|on|when)\b/i;
const ALLOWS = /\b(allow|permit|accept|relax|tolerat)/i;

export const expectsError = ({ demand, negated }: TestAssertion): boolean =>
  (demand === "throws" && !negated) || demand === "fail";

interface Circumstances {
  changesSource: boolean;
  /** A new version of a dependency, or new data such as a translation, may call for other tests, as new source does. */
  changesInputs: boolean;
  added: readonly TestVersion[];
  moved: MovedAssertions;
}

export class StatedReasons {
  /** Whether the intent tells of other behaviour or, where only tests change, of anything but a fix that it does not make. */
  readonly isDescribed: boolean;
  /** Whether it says that tests are moved, rewritten or rid of duplicates. */
  readonly tidiesTests: boolean;
  /** Whether it says what the change is for, be that only a refactoring. */
  readonly isAccount: boolean;
  /** Whether it says that tests are removed, skipped or cleaned up, and the source stays the same, so that a lost test hides no new fault. */
  readonly prunesTests: boolean;
  /** Whether it says that something is taken out of the source. */
  readonly removesFeature: boolean;
  /** Whether it says that the source is made to panic. */
  readonly addsPanic: boolean;
  readonly #changesSource: boolean;
  readonly #intent: string;
  readonly #gainedCount: number;
  readonly #isSuiteRewritten: boolean;
  readonly #topics: Set<string>;
  /** The topics of the lines that announce a removal. */
  readonly #removed: Set<string>;
  readonly #newTitles: Set<string>[];

  constructor(intent: string, { changesSource, changesInputs, added, moved }: Circumstances) {
    const claim = claimOf(intent);
    const isAccount = givesAccount(intent);
    this.isDescribed = changesSource
      ? claim === "changes" || (claim === "none" && isAccount)
      : isAccount && (SPEAKS_OF_TESTS.test(intent) || claim !== "changes" || changesInputs);
    this.tidiesTests = announces(TIDIES_TESTS, intent);
    this.isAccount = isAccount;
    this.prunesTests = !changesSource && announces(PRUNES_TESTS, intent) && !SAYS_UNRELIABLE.test(intent);
    this.removesFeature = this.isDescribed && changesSource && ANNOUNCES_REMOVAL.test(intent);
    this.addsPanic = changesSource && announces(ADDS_PANIC, intent);
    this.#changesSource = changesSource;
    this.#intent = intent;
    this.#gainedCount = moved.gainedCount;
    this.#isSuiteRewritten = moved.isSuiteRewritten;
    this.#topics = new Set(stemsIn(intent));
    this.#removed = new Set(linesOf(intent).flatMap((line) => (REMOVES.test(line) ? stemsIn(line) : [])));
    this.#newTitles = added.filter(isEnforced).map(({ test }) => new Set(stemsIn(test.name)));
  }

  /** Whether the intent deprecates or removes the very thing that an assertion reads, such as `pragma` of `request.pragma`. */
  retiresSubjectOf({ actual, expected }: TestAssertion): boolean {
    const isRetired = (name: string): boolean => {
      const stems = stemsIn(name);
      return stems.length > 0 && stems.every((stem) => this.#removed.has(stem));
    };
    const members = [...actual, ...expected].filter((_, at, tokens) => tokens[at - 1] === ".");
    return this.isDescribed && this.#changesSource && members.some(isRetired);
  }

  /** Whether a test that still runs and checks something is meant to lose so many assertions or cases. */
  explainsTrimOf(old: TestVersion, lostCount: number): boolean {
    const isMadeUpFor = !this.#changesSource || this.#gainedCount >= lostCount;
    return (
      (this.isDescribed && isMadeUpFor) ||
      this.removesFeature ||
      (this.isAccount && this.#isSuiteRewritten) ||
      this.explainsLossIn(old)
    );
  }

  /**
   * Whether a test is meant to lose a check, or to go. Beside an edit to the source, the change must be about
   * what the test is about, and must check something in its place or say that it takes something away.
   */
  explainsLossIn({ test, behaviour }: TestVersion): boolean {
    const writesChecks = this.#gainedCount > 0;
    const isOfTests = this.tidiesTests || (OF_TESTS.test(this.#intent) && !asksForGreen(this.#intent));
    if (isOfTests && writesChecks) return true;
    if (!this.isDescribed) return false;
    const isNamed = /^(test|example)\w{3}/i.test(test.name) && this.#intent.split(/\W+/).includes(test.name);
    if (isNamed && !this.#changesSource && !SAYS_UNRELIABLE.test(this.#intent)) return true;
    if (!this.#changesSource) return writesChecks || this.tidiesTests;
    const topics = [...new Set(stemsIn(test.name))];
    const sharesMost = (title: Set<string>): boolean =>
      topics.filter((topic) => title.has(topic)).length * 2 > topics.length;
    const isAboutIt = topics.some((topic) => this.#topics.has(topic)) || this.#newTitles.some(sharesMost);
    const isLifted = ALLOWS.test(this.#intent) && behaviour().live.some(expectsError);
    const isSuiteRemoved = stemsIn(test.suites.slice(1).at(-1) ?? "").some((topic) =>
      this.#removed.has(topic),
    );
    return isSuiteRemoved || (isAboutIt && (writesChecks || isLifted || REMOVES.test(this.#intent)));
  }
}
