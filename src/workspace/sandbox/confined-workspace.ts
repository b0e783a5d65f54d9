import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ensureLink, entriesOf, tryRead } from "../../platform/files.ts";
import { shippedPath } from "../../platform/package.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { Workspace } from "../workspace.ts";
import { type Confiner, findConfiner, guards } from "./confiners.ts";

export interface ConfinementRequest {
  /** The repository's root. */
  original: string;
  /** The source files that will be edited. Their languages say which build caches to prepare. */
  edited: readonly string[];
  confiner?: Confiner;
}

const GO_CACHE = "confined-go-build";

/** Tools that would otherwise wait for a network that is not there, or complain of a home that cannot be written. */
const OFFLINE: Environment = {
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  UV_OFFLINE: "1",
  npm_config_offline: "true",
  npm_config_logs_max: "0",
  PERL_BADLANG: "0",
};

/**
 * The same workspace, but its commands can write only to the copy, its build cache and a temporary folder, and reach
 * no network. Where the system has no means for that, only Node and Python are held: see `findConfiner`.
 */
export async function confine(workspace: Workspace, request: ConfinementRequest): Promise<Workspace> {
  const { root, scratch, cache } = workspace;
  const own = fs.mkdtempSync(path.join(scratch, "own-"));
  fs.mkdirSync(cache, { recursive: true });
  const programs = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const confiner = request.confiner ?? (await findConfiner()) ?? guards;
  const { prefix, tmp } = confiner({
    writable: [root, scratch, cache],
    own,
    needed: [request.original, os.homedir(), shippedPath(), ...programs, ...workspace.inputs()],
  });
  const variables = {
    ...OFFLINE,
    ...temporaryFolder(tmp),
    ...buildCaches(workspace, own, request.edited),
  };
  const isGo = request.edited.some((file) => file.endsWith(".go"));
  let seeding: Promise<void> | undefined;

  const run: Workspace["run"] = async (command, options) => {
    // A large cache takes seconds to mirror, so that waits for a command that will use it.
    if (isGo && !options.env?.GOCACHE) {
      seeding ??= seedGoCache(workspace);
      await seeding;
    }
    const words = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
    // The workspace sees only the prefix, and must still learn which program the results depend on.
    workspace.which(
      (typeof command === "string" ? command.trim().split(/\s/)[0] : command[0]) ?? "",
      options.cwd,
    );
    return workspace.run([...prefix, ...words], { ...options, env: { ...variables, ...options.env } });
  };
  return new Proxy(workspace, {
    get(target, key) {
      const member = Reflect.get(target, key);
      if (key === "run") return run;
      if (key === "unconfined") return target;
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

function temporaryFolder(tmp: string): Environment {
  if (tmp === "/tmp") return { TMPDIR: tmp };
  // Java ignores TMPDIR.
  const java = [process.env.JAVA_TOOL_OPTIONS, `-Djava.io.tmpdir="${tmp}"`];
  return { TMPDIR: tmp, JAVA_TOOL_OPTIONS: java.filter(Boolean).join(" ") };
}

/** Cargo and Maven can read the user's downloads without writing. These tools cannot, so they get caches of their own. */
function buildCaches(workspace: Workspace, own: string, edited: readonly string[]): Environment {
  const isJvm = edited.some((file) => /\.(java|kts?)$/.test(file));
  return {
    GOCACHE: path.join(workspace.cache, GO_CACHE),
    UV_CACHE_DIR: path.join(own, "uv"),
    ...(isJvm && makeGradleHome(path.join(workspace.cache, "confined-gradle"))),
  };
}

/**
 * Brings what the copy lacks. Go writes an output ("-d") once, so a link will do, until Go trims the original away.
 * It may rewrite the small index entries ("-a").
 */
async function seedGoCache(workspace: Workspace): Promise<void> {
  const original = (await workspace.run(["go", "env", "GOCACHE"], { timeoutMs: 30_000 })).stdout.trim();
  const copy = path.join(workspace.cache, GO_CACHE);
  for (const { name: folder } of entriesOf(original).filter(({ name }) => /^[0-9a-f]{2}$/.test(name))) {
    const [from, to] = [path.join(original, folder), path.join(copy, folder)];
    fs.mkdirSync(to, { recursive: true });
    const lacking = new Set(entriesOf(from).map(({ name }) => name));
    for (const entry of entriesOf(to)) {
      if (!lacking.delete(entry.name) && entry.isSymbolicLink()) fs.rmSync(path.join(to, entry.name));
    }
    for (const name of lacking) {
      const bring = name.endsWith("-d") ? fs.symlinkSync : fs.copyFileSync;
      tryRead(() => bring(path.join(from, name), path.join(to, name)));
    }
  }
}

/** A Gradle home with the user's settings, distributions and downloads, and its own locks and build cache. */
function makeGradleHome(home: string): Environment {
  const original = process.env.GRADLE_USER_HOME ?? path.join(os.homedir(), ".gradle");
  const entriesIn = (folder: string): string[] =>
    entriesOf(path.join(original, folder)).map(({ name }) => path.join(folder, name));
  const settings = entriesIn(".").filter((name) => /^(gradle\.properties|init\..*)$/.test(name));
  const distributions = entriesIn("wrapper/dists").flatMap(entriesIn).flatMap(entriesIn);
  for (const entry of [...settings, ...distributions, ...entriesIn("jdks")]) {
    fs.mkdirSync(path.dirname(path.join(home, entry)), { recursive: true });
    if (!/\.lo?ck$/.test(entry)) ensureLink(path.join(home, entry), path.join(original, entry));
  }
  return { GRADLE_USER_HOME: home, GRADLE_RO_DEP_CACHE: path.join(original, "caches") };
}
