import { isDeepStrictEqual } from "node:util";
import { GATE_MODES, GATE_NAMES, type GateMode, type GateName, PROFILES } from "../core/gates.ts";
import { defaultMode } from "../core/policy.ts";
import { type Config, type Settings, withSettings } from "./config.ts";
import { reviewerName, reviewerOf } from "./models.ts";

/** A setting that asks for less than it did. */
export interface Loosening {
  key: string[];
  /** Completes a sentence that starts with the key: "goes from block to off". */
  how: string;
  /** Set where the setting only differs, and may ask for as much as before. */
  isDoubtful?: boolean;
  /** Set where the setting is safe to apply to the change that brings it. */
  isHarmlessAtFirst?: boolean;
}

type LooseningCheck = (before: Config, after: Config) => Loosening[];

/** Every way to loosen the configuration. A key that can weaken a verdict needs a line in one of these. */
const LOOSENING_CHECKS: readonly LooseningCheck[] = [
  scope,
  gates,
  linters,
  tests,
  mutation,
  smoke,
  e2e,
  review,
];

export function looseningsOf(before: Config, after: Config): Loosening[] {
  return LOOSENING_CHECKS.flatMap((compare) => compare(before, after));
}

/**
 * Splits a change's own settings into those that may judge it and the keys of those that may not,
 * because they ask for less than `current` does.
 */
export function withoutLoosening(current: Config, settings: Settings): { kept: Settings; refused: string[] } {
  const kept = structuredClone(settings);
  if (kept.test?.command) kept.test.proposed = true;
  const refused = looseningsOf(current, withSettings(current, settings)).filter(
    ({ isHarmlessAtFirst }) => !isHarmlessAtFirst,
  );
  for (const { key } of refused) remove(kept, key);
  return { kept, refused: refused.map(({ key }) => key.join(".")) };
}

function scope(was: Config, is: Config): Loosening[] {
  const isLower = PROFILES.indexOf(is.profile) < PROFILES.indexOf(was.profile);
  return [
    ...where(isLower, ["profile"], `goes from ${was.profile} to ${is.profile}`),
    ...where(!was.hotfix && is.hotfix, ["hotfix"], "is switched on"),
    ...where(
      !was.receipts.trustNotes && is.receipts.trustNotes,
      ["receipts", "trustNotes"],
      "is switched on",
    ),
    ...where(was.workspace.install && !is.workspace.install, ["workspace", "install"], "is switched off"),
    ...listing(newlyCovered(was.ignore, is.ignore), ["ignore"], "now covers"),
    ...where(was.unicode.asciiOnly && !is.unicode.asciiOnly, ["unicode", "asciiOnly"], "is switched off"),
  ];
}

function gates(before: Config, after: Config): Loosening[] {
  // Both sides get the stricter profile's defaults, since a lowered profile is reported on its own.
  const profile = PROFILES.findLast((name) => name === before.profile || name === after.profile);
  return GATE_NAMES.flatMap((gate) => {
    const [was, is] = [modeOf(gate, before, profile), modeOf(gate, after, profile)];
    return where(
      GATE_MODES.indexOf(is) > GATE_MODES.indexOf(was),
      ["gates", gate],
      `goes from ${was} to ${is}`,
    );
  });
}

function linters({ lint: { tools: before } }: Config, { lint: { tools: after } }: Config): Loosening[] {
  return Object.keys({ ...before, ...after }).flatMap((name) => {
    const [key, was, is] = [["lint", "tools", name], before[name], after[name]];
    if (was === "off" || isDeepStrictEqual(was, is)) return [];
    if (is === "off") return { key, how: "is switched off" };
    if (is === undefined) return { key, how: "is removed" };
    return doubtful(where(typeof was === "object", key, "is redefined"));
  });
}

function tests({ test: was }: Config, { test: is }: Config): Loosening[] {
  const edits = (["command", "cwd", "env"] as const).flatMap((name) =>
    edited(was[name], is[name], ["test", name], "is changed, which may run fewer tests"),
  );
  return [
    ...edits.map((edit) => ({ ...edit, isHarmlessAtFirst: true })),
    ...narrowed(was.sources ?? [], is.sources ?? [], ["test", "sources"]),
  ];
}

function mutation({ mutation: was }: Config, { mutation: is }: Config): Loosening[] {
  return [
    ...listing(newlyCovered(was.exclude, is.exclude), ["mutation", "exclude"], "now covers"),
    ...narrowed(was.include, is.include, ["mutation", "include"]),
    ...edited(was.engine, is.engine, ["mutation", "engine"], "is replaced"),
    ...edited(was.testCommand, is.testCommand, ["mutation", "testCommand"], "is changed"),
    ...lowered(was.budget, is.budget, ["mutation", "budget"]),
  ];
}

function smoke({ smoke: { command: was } }: Config, { smoke: { command: is } }: Config): Loosening[] {
  if (was === undefined) return [];
  const key = ["smoke", "command"];
  return is === undefined ? [{ key, how: "is removed" }] : edited(was, is, key, "is changed");
}

function e2e(was: Config, is: Config): Loosening[] {
  const names = Object.keys(was.components);
  // Where no components were declared, the change cannot have dropped a requirement.
  if (names.length === 0) return [];
  const lost = onlyIn(names, Object.keys(is.components));
  const unlinked = Object.entries(is.components).flatMap(([name, { depends_on = [] }]) => {
    const dropped = onlyIn(was.components[name]?.depends_on ?? [], [...depends_on, ...lost]);
    return listing(dropped, ["components", name, "depends_on"], "no longer has");
  });
  const pathsOf = ({ e2e: { dataPaths } }: Config): string[] =>
    dataPaths
      .filter((ends) => !ends.some((end) => lost.includes(end)))
      .map((ends) => `[${ends.toSorted().join(", ")}]`);
  return [
    ...doubtful([
      ...listing(lost, ["components"], "no longer has"),
      ...unlinked,
      ...listing(onlyIn(pathsOf(was), pathsOf(is)), ["e2e", "dataPaths"], "no longer has"),
      ...listing(onlyIn(is.e2e.patterns, was.e2e.patterns), ["e2e", "patterns"], "now takes"),
    ]),
    ...listing(onlyIn(is.e2e.absentOk, was.e2e.absentOk), ["e2e", "absentOk"], "now excuses"),
  ];
}

function review(before: Config, after: Config): Loosening[] {
  const [was, is] = [before.review, after.review];
  const models = Object.entries(before.models).flatMap(([name, model]) =>
    Object.hasOwn(after.models, name)
      ? edited(model, after.models[name], ["models", name], "is replaced")
      : where(name === reviewerName(after), ["models", name], "is removed"),
  );
  const reviewers = [
    ...edited(was.passes, is.passes, ["review", "passes"], "names other reviewers"),
    ...edited(reviewerName(before), reviewerName(after), ["review", "model"], "names another reviewer"),
  ];
  return [
    ...lowered(was.cycles ?? 1, is.cycles ?? 1, ["review", "cycles"]),
    ...where(was.required !== false && !is.required, ["review", "required"], "is switched off"),
    ...where(
      was.required === "independent" && is.required === true,
      ["review", "required"],
      "now takes a self-review",
    ),
    ...models,
    ...(reviewerOf(before) ? reviewers : []),
  ];
}

/** The globs that `after` matches and `before` did not list. */
function newlyCovered(before: readonly string[], after: readonly string[]): string[] {
  const added = after.filter((glob) => !glob.startsWith("!") && !before.includes(glob));
  const lost = before.filter((glob) => glob.startsWith("!") && !after.includes(glob));
  return [...added, ...(after.length > 0 ? lost.map((glob) => glob.slice(1)) : [])];
}

function onlyIn(items: readonly string[], others: readonly string[]): string[] {
  return items.filter((item) => !others.includes(item));
}

/** For lists of globs in which none means every file. */
function narrowed(was: readonly string[], is: readonly string[], key: string[]): Loosening[] {
  const isNarrowed = is.length > 0 && (was.length === 0 || newlyCovered(is, was).length > 0);
  return doubtful(where(isNarrowed, key, "may now take fewer files"));
}

function lowered(was: number, is: number, key: string[]): Loosening[] {
  return where(is < was, key, `goes from ${was} to ${is}`);
}

function edited(was: unknown, is: unknown, key: string[], how: string): Loosening[] {
  return doubtful(where(!isDeepStrictEqual(was, is), key, how));
}

function listing(items: readonly string[], key: string[], how: string): Loosening[] {
  return where(items.length > 0, key, `${how} ${items.join(", ")}`);
}

function where(holds: boolean, key: string[], how: string): Loosening[] {
  return holds ? [{ key, how }] : [];
}

function doubtful(found: Loosening[]): Loosening[] {
  return found.map((loosening) => ({ ...loosening, isDoubtful: true }));
}

function modeOf(gate: GateName, config: Config, profile = config.profile): GateMode {
  return config.gates[gate] ?? defaultMode(gate, profile);
}

function remove(section: object | undefined, [name = "", ...rest]: readonly string[]): void {
  if (!section) return;
  if (rest.length === 0) Reflect.deleteProperty(section, name);
  else remove(Reflect.get(section, name), rest);
}
