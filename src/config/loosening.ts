import { isDeepStrictEqual } from "node:util";
import { GATE_MODES, GATE_NAMES, type GateMode, type GateName, PROFILES } from "../core/gates.ts";
import { defaultMode } from "../core/policy.ts";
import { type Config, type Settings, withSettings } from "./config.ts";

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

type Row = (before: Config, after: Config) => Loosening[];

/** Every way to loosen the configuration. A key that can weaken a verdict needs a row here. */
const ROWS: readonly Row[] = [
  ({ profile: was }, { profile: is }) =>
    where(PROFILES.indexOf(is) < PROFILES.indexOf(was), ["profile"], `goes from ${was} to ${is}`),

  (before, after) => [
    ...where(!before.hotfix && after.hotfix, ["hotfix"], "is switched on"),
    ...where(
      !before.receipts.trustNotes && after.receipts.trustNotes,
      ["receipts", "trustNotes"],
      "is switched on",
    ),
  ],

  (before, after) => {
    const covered = newlyCovered(before.ignore, after.ignore);
    return where(covered.length > 0, ["ignore"], `now covers ${covered.join(", ")}`);
  },

  (before, after) =>
    GATE_NAMES.flatMap((gate) => {
      // Both sides get the stricter profile's defaults: a lowered profile has a row of its own.
      const profile = PROFILES.findLast((name) => name === before.profile || name === after.profile);
      const [was, is] = [before, after].map((config) => modeOf(gate, config, profile)) as [
        GateMode,
        GateMode,
      ];
      const isLower = GATE_MODES.indexOf(is) > GATE_MODES.indexOf(was);
      return where(isLower, ["gates", gate], `goes from ${was} to ${is}`);
    }),

  ({ lint: { tools: before } }, { lint: { tools: after } }) =>
    Object.keys({ ...before, ...after }).flatMap((name) => {
      const [key, was, is] = [["lint", "tools", name], before[name], after[name]];
      if (was === "off" || isDeepStrictEqual(was, is)) return [];
      if (is === "off") return where(true, key, "is switched off");
      if (is === undefined) return where(true, key, "is removed");
      return doubtful(where(typeof was === "object", key, "is redefined"));
    }),

  (before, after) =>
    (["command", "cwd", "env"] as const)
      .flatMap((name) => {
        const isEdited = !isDeepStrictEqual(before.test[name], after.test[name]);
        return doubtful(where(isEdited, ["test", name], "is changed, which may run fewer tests"));
      })
      .map((found) => ({ ...found, isHarmlessAtFirst: true })),

  ({ test: { sources: was = [] } }, { test: { sources: is = [] } }) =>
    doubtful(where(isNarrowed(was, is), ["test", "sources"], "may now take fewer files")),

  ({ unicode: was }, { unicode: is }) =>
    where(was.asciiOnly && !is.asciiOnly, ["unicode", "asciiOnly"], "is switched off"),

  ({ review: { cycles: was = 1 } }, { review: { cycles: is = 1 } }) =>
    where(is < was, ["review", "cycles"], `goes from ${was} to ${is}`),

  ({ mutation: was }, { mutation: is }) => {
    const excluded = newlyCovered(was.exclude, is.exclude);
    return [
      ...where(excluded.length > 0, ["mutation", "exclude"], `now covers ${excluded.join(", ")}`),
      ...doubtful(
        where(isNarrowed(was.include, is.include), ["mutation", "include"], "may now take fewer files"),
      ),
      ...doubtful(where(!isDeepStrictEqual(was.engine, is.engine), ["mutation", "engine"], "is replaced")),
      ...doubtful(
        where(!isDeepStrictEqual(was.testCommand, is.testCommand), ["mutation", "testCommand"], "is changed"),
      ),
      ...where(is.budget < was.budget, ["mutation", "budget"], `goes from ${was.budget} to ${is.budget}`),
    ];
  },

  ({ smoke: { command: was } }, { smoke: { command: is } }) => {
    if (was === undefined || isDeepStrictEqual(was, is)) return [];
    const found = where(true, ["smoke", "command"], is === undefined ? "is removed" : "is changed");
    return is === undefined ? found : doubtful(found);
  },

  (before, after) => {
    const lost = Object.keys(before.components).filter((name) => !Object.hasOwn(after.components, name));
    const excused = after.e2e.absentOk.filter((name) => !before.e2e.absentOk.includes(name));
    const widened = after.e2e.patterns.filter((glob) => !before.e2e.patterns.includes(glob));
    // Where no components were declared, there was no demand to escape.
    if (Object.keys(before.components).length === 0) return [];
    return [
      ...doubtful(where(lost.length > 0, ["components"], `no longer has ${lost.join(", ")}`)),
      ...doubtful(where(widened.length > 0, ["e2e", "patterns"], `now takes ${widened.join(", ")}`)),
      ...where(excused.length > 0, ["e2e", "absentOk"], `now excuses ${excused.join(", ")}`),
    ];
  },

  (before, after) =>
    where(!!before.review.required && !after.review.required, ["review", "required"], "is switched off"),

  (before, after) =>
    where(
      before.review.required === "independent" && after.review.required === true,
      ["review", "required"],
      "now takes a self-review",
    ),

  (before, after) =>
    doubtful(
      where(
        Object.hasOwn(before.models, reviewerOf(before)) &&
          !isDeepStrictEqual(before.review.passes, after.review.passes),
        ["review", "passes"],
        "names other reviewers",
      ),
    ),

  (before, after) =>
    Object.keys(before.models).flatMap((name) => {
      const key = ["models", name];
      if (!Object.hasOwn(after.models, name)) return where(name === reviewerOf(after), key, "is removed");
      return doubtful(where(!isDeepStrictEqual(before.models[name], after.models[name]), key, "is replaced"));
    }),

  (before, after) => {
    const isReplaced =
      Object.hasOwn(before.models, reviewerOf(before)) && reviewerOf(before) !== reviewerOf(after);
    return doubtful(where(isReplaced, ["review", "model"], "names another reviewer"));
  },
];

export function looseningsOf(before: Config, after: Config): Loosening[] {
  return ROWS.flatMap((row) => row(before, after));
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

/** The globs that `after` matches and `before` did not list. */
function newlyCovered(before: readonly string[], after: readonly string[]): string[] {
  const added = after.filter((glob) => !glob.startsWith("!") && !before.includes(glob));
  const lost = before.filter((glob) => glob.startsWith("!") && !after.includes(glob));
  return [...added, ...(after.length > 0 ? lost.map((glob) => glob.slice(1)) : [])];
}

/** For lists of globs in which none means every file. */
function isNarrowed(before: readonly string[], after: readonly string[]): boolean {
  return after.length > 0 && (before.length === 0 || newlyCovered(after, before).length > 0);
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

function reviewerOf({ review }: Config): string {
  return review.model ?? "default";
}

function remove(section: object | undefined, [name = "", ...rest]: readonly string[]): void {
  if (!section) return;
  if (rest.length === 0) Reflect.deleteProperty(section, name);
  else remove(Reflect.get(section, name), rest);
}
