import { createHash } from "node:crypto";
import os from "node:os";
import type { Outcome, Value } from "../../../core/behaviour/value.ts";
import { isThenable, passTime, resetClock, settle, used } from "./clock.ts";
import { effects } from "./effects.ts";
import { Interpreter } from "./interpreter.ts";
import { isObject } from "./objects.ts";
import type { Project } from "./project.ts";
import { PROBE, Skip } from "./protocol.ts";
import { isCrash, isIterator, MOST_ITEMS, Printer, showError, take } from "./show.ts";

type Known = Exclude<Outcome, { kind: "skipped" }>;

const LONGEST_TEXT = 1000;
const EXHAUSTED =
  /^(Invalid (string|array|typed array) length|Array buffer allocation failed|Invalid array buffer)/;
const SHARED_PROTOTYPES = [Object, Array, Function, String].map(({ name, prototype }) => ({
  name,
  prototype,
  heir: Object.create(prototype) as object,
}));
/** Each copy of the project may have its own. */
const FOLDERS = Object.entries({ "<tmp>": os.tmpdir(), "<home>": os.homedir() }).filter(
  ([, folder]) => folder.split("/").length > 3,
);

const branches = new Set<number>();

Object.defineProperty(globalThis, PROBE, {
  value(probe: number, value: unknown): unknown {
    branches.add(2 * probe + Number(Boolean(value)));
    return value;
  },
});

/** Makes one call, and says what it did. */
export function outcomeOf(call: Value, project: Project, root: string): Outcome {
  const outcome = observe(call, project, root, false);
  if (outcome.kind === "skipped" || outcome.usedChance || !used.chanceInLoading) return outcome;
  // A module may draw a marker or a salt as it loads. That matters only to a result that another draw would change.
  project.unload();
  const other = observe(call, project, root, true);
  const isSame =
    other.kind === outcome.kind && other.text === outcome.text && other.changed === outcome.changed;
  return isSame ? outcome : { ...outcome, usedChance: true };
}

function observe(call: Value, project: Project, root: string, isChanceMirrored: boolean): Outcome {
  resetClock(isChanceMirrored);
  branches.clear();
  Object.assign(effects, { refusal: undefined, trusted: 0 });
  const outcome = attempt(call, project);
  if (effects.refusal) return { kind: "skipped", reason: effects.refusal };
  if (outcome.kind === "skipped") return outcome;
  const text = tidy(outcome.text, root);
  return {
    ...outcome,
    text,
    changed: outcome.changed && tidy(outcome.changed, root),
    branches: branches.size > 0 ? [...branches] : undefined,
    usedChance: used.chance || undefined,
    isLiteral: (outcome.isLiteral && text === outcome.text && !used.clock) || undefined,
  };
}

function attempt(call: Value, project: Project): Outcome {
  const show = (value: unknown): string => new Printer(project.publicNames).show(value);
  const callbacks: string[] = [];
  const noteCallback = (args: unknown[]): void => {
    if (callbacks.length < MOST_ITEMS) callbacks.push(`(${args.map(show).join(", ")})`);
  };
  let inputs: { label: string; value: unknown; before: string }[] = [];
  let outcome: Known;
  let isAwaited: true | undefined;
  try {
    const { receiver, args, run } = new Interpreter(project, noteCallback).prepare(call);
    const labelled = args.map((value, at) => ({
      label: args.length > 1 ? `argument ${at + 1}` : "its argument",
      value,
    }));
    inputs = [{ label: "the object", value: receiver }, ...labelled]
      .filter(({ value }) => isObject(value))
      .map((input) => ({ ...input, before: show(input.value) }));
    const result = run();
    isAwaited = isThenable(result) || undefined;
    outcome = returned(settle(result), new Printer(project.publicNames));
    passTime(() => false);
  } catch (error) {
    const reason = whySkipped(error);
    if (reason) return { kind: "skipped", reason };
    outcome = { kind: "threw", text: showError(error, show), isIncidental: isCrash(error) || undefined };
  }
  const changes = [
    ...undoPollution(show),
    ...inputs.flatMap(({ label, value, before }) => {
      const after = show(value);
      return after === before ? [] : `${label} as ${after}`;
    }),
    ...(callbacks.length > 0 ? [`its callback called with ${callbacks.join(", ")}`] : []),
  ];
  return { ...outcome, isAwaited, changed: changes.join(" and ") || undefined };
}

function returned(result: unknown, printer: Printer): Known {
  const text = printer.show(isIterator(result) ? take(result, settle) : result);
  return { kind: "returned", text, isLiteral: (printer.isLiteral && !isIterator(result)) || undefined };
}

function whySkipped(error: unknown): string | undefined {
  if (error instanceof Skip) return error.message;
  if (error instanceof RangeError && EXHAUSTED.test(error.message)) return "it uses too much memory";
  // The tests' set-up or a bundler may supply what is missing here, such as `document` or `__DEV__`.
  const missing =
    error instanceof ReferenceError && /^(window|document|navigator|self|__\w+) is/.exec(error.message);
  return missing ? `it needs the global ${missing[1]}` : undefined;
}

/** What a call adds to a built-in prototype is one of its effects, and must not reach the next call. */
function undoPollution(show: (value: unknown) => string): string[] {
  return SHARED_PROTOTYPES.filter(({ heir }) => hasAnyKey(heir)).flatMap(({ name, prototype }) =>
    Object.entries(prototype).flatMap(([key, value]) => {
      // A library may add methods on purpose, as it loads.
      if (typeof value === "function") return [];
      Reflect.deleteProperty(prototype, key);
      return `${name}.prototype.${key} as ${show(value)}`;
    }),
  );
}

/** The engine remembers the keys that an object inherits, so this is much faster than to list a prototype's own. */
function hasAnyKey(object: object): boolean {
  for (const _ in object) return true;
  return false;
}

/**
 * Takes out what differs from copy to copy. A long text ends in a hash of the whole, so that a difference
 * survives.
 */
function tidy(whole: string, root: string): string {
  let text = whole.replaceAll(root, "<project>").replace(/(\\n|\n) {4}at .*?(?=\\n|\n|"|$)/g, "");
  for (const [label, folder] of FOLDERS) text = text.replaceAll(folder, label);
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT)}… (hash ${createHash("sha1").update(text).digest("hex").slice(0, 8)})`;
}
