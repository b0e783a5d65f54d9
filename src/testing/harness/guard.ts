// Preloaded into Node where the system cannot confine a mutant. It refuses writes outside the given folders, and
// connections to other machines. It stops accidents, not attacks.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";

type Call = (...args: unknown[]) => unknown;

const WRITABLE: string[] = JSON.parse(process.env.PROOFMARK_WRITABLE ?? "[]");
const LOOPBACK = /^(localhost|(::ffff:)?127\.[\d.]+|::1?|0\.0\.0\.0)$/;
const { existsSync, realpathSync } = fs;

/** For each function, the arguments that name what it changes. */
const CHANGES: Record<string, number[]> = {
  ...Object.fromEntries(
    "appendFile chmod chown mkdir mkdtemp open rm rmdir truncate unlink utimes writeFile"
      .split(" ")
      .map((name) => [name, [0]]),
  ),
  ...{ copyFile: [1], cp: [1], symlink: [1], link: [0, 1], rename: [0, 1] },
};
/** These change a link itself, where the others change what it leads to. */
const KEEPS_TO_LINK = /^(rename|rm|rmdir|symlink|unlink)$/;

function resolveLinks(file: string): string {
  return existsSync(file) ? realpathSync(file) : resolveFolder(file);
}

function resolveFolder(file: string): string {
  return path.join(resolveLinks(path.dirname(file)), path.basename(file));
}

function opensToWrite(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR } = fs.constants;
  return typeof flags === "number"
    ? (flags & (O_WRONLY | O_RDWR)) !== 0
    : typeof flags === "string" && /[wa+]/.test(flags);
}

function refusalOf(name: string, args: readonly unknown[]): Error | undefined {
  if (name === "open" && !opensToWrite(args[1])) return undefined;
  const outside = (CHANGES[name] ?? [])
    .map((at) => args[at])
    .flatMap((arg) =>
      arg instanceof URL
        ? fileURLToPath(arg)
        : typeof arg === "string" || Buffer.isBuffer(arg)
          ? String(arg)
          : [],
    )
    .map((file) => path.resolve(file))
    .filter((file) => !file.startsWith("/dev/") && !(name === "mkdir" && existsSync(file)))
    .map(KEEPS_TO_LINK.test(name) ? resolveFolder : resolveLinks)
    .find((file) => !WRITABLE.some((folder) => `${file}/`.startsWith(`${folder}/`)));
  if (outside === undefined) return undefined;
  return Object.assign(new Error(`EROFS: read-only file system, ${name} '${outside}'`), { code: "EROFS" });
}

function guard(
  holder: object,
  key: string,
  name: string,
  refuse: (error: Error, args: unknown[]) => unknown,
): void {
  const real: Call = Reflect.get(holder, key);
  Reflect.set(holder, key, (...args: unknown[]) => {
    const error = refusalOf(name, args);
    return error ? refuse(error, args) : real(...args);
  });
}

for (const name of Object.keys(CHANGES)) {
  guard(fs, name, name, (error, args) => process.nextTick(args.at(-1) as Call, error));
  guard(fs.promises, name, name, (error) => Promise.reject(error));
  guard(fs, `${name}Sync`, name, (error) => {
    throw error;
  });
}
syncBuiltinESMExports();

const connect = net.Socket.prototype.connect as Call;
net.Socket.prototype.connect = function (this: net.Socket, ...args: unknown[]): net.Socket {
  // Node's own callers pass the arguments as one array.
  const [first, second] = args.flat();
  const host = typeof second === "string" ? second : (first as { host?: string } | undefined)?.host;
  if (!host || LOOPBACK.test(host)) return connect.apply(this, args) as net.Socket;
  const error = Object.assign(new Error(`connect ENETUNREACH ${host}`), { code: "ENETUNREACH" });
  Reflect.set(this, "connecting", true);
  process.nextTick(() => this.destroy(error));
  return this;
};
