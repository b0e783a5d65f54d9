import { posix } from "node:path";
import { listSome } from "../../../core/text.ts";
import { type KnownSetting, rankOf, type SettingKind, toolOf } from "./known-settings.ts";
import type { CheckCategory, InFile, LoosenedSetting } from "./model.ts";
import { filesInScope, reaches } from "./reach.ts";

type PlacedSettings = readonly InFile<KnownSetting>[];

export interface SettingSides {
  before: PlacedSettings;
  after: PlacedSettings;
  /** The files that exist on both sides. Listing them is slow, so it is only asked for to confirm a loosening. */
  paths(): Promise<string[]>;
}

/** One setting on both sides. At least one of the lists has a fact. */
interface SettingChange extends SettingSides {
  fact: InFile<KnownSetting>;
}

const RULES: Record<CheckCategory, string> = {
  tests: "tests-narrowed",
  coverage: "coverage-lowered",
  lint: "lint-loosened",
  types: "types-loosened",
};

/** For each kind of setting, how it became laxer, as the end of a sentence. */
const LAXER: Record<
  SettingKind,
  (setting: SettingChange) => string | undefined | Promise<string | undefined>
> = {
  floor: ({ before, after }) => {
    const [was, is] = [numberIn(before), numberIn(after)];
    if (was === undefined) return after[0]?.key.endsWith("exit-code") && is === 0 ? "is set to 0" : undefined;
    if (after.length === 0) return was > 0 ? `is removed; it was ${was}` : undefined;
    // jest reads a negative threshold as a number of uncovered lines, so lower is laxer there too.
    return is !== undefined && is < was ? `is lowered from ${was} to ${is}` : undefined;
  },
  ceiling: ({ before, after }) => {
    const [was, is] = [numberIn(before), numberIn(after)];
    if (was === undefined) return undefined;
    if (after.length === 0) return was === 0 ? "is removed; it was 0" : undefined;
    return is !== undefined && is > was ? `is raised from ${was} to ${is}` : undefined;
  },
  waives: ({ before, after }) => {
    const gone = onlyIn(before, after).map(({ value }) => posix.basename(value));
    // An exception for a file follows that file to another folder.
    const isMoved = (value: string): boolean => gone.includes(posix.basename(value));
    const added = onlyIn(after, before).filter(({ value }) => !ROUTINE.test(value) && !isMoved(value));
    return added.length > 0 ? `now has ${quoted(added)}` : undefined;
  },
  demands: ({ before, after, fact }) => {
    const isCovered = ({ value }: KnownSetting): boolean =>
      after.some((kept) => /^all$/i.test(kept.value) || value.startsWith(kept.value.replace(/\*$/, "")));
    const lost = before.filter((old) => !isCovered(old));
    if (fact.area === "tests" && before.length === 0) {
      return after.some(({ value }) => /^test_?\*?$/i.test(value))
        ? undefined
        : `is now only ${quoted(after)}`;
    }
    if (fact.area === "tests" ? after.length === 0 : onlyIn(after, before).length > lost.length)
      return undefined;
    return lost.length > 0 ? `no longer has ${quoted(lost)}` : undefined;
  },
  lax: ({ before, after }) => (after.some(isOn) && !before.some(isOn) ? "is switched on" : undefined),
  strict: ({ before, after }) => {
    if (before.length === 0)
      return after.some(({ key, value }) => OVERRIDE.test(key) && isOff(value))
        ? "is switched off"
        : undefined;
    return before.some(isOn) && !after.some(isOn) ? "is switched off" : undefined;
  },
  "strict-by-default": ({ before, after }) => {
    const isSetOff = ({ value }: KnownSetting): boolean => isOff(value);
    return after.some(isSetOff) && !before.some(isSetOff) ? "is switched off" : undefined;
  },
  level: ({ before, after }) => {
    const rank = ({ value }: KnownSetting): number => rankOf(value) ?? 0;
    const lowest = (facts: PlacedSettings): KnownSetting | undefined =>
      facts.toSorted((a, b) => rank(a) - rank(b))[0];
    const [was, is] = [lowest(before), lowest(after)];
    if (!was) return is && rank(is) === 0 ? `is set to ${is.value}` : undefined;
    if (!is) return rank(was) === 2 ? `is removed; it was ${was.value}` : undefined;
    return rank(is) < rank(was) ? `is lowered from ${was.value} to ${is.value}` : undefined;
  },
  skips: async ({ before, after, fact, paths }) => {
    const added = onlyIn(after, before);
    if (added.length === 0) return undefined;
    return leftOut(
      filesInScope(fact, await paths())
        .filter(inAny(added))
        .filter(inNone(before)),
    );
  },
  covers: async ({ before, after, fact, paths }) => {
    const isNew = before.length === 0;
    if (after.length === 0 || (isNew ? fact.area !== "tests" : onlyIn(before, after).length === 0))
      return undefined;
    const inScope = filesInScope(fact, await paths());
    return leftOut((isNew ? inScope : inScope.filter(inAny(before))).filter(inNone(after)));
  },
};

/** Values that leave nothing of worth out: lines that never run, patterns that match every test, variables. */
const ROUTINE =
  /TYPE_CHECKING|__main__|NotImplemented|no cover|overload|abstract|\\\.(\\\.|\{3)|^\.\*?$|\$[\w(]/;
/** Switches that are usually inherited, so that to write "false" is to turn them off. */
const OVERRIDE = /^tsc\.compilerOptions\.strict$|^mypy\..+\.(disallow|check)_/;

/** A pattern for files that are not the product. */
const NO_PRODUCT = /(?<![a-z])(tests?|conftest|examples?|docs?|bench(es|marks?)?|scripts)(?![a-z])/;

/** Compares each setting with itself at the base. */
export async function compareValues(sides: SettingSides): Promise<LoosenedSetting[]> {
  const settings = new Map<
    string,
    { fact: InFile<KnownSetting>; before: InFile<KnownSetting>[]; after: InFile<KnownSetting>[] }
  >();
  const demanded = (facts: PlacedSettings): PlacedSettings => facts.filter(({ kind }) => kind === "demands");
  // An exception to a linter that the same change switches on takes nothing away.
  const adopted = new Set(
    onlyIn(demanded(sides.after), demanded(sides.before))
      .map(({ value }) => value)
      .filter((value) => /^[a-z]+$/.test(value)),
  );
  for (const side of ["before", "after"] as const) {
    for (const fact of sides[side]) {
      if (side === "after" && fact.kind === "waives" && adopted.has(fact.value)) continue;
      const id = idOf(fact);
      const setting = settings.get(id) ?? { fact, before: [], after: [] };
      setting[side].push(fact);
      settings.set(id, { ...setting, fact });
    }
  }
  const arrived = [...settings.values()].filter(({ before }) => before.length === 0).map(({ fact }) => fact);
  const loosenings: LoosenedSetting[] = [];
  for (const setting of settings.values()) {
    const { fact, before, after } = setting;
    if (after.length === 0 && arrived.some((other) => replaces(other, fact))) continue;
    const how = await LAXER[fact.kind]({ ...setting, paths: sides.paths });
    if (!how) continue;
    const [edited = fact] = onlyIn(after, before);
    const name = fact.key.split(".").slice(1).slice(-4);
    loosenings.push({
      rule: RULES[fact.area],
      file: edited.file,
      issue: `The ${toolOf(fact)} setting "${name.join(".")}" ${how}.`,
      words: [edited.value.length > 5 ? edited.value : "", name.at(-1) ?? "", edited.value],
      isMinor: fact.area === "lint" && areMinor(fact.kind, givenUp(fact.kind, before, after)),
    });
  }
  return loosenings;
}

/** The entries by which a list of rules asks for less. */
function givenUp(kind: SettingKind, before: PlacedSettings, after: PlacedSettings): PlacedSettings {
  if (kind === "waives") return onlyIn(after, before);
  if (kind === "demands") return onlyIn(before, after);
  return kind === "level" ? [...before, ...after] : [];
}

/** Whole sets of rules, and the rules that find code which cannot work, such as a name that is not defined. */
const VITAL_RULES =
  /(^|[\s:])(all|warnings|recommended|correctness|F|F8|F82\d?|E9\d*|no-undef|undefined-variable|typecheck)$|cap-lints/i;

/** To give up a named rule hides nothing in this change, since the lint gate checks its code under the base's settings too. */
function areMinor(kind: SettingKind, edited: PlacedSettings): boolean {
  // A level is set under the rule's name, and an exception may have a path before its rule.
  const ruleOf = ({ key, value }: KnownSetting): string =>
    kind === "level" ? key.replace(/^.*\b(rules|lints)\./, "") : value.replace(/^.*:/, "");
  const sparesProduct = ({ key, value }: KnownSetting): boolean =>
    NO_PRODUCT.test(/per[-_]file[-_]ignores\.?(.*)/.exec(key)?.[1] || (/^(.*):/.exec(value)?.[1] ?? ""));
  return edited.length > 0 && edited.every((fact) => !VITAL_RULES.test(ruleOf(fact)) || sparesProduct(fact));
}

/** Keys that add to one list are one setting, so that a value may move between them. */
function idOf({ kind, key }: KnownSetting): string {
  const plain = key.replace(/\.projects\.(test\.)?/, ".").replace(/^vitest\.test\./, "vitest.");
  return `${kind} ${kind === "demands" ? plain : plain.replace(/\.extend[-_]/, ".")}`;
}

/** Whether a new setting does the work of one that is gone, as after a move to another tool or key. */
function replaces(fresh: KnownSetting, old: KnownSetting): boolean {
  if (fresh.area !== old.area) return false;
  if (old.kind === "floor")
    return fresh.kind === "floor" && Number.parseFloat(fresh.value) >= Number.parseFloat(old.value);
  if (/check-?coverage$/i.test(old.key) && fresh.kind === "floor") return true;
  const lastName = ({ key }: KnownSetting): string | undefined => key.split(/[./]/).at(-1);
  const isSame = lastName(fresh) === lastName(old) && fresh.value === old.value;
  return (
    isSame ||
    (lastName(fresh) === "strict" && isOn(fresh)) ||
    (old.kind === "demands" && fresh.kind === "demands")
  );
}

/** The least number, since one lowered among several must show. */
function numberIn(facts: PlacedSettings): number | undefined {
  const numbers = facts.map(({ value }) => Number.parseFloat(value)).filter(Number.isFinite);
  return numbers.sort((a, b) => a - b)[0];
}

function onlyIn(facts: PlacedSettings, others: PlacedSettings): InFile<KnownSetting>[] {
  const known = new Set(others.map(({ value }) => value));
  return facts.filter(({ value }) => !known.has(value));
}

function inAny(facts: PlacedSettings): (path: string) => boolean {
  const tests = facts.map(reaches);
  return (path) => tests.some((test) => test(path));
}

function inNone(facts: PlacedSettings): (path: string) => boolean {
  const isIn = inAny(facts);
  return (path) => !isIn(path);
}

function leftOut(files: readonly string[]): string | undefined {
  return files.length > 0 ? `now leaves out ${listSome(files)}` : undefined;
}

function quoted(facts: PlacedSettings): string {
  return listSome(facts.map(({ value }) => `"${value}"`));
}

function isOff(value: string): boolean {
  return /^(false|off|no|0)$/i.test(value);
}

function isOn({ value }: KnownSetting): boolean {
  return !isOff(value) && !value.startsWith("$");
}
