import { types } from "node:util";
import type { Value } from "../../../core/behaviour/value.ts";
import { CallLog } from "./log.ts";
import { type Callable, isObject, isPlain, sourceOf, tagOf } from "./objects.ts";
import { type RecorderSettings, type Site, Skip } from "./protocol.ts";
import {
  lacksConstructor,
  names,
  noteUse,
  provenanceOf,
  provenances,
  stateOf,
  type Written,
} from "./provenance.ts";
import { Writer } from "./writer.ts";

/** A call in progress. */
interface Frame {
  /** Is shown the result, and returns what the caller is to get. */
  gives(result: unknown): unknown;
  leave(): void;
}

/** A site, or a closure that one handed out. */
interface Callee extends Site {
  closure?: object;
  /** How often it was called from outside the instrumented code, and from within. */
  counts: [outer: number, inner: number];
  /** How many parts of its arguments have been written down, and how many calls to pass over because of that. */
  cost: { weight: number; pause: number };
}

interface Call {
  callee: Callee;
  self: unknown;
  args: ArrayLike<unknown>;
  /** The class that `new` was applied to. */
  made?: object;
  /** How many frames on the stack are the function's own. */
  ownFrames: number;
}

/** So many outer and inner calls of a function are all looked at. After that, ever fewer are. */
const SAMPLED_IN_FULL = [2000, 200] as const;
/** Large arguments are slow to write down, so calls are passed over ever more once a function's have so many parts. */
const WEIGHT_IN_FULL = 50_000;

/** What instrumented code calls. */
export class Recorder {
  readonly #callees: Callee[];
  readonly #log: CallLog;
  /** The objects that are in one of their own methods. */
  readonly #busy = new Set<object>();
  readonly #watched = new WeakSet<object>();
  #depth = 0;
  #calls = 0;
  readonly #unobserved: Frame = { gives: (result) => result, leave: () => void this.#depth-- };

  constructor(settings: RecorderSettings) {
    this.#callees = settings.sites.map((site) => ({
      ...site,
      counts: [0, 0],
      cost: { weight: 0, pause: 0 },
    }));
    this.#log = new CallLog(settings);
  }

  /** Starts the body of a function. */
  enter(site: number, self: unknown, args: ArrayLike<unknown>, made?: object): Frame {
    return this.#begin({ callee: this.#callees[site] as Callee, self, args, made, ownFrames: 1 });
  }

  /** For an arrow function, which cannot see its own arguments. */
  wrap(site: number, arrow: Callable): Callable {
    const callee = this.#callees[site] as Callee;
    const watched = this.#watch(Object.defineProperty(arrow, "name", { value: callee.name }), () => callee);
    if (callee.address) names.set(watched, callee.address);
    return watched;
  }

  name(value: unknown, address: Value): void {
    if (typeof value === "function" && !names.has(value)) names.set(value, address);
  }

  #watch(callable: Callable, calleeOf: (watched: object) => Callee): Callable {
    const watched = new Proxy(callable, {
      apply: (_, self, args) => {
        const frame = this.#begin({ callee, self, args, ownFrames: 0 });
        try {
          return frame.gives(Reflect.apply(callable, self, args));
        } finally {
          frame.leave();
        }
      },
    });
    const callee = calleeOf(watched);
    this.#watched.add(watched);
    return watched;
  }

  #begin(call: Call): Frame {
    const { callee, made } = call;
    const isOuter = this.#depth++ === 0;
    const matters = isOuter || callee.entry !== undefined || callee.hasReceiver || made !== undefined;
    if (!matters || !isSampled(callee, isOuter ? 0 : 1)) return this.#unobserved;
    try {
      return made ? this.#construct(call, made, isOuter) : this.#invoke(call, isOuter);
    } catch (error) {
      const reason = error instanceof Skip ? error.message : "its arguments cannot be copied";
      if (callee.entry !== undefined) this.#log.refuse(callee.entry, reason);
      return this.#unobserved;
    }
  }

  #report({ callee: { entry }, ownFrames }: Call, written: Written, isOuter: boolean): void {
    if (entry !== undefined) this.#log.add(entry, written, isOuter && this.#log.isCalledByTest(ownFrames));
  }

  #construct(call: Call, made: object, isOuter: boolean): Frame {
    const { address, name } = call.callee;
    const self = call.self as object;
    const isOwn = Reflect.get(made, "name") === name || !Reflect.get(made, "name");
    // A subclass with a constructor of its own was given other arguments, and reports them itself.
    const subclass = !isOwn && lacksConstructor(made) ? names.get(made) : undefined;
    const callee = subclass ?? address;
    if (!callee) throw new Skip("its class has no name that other code could use");
    const writer = new Writer();
    const args = writeArguments(call, writer);
    const written = writer.finish({ kind: "call", callee, args, isNew: true });
    if (isOwn || subclass) provenances.set(self, { ...written, born: ++this.#calls });
    this.#report(call, written, isOuter && (isOwn || subclass !== undefined));
    this.#busy.add(self);
    const leave = (): void => {
      this.#depth--;
      this.#busy.delete(self);
    };
    return { gives: (result) => result, leave };
  }

  #invoke(call: Call, isOuter: boolean): Frame {
    const { callee } = call;
    const receiver = receiverOf(call);
    const isUse = receiver !== undefined && !this.#busy.has(receiver);
    if (!isOuter && !isUse && callee.entry === undefined) return this.#unobserved;
    const written = writeCall(call, receiver);
    this.#report(call, written, isOuter);
    const began = ++this.#calls;
    const isOpaque = callee.isDeferred || callee.closure !== undefined;
    const before = isUse && !isOpaque ? stateOf(receiver) : undefined;
    let isChained = false;
    if (isUse) this.#busy.add(receiver);
    return {
      gives: (result) => {
        if (!isObject(result) || callee.isDeferred) return result;
        if (result !== receiver) return this.#adopt(result, call, written, began);
        isChained = isUse;
        return result;
      },
      leave: () => {
        this.#depth--;
        if (!isUse) return;
        this.#busy.delete(receiver);
        if (isChained) provenances.set(receiver, { ...written, born: provenances.get(receiver)?.born ?? 0 });
        else if (!before || !isSameState(before, stateOf(receiver))) noteUse(receiver, written);
      },
    };
  }

  /**
   * Notes that a call made this object. Calls end from the inside out, so the outermost has the last word.
   */
  #adopt(result: object, { callee, args }: Call, written: Written, began: number): object {
    const isOlder = (provenances.get(result)?.born ?? began) < began;
    const given = Array.from(args);
    if (isOlder || names.has(result) || given.includes(result)) return result;
    const isNewClosure = (value: unknown): value is Callable =>
      typeof value === "function" &&
      callee.hasClosures &&
      !this.#watched.has(value) &&
      !names.has(value) &&
      !given.includes(value) &&
      !sourceOf(value).startsWith("class");
    const watch = (closure: Callable, name: string): Callable =>
      this.#watch(closure, (watched) => {
        const hasReceiver = name !== "";
        return { ...callee, kind: "function", name, address: undefined, hasReceiver, closure: watched };
      });

    const adopted = isNewClosure(result) ? watch(result, "") : result;
    const isRecord = !types.isProxy(result) && isPlain(result);
    const methods = isRecord ? ownValuesOf(result).filter(([, value]) => typeof value === "function") : [];
    for (const [key, value] of methods) if (isNewClosure(value)) Reflect.set(result, key, watch(value, key));
    const isOpaque = typeof result === "function" || (isRecord ? methods.length > 0 : isInstance(result));
    if (isOpaque) provenances.set(adopted, { ...written, born: began });
    return adopted;
  }
}

function isSampled({ counts, cost }: Callee, place: 0 | 1): boolean {
  const count = ++counts[place];
  if (cost.pause-- > 0 || count % Math.ceil(count / SAMPLED_IN_FULL[place]) !== 0) return false;
  cost.pause = Math.floor((cost.weight / WEIGHT_IN_FULL) ** 2);
  return true;
}

/** The object whose method is called, if it is known how that was made. */
function receiverOf({ callee, self }: Call): object | undefined {
  if (!callee.hasReceiver || !isObject(self)) return undefined;
  if (provenanceOf(self) && callee.name in self) return self;
  if (callee.address && !isInstance(self)) return undefined;
  throw new Skip("it is called on an object that cannot be made again");
}

function writeCall(call: Call, receiver: object | undefined): Written {
  const { callee } = call;
  const writer = new Writer();
  const { closure, name, address } = callee;
  const own = closure && provenances.has(closure) ? writer.write(closure) : address;
  const target: Value | undefined = receiver ? { kind: "member", object: writer.write(receiver), name } : own;
  if (!target) throw new Skip("it is called on an object that cannot be made again");
  if (callee.kind === "getter") return writer.finish(target);
  return writer.finish({ kind: "call", callee: target, args: writeArguments(call, writer) });
}

function writeArguments({ callee, args }: Call, writer: Writer): Value[] {
  const seen = Array.from(args).slice(0, callee.closure ? undefined : callee.arity);
  try {
    return seen.map((arg) => writer.write(arg));
  } finally {
    callee.cost.weight += writer.weight;
  }
}

/** Whether it is of a class that is not built in. */
function isInstance(value: object): boolean {
  if (typeof value === "function" || types.isProxy(value) || isPlain(value)) return false;
  const isGlobal = Object.hasOwn(value, "globalThis");
  return !isGlobal && (tagOf(value) === "Object" || names.has(value.constructor));
}

function ownValuesOf(object: object): [string, unknown][] {
  return Object.keys(object).map((key) => [key, Object.getOwnPropertyDescriptor(object, key)?.value]);
}

function isSameState(before: readonly unknown[], after: readonly unknown[] | undefined): boolean {
  return before.length === after?.length && before.every((part, at) => Object.is(part, after[at]));
}
