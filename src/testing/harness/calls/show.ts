// Shows a value as its callers can see it. Two values that only differ inside must give the same text.
import { types } from "node:util";
import { anyOf } from "../../../core/patterns.ts";
import {
  type Callable,
  isDictionary,
  isObject,
  isPlain,
  keyText,
  prototypesOf,
  sourceOf,
  tagOf,
} from "./objects.ts";

const MOST_PARTS = 5000;
const MOST_DEPTH = 12;
export const MOST_ITEMS = 200;
const INTERNAL = /^[_$]|_$|cache|memo/i;
/** The engine words these after the variables and the order of the code, which callers do not rely on. */
const ENGINE_MESSAGE = anyOf(
  /^Cannot (read|set|destructure|convert|use 'in')/,
  /is not (a function|iterable|a constructor|async iterable)/,
  /^(URI malformed|Invalid regular expression|Maximum call stack)/,
);

export function showError(error: unknown, show: (value: unknown) => string): string {
  if (!(error instanceof Error)) return show(error);
  const isEngines = error.name === "TypeError" && isCrash(error);
  return isEngines || !error.message ? error.name : `${error.name}: ${error.message}`;
}

/** Whether the engine threw it, and not the project's code. */
export function isCrash(error: unknown): boolean {
  return error instanceof Error && ENGINE_MESSAGE.test(error.message);
}

export function isIterator(value: unknown): value is Iterator<unknown> {
  if (!isObject(value) || typeof Reflect.get(value, "next") !== "function") return false;
  return / Iterator$|Generator$|^Iterator/.test(tagOf(value));
}

/** Shows one value. */
export class Printer {
  /** Whether the text so far is an expression that equals the value. */
  isLiteral = true;
  readonly #publicNames: ReadonlySet<string>;
  readonly #open: object[] = [];
  #parts = 0;

  constructor(publicNames: ReadonlySet<string>) {
    this.#publicNames = publicNames;
  }

  show(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "symbol" || Object.is(value, -0)) return this.#inexact(String(value));
    if (!isObject(value)) return String(value);
    if (typeof value === "function") return this.#inexact("[Function]");
    if (this.#open.includes(value)) return this.#inexact("[Circular]");
    if (++this.#parts > MOST_PARTS || this.#open.length > MOST_DEPTH) return this.#inexact("…");
    this.#open.push(value);
    try {
      return this.#object(value);
    } finally {
      this.#open.pop();
    }
  }

  #inexact(text: string): string {
    this.isLiteral = false;
    return text;
  }

  #object(value: object): string {
    if (Array.isArray(value)) return this.#array(value);
    if (isPlain(value)) return this.#record(value);
    if (types.isDate(value)) return `new Date(${this.show(value.toJSON() ?? Number.NaN)})`;
    if (types.isRegExp(value)) return String(value);
    if (types.isBoxedPrimitive(value)) return `Object(${this.show(value.valueOf())})`;
    if (Buffer.isBuffer(value)) return `Buffer.from("${value.toString("hex")}", "hex")`;
    if (types.isTypedArray(value)) return `new ${tagOf(value)}(${this.#items(value)})`;
    if (types.isAnyArrayBuffer(value)) return `${this.show(new Uint8Array(value))}.buffer`;
    if (types.isMap(value) || types.isSet(value)) {
      const items = Array.from(value as Iterable<unknown>, (item) => this.show(item));
      return `new ${types.isMap(value) ? "Map" : "Set"}([${items.sort().join(", ")}])`;
    }
    if (value instanceof URL || value instanceof URLSearchParams)
      return `new ${tagOf(value)}(${this.show(`${value}`)})`;
    this.isLiteral = false;
    if (value instanceof Error) return `[${showError(value, String)}]`;
    // To look into these would use them up.
    if (isIterator(value)) return "[Iterator]";
    if (types.isPromise(value) || ("pipe" in value && "on" in value))
      return types.isPromise(value) ? "[Promise]" : "[Stream]";
    return this.#instance(value);
  }

  #array(value: unknown[]): string {
    const items = this.#items(value);
    if (value.length > MOST_PARTS) return items;
    const extra = Object.keys(value).filter((key) => !/^\d+$/.test(key) && !INTERNAL.test(key));
    return extra.length > 0 ? this.#inexact(`${items} with ${this.#fields(value, extra)}`) : items;
  }

  #items(items: ArrayLike<unknown>): string {
    const shown = Array.from({ length: Math.min(items.length, MOST_PARTS) }, (_, at) => this.show(items[at]));
    if (items.length > MOST_PARTS) shown.push(this.#inexact(`… ${items.length} in all`));
    return `[${shown.join(", ")}]`;
  }

  /** An object literal is data, whatever its keys are called, unless it has methods. */
  #record(value: object): string {
    if (isDictionary(value)) this.isLiteral = false;
    const keys = Object.keys(value);
    const isMethod = (key: string): boolean =>
      typeof Object.getOwnPropertyDescriptor(value, key)?.value === "function";
    return keys.some(isMethod) ? this.#inexact(this.#face(value, keys)) : this.#fields(value, keys);
  }

  /** The name of the class is left out, because callers seldom see it and a refactoring may change it. */
  #instance(value: object): string {
    const call = (name: PropertyKey): unknown => (Reflect.get(value, name) as Callable).call(value);
    if ("toJSON" in value) return this.#attempt(() => call("toJSON"));
    const prototypes = prototypesOf(value);
    const inherited = prototypes.flatMap((prototype) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([key, { get, enumerable }]) =>
        get || enumerable ? key : [],
      ),
    );
    const parts = [this.#face(value, [...new Set([...Object.keys(value), ...inherited])])];
    if (prototypes.some((prototype) => Object.hasOwn(prototype, "toString"))) {
      parts.unshift(this.#attempt(() => call("toString")));
    } else if (Symbol.iterator in value && !("next" in value)) {
      parts.unshift(this.#attempt(() => take(call(Symbol.iterator) as Iterator<unknown>)));
    }
    return parts.filter((part, at) => at === 0 || part !== "{}").join(" ");
  }

  #face(value: object, keys: readonly string[]): string {
    const isData = !keepsStateInFields(value);
    const isShown = (key: string): boolean => {
      if (INTERNAL.test(key) || !(isData || this.#publicNames.has(key))) return false;
      try {
        return !["function", "undefined"].includes(typeof Reflect.get(value, key));
      } catch {
        return false;
      }
    };
    return this.#fields(value, keys.filter(isShown));
  }

  #fields(value: object, keys: readonly string[]): string {
    const fields = keys
      .toSorted()
      .map((key) => `${keyText(key)}: ${this.#attempt(() => Reflect.get(value, key))}`);
    return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
  }

  #attempt(read: () => unknown): string {
    try {
      return this.show(read());
    } catch (error) {
      return this.#inexact(`[throws ${showError(error, String)}]`);
    }
  }
}

/** Whether it has methods that work on its fields, which may then be meant for them alone. */
function keepsStateInFields(value: object): boolean {
  if (!isPlain(value)) return prototypesOf(value).some((prototype) => Reflect.ownKeys(prototype).length > 1);
  return Object.values(Object.getOwnPropertyDescriptors(value)).some((one) =>
    /\bthis\b/.test(sourceOf(one.value)),
  );
}

/** The first items. `settle` awaits each step of an async iterator. */
export function take(iterator: Iterator<unknown>, settle = (step: unknown): unknown => step): unknown[] {
  const items: unknown[] = [];
  while (items.length < MOST_ITEMS) {
    const { done, value } = settle(iterator.next()) as IteratorResult<unknown>;
    if (done) break;
    items.push(value);
  }
  return items;
}
