import { types } from "node:util";
import type { Value } from "../../../core/behaviour/value.ts";
import { standaloneSource } from "./callbacks.ts";
import { isDictionary, isObject, isPlain, tagOf } from "./objects.ts";
import { Skip, STAND_IN } from "./protocol.ts";
import { names, provenanceOf, type Written } from "./provenance.ts";

const MOST_WEIGHT = 1500;
const CHARACTERS_IN_A_PART = 20;
const ERRORS = /^(Type|Range|Syntax|Reference|URI|Eval)?Error$/;

const code = (text: string): Value => ({ kind: "code", text });

/**
 * Writes the values of one call, without running any of the project's code. It throws a `Skip` if it cannot.
 */
export class Writer {
  #weight = 0;
  #isExact = true;
  readonly #open = new Set<object>();

  get weight(): number {
    return this.#weight;
  }

  finish(value: Value): Written {
    return { value, weight: this.#weight, isExact: this.#isExact };
  }

  write(value: unknown): Value {
    this.#weigh(typeof value === "string" ? 1 + value.length / CHARACTERS_IN_A_PART : 1);
    if (!isObject(value)) return writePrimitive(value);
    const name = names.get(value);
    if (name) return name;
    const known = provenanceOf(value);
    if (known) {
      this.#weigh(known.weight);
      this.#isExact &&= known.isExact;
      return known.value;
    }
    if (typeof value === "function") return this.#callback(value);
    if (this.#open.has(value)) throw new Skip("its argument contains itself");
    this.#open.add(value);
    const written = this.#object(value);
    this.#open.delete(value);
    return written;
  }

  #weigh(weight: number): void {
    this.#weight += weight;
    if (this.#weight > MOST_WEIGHT) throw new Skip("its arguments are too large to copy");
  }

  #callback(callback: { name: string; getMockImplementation?(): { name: string } | undefined }): Value {
    const source = standaloneSource(callback.getMockImplementation?.() ?? callback);
    this.#isExact &&= source !== undefined;
    return code(source ?? STAND_IN);
  }

  #object(value: object): Value {
    if (types.isProxy(value)) throw new Skip("its argument is a proxy");
    if (Array.isArray(value) || types.isArgumentsObject(value)) return this.#list(value as unknown[]);
    if (isPlain(value)) return this.#record(value);
    if (types.isRegExp(value)) return code(String(value));
    if (types.isDate(value)) return this.#made("Date", ...partsOfDate(value));
    if (types.isSet(value)) return this.#made("Set", [...value]);
    if (types.isMap(value)) {
      const items = [...value].map((pair): Value => ({ ...this.#list(pair), isFixed: true }));
      return { kind: "call", callee: code("Map"), args: [{ kind: "list", items }], isNew: true };
    }
    if (Buffer.isBuffer(value)) {
      const text = value.toString("latin1");
      const content =
        /^[ -~\s]*$/.test(text) && !text.includes("\xa0") ? this.write(text) : this.#list(value);
      return { kind: "call", callee: code("Buffer.from"), args: [content] };
    }
    const tag = tagOf(value);
    if (types.isTypedArray(value))
      return { kind: "call", callee: code(tag), args: [this.#list(value)], isNew: true };
    if (types.isBoxedPrimitive(value))
      return { kind: "call", callee: code("Object"), args: [this.write(value.valueOf())] };
    if (tag === "URL" || tag === "URLSearchParams") return this.#made(tag, String(value));
    const className = value.constructor?.name;
    if (types.isNativeError(value)) {
      this.#isExact &&= ERRORS.test(className) && Object.keys(value).length === 0;
      return this.#made(ERRORS.test(className) ? className : "Error", value.message);
    }
    throw new Skip(`it is given an object that cannot be made again (${className || tag})`);
  }

  #made(className: string, ...args: unknown[]): Value {
    return { kind: "call", callee: code(className), args: args.map((arg) => this.write(arg)), isNew: true };
  }

  #list(items: ArrayLike<unknown>): Value & { kind: "list" } {
    if (items.length > MOST_WEIGHT) this.#weigh(items.length);
    return { kind: "list", items: Array.from(items, (item) => this.write(item)) };
  }

  #record(value: object): Value {
    const entries = Reflect.ownKeys(value).flatMap((key): [Value, Value][] => {
      const { enumerable, get, value: item } = Object.getOwnPropertyDescriptor(value, key) ?? {};
      if (get) throw new Skip("its argument has a getter");
      this.#isExact &&= enumerable === true;
      return enumerable ? [[this.write(key), this.write(item)]] : [];
    });
    return { kind: "map", entries, ...(isDictionary(value) ? { type: "null-prototype" } : {}) };
  }
}

function writePrimitive(value: unknown): Value {
  switch (typeof value) {
    case "boolean":
      return { kind: "boolean", value };
    case "string":
      return { kind: "string", value };
    case "number":
      return { kind: "number", text: Object.is(value, -0) ? "-0" : `${value}`, isInteger: false };
    case "bigint":
      return { kind: "number", text: `${value}`, isInteger: true, type: "bigint" };
    case "symbol": {
      const { description = "" } = value;
      return code(
        /^Symbol\.\w+$/.test(description) ? description : `Symbol.for(${JSON.stringify(description)})`,
      );
    }
    default:
      return code(String(value));
  }
}

/** By the calendar, so that a neighbour is another day or month, and not another millisecond. */
function partsOfDate(date: Date): number[] {
  if (!(date.getFullYear() >= 100)) return [date.getTime()];
  const time = [date.getHours(), date.getMinutes(), date.getSeconds(), date.getMilliseconds()];
  const given = time.slice(0, time.findLastIndex(Boolean) + 1);
  return [date.getFullYear(), date.getMonth(), date.getDate(), ...given];
}
