// A clock that moves only when a timer fires, timers that fire without waiting, and chance that repeats.
import crypto from "node:crypto";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import type { Callable } from "./objects.ts";
import { Skip } from "./protocol.ts";

const START = Date.UTC(2024, 5, 15, 12, 30, 45);
const MOST_TIMERS = 200;
const DRAWS =
  "randomBytes randomFill randomFillSync randomInt randomUUID generateKeySync generateKeyPairSync";

/**
 * Runs all pending promise callbacks. With it a whole async call runs in one go, and so under one time limit.
 */
const runMicrotasks: () => void = Reflect.get(process, "_tickCallback");

export const realNow: () => number = performance.now.bind(performance);

/** What the present call has used, and whether the modules drew a random number as they were loaded for it. */
export const used = { clock: false, chance: false, chanceInLoading: false };

const pending = new Map<number, { due: number; period?: number; fire(): void }>();
let elapsed = 0;
let lastTimer = 0;
let seed = 1;
let isMirrored = false;

/** If `mirrored`, each random number lies as far from 1 as it would otherwise lie from 0. */
export function resetClock(mirrored: boolean): void {
  pending.clear();
  [elapsed, lastTimer, seed, isMirrored] = [0, 0, 1, mirrored];
  used.clock = used.chance = used.chanceInLoading = false;
}

/** Notes the chance that some work uses as that of loading, and not as that of the call. */
export function asLoading<T>(work: () => T): T {
  const { chance } = used;
  used.chance = false;
  try {
    return work();
  } finally {
    used.chanceInLoading ||= used.chance;
    used.chance = chance;
  }
}

/** Lets time pass until `isDone`, or until nothing is left to happen. */
export function passTime(isDone: () => boolean): void {
  runMicrotasks();
  for (let fired = 0; fired < MOST_TIMERS && pending.size > 0 && !isDone(); fired++) {
    const [id, timer] = [...pending].reduce((first, other) => (other[1].due < first[1].due ? other : first));
    elapsed = timer.due;
    if (timer.period === undefined) pending.delete(id);
    else timer.due += timer.period;
    timer.fire();
    runMicrotasks();
  }
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** As `await`, but at once. */
export function settle(value: unknown): unknown {
  if (!isThenable(value)) return value;
  let end: { result: unknown } | { error: unknown } | undefined;
  Promise.resolve(value).then(
    (result) => (end = { result }),
    (error) => (end = { error }),
  );
  passTime(() => end !== undefined);
  if (!end) throw new Skip("it waits for something that does not happen");
  if ("error" in end) throw end.error;
  return end.result;
}

export function installClock(): void {
  const read = (): number => {
    used.clock = true;
    return elapsed;
  };
  const RealDate = Date;
  RealDate.now = () => START + read();
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => String(new Date()),
    construct: (_, args, made) => Reflect.construct(RealDate, args.length > 0 ? args : [Date.now()], made),
  });
  performance.now = read;
  const bigint = (): bigint => BigInt(Math.round(read() * 1e6));
  const hrtime = (): [number, number] => [Math.floor(read() / 1000), (elapsed % 1000) * 1e6];
  Object.assign(process, { hrtime: Object.assign(hrtime, { bigint }), uptime: () => read() / 1000 });
  installTimers();
  installChance();
}

function installTimers(): void {
  const start = (callback: Callable, delay: unknown, args: unknown[], repeats = false): object => {
    const id = ++lastTimer;
    const wait = Math.max(0, Number(delay) || 0);
    pending.set(id, {
      due: elapsed + wait,
      period: repeats ? wait : undefined,
      fire: () => callback(...args),
    });
    const timer: object = { ref: () => timer, unref: () => timer, refresh: () => timer, valueOf: () => id };
    return timer;
  };
  const clear = (timer: unknown): void => void pending.delete(Number(timer));
  const fakes = {
    setTimeout: (callback: Callable, delay: unknown, ...args: unknown[]) => start(callback, delay, args),
    setInterval: (callback: Callable, delay: unknown, ...args: unknown[]) =>
      start(callback, delay, args, true),
    setImmediate: (callback: Callable, ...args: unknown[]) => start(callback, 0, args),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
  };
  const sleep = (delay: unknown, value: unknown): Promise<unknown> =>
    new Promise((resolve) => start(resolve, delay, [value]));
  Object.assign(fakes.setTimeout, { [Symbol.for("nodejs.util.promisify.custom")]: sleep });
  for (const holder of [globalThis, timers]) Object.assign(holder, fakes);
  Object.assign(timerPromises, { setTimeout: sleep, setImmediate: (value: unknown) => sleep(0, value) });
}

function installChance(): void {
  Math.random = () => {
    used.chance = true;
    seed = (seed * 48271) % 2147483647;
    const drawn = ((seed * 16807) % 2147483647) / 2147483647;
    return isMirrored ? 1 - drawn : drawn;
  };
  const notice = (holder: object, name: string): void => {
    const draw: Callable = Reflect.get(holder, name);
    Reflect.set(holder, name, (...args: unknown[]) => {
      used.chance = true;
      return draw.apply(holder, args);
    });
  };
  for (const name of DRAWS.split(" ")) notice(crypto, name);
  for (const name of ["getRandomValues", "randomUUID"]) notice(crypto.webcrypto, name);
}
