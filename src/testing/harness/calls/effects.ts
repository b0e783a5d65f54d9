// Keeps an invented call from touching the world, and notes that it tried. The sandbox around the process is
// what makes this safe. This makes it known, so that a call which catches the refusal is still not compared.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Callable } from "./objects.ts";
import { Skip } from "./protocol.ts";

/** Modules may read what they like as they load. */
const READS = /^(access|close|exists|[fl]?stat|open|opendir|read|readdir|readFile|readlink|realpath)(Sync)?$/;
/** A call may only read the project's files. Their times and folders' listings differ from copy to copy. */
const READS_CONTENT = /^(existsSync|readFileSync|realpathSync)$/;
/** What the code takes for the working directory, since the real one differs between the versions. */
const WORKING_DIRECTORY = "/project";

export const effects = {
  /** Why the present call was stopped. */
  refusal: undefined as string | undefined,
  /** While it is above zero, a module is loading or an allowed read is under way. */
  trusted: 0,
};

export function trusting<T>(work: () => T): T {
  effects.trusted++;
  try {
    return work();
  } finally {
    effects.trusted--;
  }
}

function refuse(reason: string): never {
  if (effects.trusted === 0) effects.refusal ??= reason;
  throw new Skip(reason);
}

function forbid(holder: object, names: string, reason: string): void {
  for (const name of names.split(" ")) {
    // Not an arrow function, because some of these are classes.
    Reflect.set(holder, name, function refused() {
      refuse(reason);
    });
  }
}

const functionsOf = (holder: object): string[] =>
  Object.keys(holder).filter((key) => /^[a-z]/.test(key) && typeof Reflect.get(holder, key) === "function");

export function forbidEffects(root: string): void {
  const builtin = process.getBuiltinModule;
  const [dns, net, processes] = [builtin("dns"), builtin("net"), builtin("child_process")];
  const network = "it uses the network";
  forbid(net.Socket.prototype, "connect", network);
  forbid(net.Server.prototype, "listen", network);
  forbid(builtin("dgram").Socket.prototype, "bind connect send", network);
  for (const holder of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    const queries = functionsOf(holder).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    forbid(holder, queries.join(" "), network);
  }
  forbid(globalThis, "fetch", network);
  forbid(processes, functionsOf(processes).join(" "), "it starts a program");
  forbid(builtin("worker_threads"), "Worker", "it starts a thread");
  forbid(process, "exit abort kill", "it ends a process");
  forbid(process, "chdir", "it changes the working directory");
  silence();
  guardFiles(root);
  const cwd = process.cwd();
  process.cwd = () => (effects.trusted > 0 ? cwd : WORKING_DIRECTORY);
  syncBuiltinESMExports();
}

function silence(): void {
  for (const name of functionsOf(console)) Reflect.set(console, name, () => {});
  for (const stream of [process.stdout, process.stderr]) stream.write = () => true;
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
}

function guardFiles(root: string): void {
  const cwd = process.cwd();
  const isProjects = (target: unknown): boolean => {
    if (typeof target !== "string" && !(target instanceof URL)) return false;
    const file = path.resolve(cwd, target instanceof URL ? fileURLToPath(target) : target);
    return file.startsWith(`${root}/`) || file.includes("/node_modules/");
  };
  for (const name of functionsOf(fs)) {
    const real: Callable = Reflect.get(fs, name);
    const guarded = (...args: unknown[]): unknown => {
      const opensToWrite = name.startsWith("open") && !["r", 0, undefined].includes(args[1] as string);
      if (!READS.test(name) || opensToWrite)
        refuse(/read|watch/i.test(name) ? "it reads files" : "it writes a file");
      if (effects.trusted === 0 && !(READS_CONTENT.test(name) && isProjects(args[0])))
        refuse("it reads files");
      return trusting(() => real(...args));
    };
    Reflect.set(fs, name, Object.assign(guarded, real));
  }
  for (const name of functionsOf(fs.promises)) {
    const viaSync = async (...args: unknown[]): Promise<unknown> =>
      (Reflect.get(fs, `${name}Sync`) ?? refuse("it reads files"))(...args);
    Reflect.set(fs.promises, name, viaSync);
  }
}
