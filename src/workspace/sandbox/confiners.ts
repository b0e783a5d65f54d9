// The ways to keep a command from writing outside some folders and from reaching the network. Unlike a probe's
// sandbox, they hide next to nothing: the project's own tests must still pass.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isInside, realPathOf, remove, statOf } from "../../platform/files.ts";
import { shippedPath } from "../../platform/package.ts";
import { run } from "../../platform/process/run.ts";
import { which } from "../../platform/process/which.ts";

export interface Boundary {
  /** Real paths, and the only folders that may be written. */
  writable: readonly string[];
  /** An empty folder within those, for the confiner's own use. */
  own: string;
  /** Files that must stay readable even if they lie in a folder that gets replaced, such as /tmp. */
  needed: readonly string[];
}

export interface ConfinedLaunch {
  /** The words that go before the command. */
  prefix: string[];
  /** The command's temporary folder, as it sees it. */
  tmp: string;
}

export type Confiner = (boundary: Boundary) => ConfinedLaunch;

/** Tests write to these by name, and servers keep their sockets there, so the command gets empty ones. */
const REPLACED = ["/tmp", "/run", "/dev/shm"];

const SYSTEM_CALLS: Partial<Record<NodeJS.Architecture, { unshare: number; prctl: number }>> = {
  x64: { unshare: 272, prctl: 157 },
  arm64: { unshare: 97, prctl: 167 },
};

const bubblewrap: Confiner = (boundary) => ({
  prefix: [
    ...["bwrap", "--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev"],
    ...bindsFor(boundary),
    "--",
  ],
  tmp: "/tmp",
});

const namespaces: Confiner = (boundary) => ({
  prefix: viaPerl("namespaces", SYSTEM_CALLS[process.arch]?.unshare, bindsFor(boundary)),
  tmp: "/tmp",
});

const landlock: Confiner = ({ writable, own }) => ({
  prefix: viaPerl("landlock", SYSTEM_CALLS[process.arch]?.prctl, [...writable, "/dev"]),
  tmp: makeFolder(own, "tmp"),
});

/** Later rules win. Paths go in as parameters, so that no folder's name can be read as a rule. */
const seatbelt: Confiner = ({ writable, own }) => {
  const folders = writable.map((_, index) => `(subpath (param "P${index}"))`);
  const profile = [
    "(version 1) (allow default) (deny file-write*) (deny network-outbound)",
    `(allow file-write* (subpath "/dev") ${folders.join(" ")})`,
    '(allow network-outbound (remote ip "localhost:*"))',
    ...folders.map((folder) => `(allow network-outbound (remote unix-socket ${folder}))`),
  ];
  const parameters = writable.flatMap((folder, index) => ["-D", `P${index}=${folder}`]);
  return {
    prefix: ["sandbox-exec", ...parameters, "-p", profile.join("\n"), "--"],
    tmp: makeFolder(own, "tmp"),
  };
};

/** The last resort, which holds only Node and Python: each loads a guard as it starts. */
export const guards: Confiner = ({ writable, own }) => {
  const python = makeFolder(own, "python");
  fs.copyFileSync(shippedPath("dist/harness/proofmark_guard.py"), path.join(python, "sitecustomize.py"));
  const preload = `--require ${JSON.stringify(shippedPath("dist/harness/guard.cjs"))}`;
  const script =
    'export NODE_OPTIONS="$1 $NODE_OPTIONS" PYTHONPATH="$2:$PYTHONPATH" PROOFMARK_WRITABLE="$3"; shift 3; exec "$@"';
  return {
    prefix: ["/bin/sh", "-c", script, "sh", preload, python, JSON.stringify(writable)],
    tmp: makeFolder(own, "tmp"),
  };
};

/** This system's own means, the strongest first. */
export const SYSTEM_CONFINERS: Readonly<Record<string, Confiner>> =
  process.platform === "darwin" ? { seatbelt } : { bubblewrap, namespaces, landlock };

/** By PATH, which decides what is installed. */
const found = new Map<string | undefined, Promise<Confiner | undefined>>();

/** The first of the system's means that works here. */
export function findConfiner(): Promise<Confiner | undefined> {
  const search = async (): Promise<Confiner | undefined> => {
    for (const confiner of Object.values(SYSTEM_CONFINERS)) if (await worksHere(confiner)) return confiner;
    return undefined;
  };
  const confiner = found.get(process.env.PATH) ?? search();
  found.set(process.env.PATH, confiner);
  return confiner;
}

/** Whether a command can write where it should, and cannot write beside that. */
export async function worksHere(confiner: Confiner): Promise<boolean> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-confined-")));
  try {
    const own = makeFolder(folder, "own");
    const { prefix } = confiner({ writable: [own], own, needed: [folder] });
    const script = "echo >inside && ! (echo >../outside)";
    return (await run([...prefix, "/bin/sh", "-c", script], { cwd: own, timeoutMs: 30_000 })).code === 0;
  } finally {
    remove(folder);
  }
}

/** The mounts, in bubblewrap's words. /proc stays writable so that tests can start sandboxes of their own. */
function bindsFor({ writable, own, needed }: Boundary): string[] {
  const files = [...writable, ...needed].flatMap((file) => [file, realPathOf(file) ?? file]);
  const replacements = REPLACED.filter((folder) => statOf(folder)?.isDirectory()).flatMap((folder) => {
    const empty = makeFolder(own, path.basename(folder));
    const names = files
      .filter((file) => isInside(folder, file))
      .map((file) => path.relative(folder, file).split("/")[0] ?? "");
    const kept = [...new Set(names)].filter((name) => name && fs.existsSync(path.join(folder, name, "/")));
    for (const name of kept) makeFolder(empty, name);
    return [
      "--bind",
      empty,
      folder,
      ...kept.flatMap((name) => ["--ro-bind", path.join(folder, name), path.join(folder, name)]),
    ];
  });
  return [...replacements, ...["/proc", ...writable].flatMap((folder) => ["--bind", folder, folder])];
}

function viaPerl(method: string, systemCall: number | undefined, settings: readonly string[]): string[] {
  if (systemCall === undefined) return ["false"];
  const perl = which("perl") ?? "/usr/bin/perl";
  return [perl, shippedPath("dist/harness/confine.pl"), method, String(systemCall), ...settings, "--"];
}

function makeFolder(parent: string, name: string): string {
  const folder = path.join(parent, name);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}
