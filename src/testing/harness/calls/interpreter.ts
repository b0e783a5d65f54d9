import vm from "node:vm";
import type { Value } from "../../../core/behaviour/value.ts";
import { settle } from "./clock.ts";
import type { Callable } from "./objects.ts";
import type { Project } from "./project.ts";
import { Skip, STAND_IN } from "./protocol.ts";

/** A call whose receiver and arguments have been made. */
export interface ReadyCall {
  /** Absent when it is only the holder of a function, such as a class or a module. */
  receiver?: unknown;
  args: unknown[];
  run(): unknown;
}

const makers = new Map<string, () => unknown>();

/** Makes the values of one call. */
export class Interpreter {
  readonly #project: Project;
  readonly #onCallback: (args: unknown[]) => void;

  constructor(project: Project, onCallback: (args: unknown[]) => void) {
    this.#project = project;
    this.#onCallback = onCallback;
  }

  /** An error in making an argument is the doing of another function, which is compared on its own. */
  prepare(call: Value): ReadyCall {
    try {
      return this.#ready(call);
    } catch (error) {
      throw error instanceof Skip ? error : new Skip("its object or its arguments cannot be made");
    }
  }

  #ready(call: Value): ReadyCall {
    if (call.kind === "member") {
      const object = this.#make(call.object);
      return { args: [], run: () => memberOf(object, call.name) };
    }
    if (call.kind !== "call") return { args: [], run: () => this.#make(call) };
    const { callee } = call;
    const self = callee.kind === "member" ? this.#make(callee.object) : undefined;
    const target = callable(callee.kind === "member" ? memberOf(self, callee.name) : this.#make(callee));
    const args = call.args.map((arg) => this.#make(arg));
    return {
      receiver: callee.kind === "member" && !isAddress(callee.object) ? self : undefined,
      args,
      run: () => (call.isNew ? Reflect.construct(target, args) : Reflect.apply(target, self, args)),
    };
  }

  #make(value: Value): unknown {
    switch (value.kind) {
      case "boolean":
      case "string":
        return value.value;
      case "number":
        return value.type === "bigint" ? BigInt(value.text) : Number(value.text);
      case "list":
        return value.items.map((item) => this.#make(item));
      case "map": {
        const record = Object.fromEntries(
          value.entries.map((entry) => entry.map((part) => this.#make(part))),
        );
        return value.type === "null-prototype" ? Object.setPrototypeOf(record, null) : record;
      }
      case "code":
        return value.text === STAND_IN
          ? (...args: unknown[]) => this.#onCallback(args)
          : evaluate(value.text);
      case "name":
        return this.#project.lookUp(value.file, value.name);
      case "used": {
        const object = this.#make(value.object);
        for (const { name, args } of value.calls) {
          const method = callable(memberOf(object, name));
          settle(
            Reflect.apply(
              method,
              object,
              args.map((arg) => this.#make(arg)),
            ),
          );
        }
        return object;
      }
      default:
        return this.#ready(value).run();
    }
  }
}

function isAddress(value: Value): boolean {
  return value.kind === "name" || (value.kind === "member" && isAddress(value.object));
}

function memberOf(object: unknown, name: string): unknown {
  if (object === null || object === undefined) throw new Skip("the object that it is called on is not made");
  if (!(name in Object(object))) throw new Skip("only one version has it");
  return Reflect.get(Object(object), name);
}

function callable(value: unknown): Callable {
  if (typeof value !== "function") throw new Skip("only one version has it as a function");
  return value as Callable;
}

function evaluate(code: string): unknown {
  const make = makers.get(code) ?? (vm.compileFunction(`return (${code});`) as () => unknown);
  makers.set(code, make);
  return make();
}
