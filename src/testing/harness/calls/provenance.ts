// Where the project's own objects came from. Each version of the code must build its own from the same calls,
// since a copy of the fields would break as soon as one was renamed.
import { types } from "node:util";
import type { Value } from "../../../core/behaviour/value.ts";
import { isObject, prototypesOf, sourceOf } from "./objects.ts";

export interface Written<T = Value> {
  value: T;
  /** Roughly, how many parts it has. */
  weight: number;
  /** False if it only resembles what the test had, as when a callback has a stand-in. */
  isExact: boolean;
}

export interface Provenance extends Written {
  /** How many calls had begun when the object was made. */
  born: number;
}

const MOST_USES = 16;
const MOST_STATE = 300;
const HAS_HIDDEN_STATE = /this\.#|_private[A-Z]|classPrivateField/;

export const provenances = new WeakMap<object, Provenance>();
/** The functions and classes at the top of the instrumented files. */
export const names = new WeakMap<object, Value>();

export function provenanceOf(object: object): Provenance | undefined {
  const known = provenances.get(object);
  if (known || typeof object === "function" || types.isProxy(object)) return known;
  // With no constructor to report it, an object is met when it is first used.
  const classes = prototypesOf(object).map(({ constructor: made }) => made);
  const callee = classes[0] && names.get(classes[0]);
  if (!callee || !classes.every(lacksConstructor)) return undefined;
  return { value: { kind: "call", callee, args: [], isNew: true }, weight: 1, isExact: true, born: 0 };
}

export function lacksConstructor(made: unknown): boolean {
  const source = sourceOf(made);
  return source.startsWith("class") && !/\bconstructor\s*\(/.test(source);
}

/** Adds a call of a method, written with its receiver, to that receiver's history. */
export function noteUse(object: object, call: Written): void {
  const known = provenanceOf(object);
  const { value } = call;
  if (!known || value.kind !== "call" || value.callee.kind !== "member") return;
  const past = known.value.kind === "used" ? known.value : { object: known.value, calls: [] };
  const calls = [...past.calls, { name: value.callee.name, args: value.args }];
  const used: Value = { kind: "used", object: past.object, calls };
  const next = calls.length > MOST_USES ? { isExact: false } : { ...call, value: used };
  provenances.set(object, { ...known, ...next });
}

/** What an object holds, to tell whether a method changed it. Undefined if not all of it can be seen. */
export function stateOf(object: object): unknown[] | undefined {
  if (Object.keys(object).length === 0 || hasHiddenState(object.constructor)) return undefined;
  const state: unknown[] = [object];
  const seen = new Set<unknown>();
  for (const part of state) {
    if (!isObject(part) || typeof part === "function" || seen.has(part)) continue;
    seen.add(part);
    const inner = contentsOf(part);
    if (!inner || state.length + inner.length > MOST_STATE) return undefined;
    state.push(...inner);
  }
  return state;
}

function contentsOf(part: object): unknown[] | undefined {
  if (types.isProxy(part)) return undefined;
  if (types.isDate(part)) return [part.getTime()];
  if (types.isMap(part) || types.isSet(part)) return part.size > MOST_STATE ? undefined : [...part].flat();
  if (Array.isArray(part) || types.isTypedArray(part))
    return part.length > MOST_STATE ? undefined : [...part];
  return Object.keys(part).map((key) => Object.getOwnPropertyDescriptor(part, key)?.value);
}

const hiding = new WeakMap<object, boolean>();

function hasHiddenState(made: unknown): boolean {
  if (typeof made !== "function") return false;
  const hides =
    hiding.get(made) ??
    (HAS_HIDDEN_STATE.test(sourceOf(made)) || hasHiddenState(Object.getPrototypeOf(made)));
  hiding.set(made, hides);
  return hides;
}
