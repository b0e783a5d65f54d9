import fs from "node:fs";
import path from "node:path";
import { anyOf } from "../../core/patterns.ts";
import { remove } from "../../platform/files.ts";
import type { Environment } from "../../platform/process/environment.ts";
import { describeEnd, type RunResult } from "../../platform/process/run.ts";
import { which } from "../../platform/process/which.ts";
import type { Workspace } from "../workspace.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { goModuleOf, lendGoPackages } from "./go-packages.ts";
import type { Sandbox } from "./sandbox.ts";
import { seatbelt } from "./seatbelt.ts";
import { copyWithout, inPlaceOf, makeHome, makeToolCaches, writeInside } from "./throwaway.ts";
import { includedFiles, viewFrom } from "./view.ts";

const SANDBOXES: Partial<Record<NodeJS.Platform, Sandbox>> = { linux: bubblewrap, darwin: seatbelt };

/** Any other variable might be a secret. */
const ALLOWED_VARIABLES = anyOf(
  /^(PATH|LANG|LC_(ALL|CTYPE)|TZ|CI|NO_COLOR)$/,
  /^(VIRTUAL_ENV|PYTHON(PATH|DONTWRITEBYTECODE)|JAVA_HOME|GOROOT|(PYENV|RBENV)_VERSION|RUSTUP_TOOLCHAIN)$/,
);

/** Printed from inside, so that a sandbox that failed to start is not taken for a command that failed. */
const STARTED = "proofmark: confined\n";
/** No file may outgrow a gigabyte, in blocks of 512 bytes, so that an endless write does not fill the disk. */
const ANNOUNCED = [
  "/bin/sh",
  "-c",
  'ulimit -f 2097152 2>/dev/null; printf %s "$1"; shift; exec "$@"',
  "sh",
  STARTED,
];

export interface ConfinedCommand {
  command: readonly string[];
  /** Texts to write before the command runs, by path from the workspace's root. */
  files: Record<string, string>;
  timeoutMs: number;
}

export type ConfinedRun = { kind: "ran"; result: RunResult } | { kind: "unavailable"; reason: string };

/** Why nothing can be confined here, with the remedy, if that is plain without trying. */
export function missingSandbox(): string | undefined {
  const found = findSandbox();
  return typeof found === "string" ? found : undefined;
}

/**
 * Runs untrusted code on a throwaway copy of a workspace, with no network, no secrets and no writes outside the
 * copy, or else not at all. `original` is the repository's root. The workspace is left as it was.
 */
export async function runConfined(
  workspace: Workspace,
  original: string,
  { command, files, timeoutMs }: ConfinedCommand,
): Promise<ConfinedRun> {
  const found = findSandbox();
  if (typeof found === "string") return { kind: "unavailable", reason: found };
  const { sandbox, program } = found;
  const { root } = workspace;
  const folder = fs.mkdtempSync(path.join(workspace.scratch, "confined-"));
  const [copy, home] = [path.join(folder, "copy"), path.join(folder, "home")];
  try {
    // Installed packages are too many to copy for each command, so they are shown read-only where that can be done.
    const packages = sandbox.mounts ? workspace.packageFolders() : [];
    const caches = packages.flatMap(makeToolCaches);
    const uncopied = packages.map((file) => path.relative(root, file));
    copyWithout(root, copy, [...includedFiles(workspace, original), ...uncopied]);
    for (const [file, text] of Object.entries(files)) writeInside(copy, file, text);
    makeHome(home);
    const module = goModuleOf(Object.keys(files), root);
    const env = { ...variablesFor(home), ...(module && (await lendGoPackages(workspace, module, home))) };
    // A model names the command, so a path in it must not widen the view.
    const view = viewFrom(workspace, original, sandbox.system, path.basename(command[0] ?? ""));
    const confined = [
      program,
      ...sandbox.argumentsFor({ root, copy, home, packages, caches, ...view }),
      ...ANNOUNCED,
      ...command,
    ];
    const start = (): Promise<RunResult> => workspace.run(confined, { timeoutMs, env });
    const result = await (sandbox.mounts ? start() : inPlaceOf(root, copy, start));
    if (result.stdout.startsWith(STARTED) || result.end === "too-much-output") {
      return { kind: "ran", result: { ...result, stdout: result.stdout.replace(STARTED, "") } };
    }
    const reason = `The sandbox does not work here: ${sandbox.program} ${describeEnd(result)}. ${sandbox.remedies.failing}`;
    return { kind: "unavailable", reason };
  } finally {
    remove(folder);
  }
}

export function findSandbox(): { sandbox: Sandbox; program: string } | string {
  const sandbox = SANDBOXES[process.platform];
  if (!sandbox) return `Proofmark has no sandbox for ${process.platform}. Use Linux, WSL 2 or macOS.`;
  const program = which(sandbox.program);
  if (program) return { sandbox, program };
  return `Code that a model wrote runs only in a sandbox, and ${sandbox.program} is missing. ${sandbox.remedies.missing}`;
}

function variablesFor(home: string): Environment {
  const unwanted = Object.keys(process.env).filter((name) => !ALLOWED_VARIABLES.test(name));
  return {
    ...Object.fromEntries(unwanted.map((name) => [name, undefined])),
    HOME: home,
    TMPDIR: path.join(home, "tmp"),
    CARGO_NET_OFFLINE: "true",
    GOPROXY: "off",
  };
}
