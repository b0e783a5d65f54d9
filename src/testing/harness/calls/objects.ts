// Questions about objects that hold in any realm, since Jest gives each test file its own `Object` and
// `Array`.

export type Callable = (...args: unknown[]) => unknown;

export function isObject(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

export function isPlain(value: object): boolean {
  return isRootPrototype(Object.getPrototypeOf(value)) || isDictionary(value);
}

/** Whether it is some realm's `Object.prototype`. */
function isRootPrototype(prototype: object | null): boolean {
  return prototype !== null && !Object.getPrototypeOf(prototype) && Object.hasOwn(prototype, "isPrototypeOf");
}

/** Whether it inherits nothing. For speed, many libraries give it an empty prototype in place of none. */
export function isDictionary(value: object): boolean {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (isRootPrototype(prototype)) return false;
  return !prototype || (!Object.getPrototypeOf(prototype) && Reflect.ownKeys(prototype).length === 0);
}

/** An object's prototypes, nearest first, without `Object.prototype`. */
export function prototypesOf(value: object): object[] {
  if (isPlain(value)) return [];
  const prototype: object = Object.getPrototypeOf(value);
  return [prototype, ...prototypesOf(prototype)];
}

export function sourceOf(callable: unknown): string {
  return typeof callable === "function" ? Function.prototype.toString.call(callable) : "";
}

/** "Date", "URL" or "Uint8Array" for what is built in, and "Object" for the rest. */
export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** A key as an object literal must spell it. */
export function keyText(key: string): string {
  if (key === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}
