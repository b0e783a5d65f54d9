import path from "node:path";
import { singleQuoted } from "../../core/shell.ts";
import { shippedPath } from "../../platform/package.ts";

export const HOOKS = ["pre-commit", "commit-msg", "pre-push"] as const;
export type HookName = (typeof HOOKS)[number];

export const STRENGTHS = ["block", "warn", "off"] as const;
export type HookStrength = (typeof STRENGTHS)[number];

export const SCRIPT_VERSION = 1;
const HEADER = `#!/bin/sh
# proofmark-hook v${SCRIPT_VERSION}. Written by "proofmark hooks install"; "proofmark hooks uninstall" removes it.`;

/** Git LFS accepts no pre-push hook but its own, and shows the top of the one that it finds. */
const FOR_LFS_USERS = `
# Git LFS needs no hook of its own here: this one uploads its files too. "git lfs install --skip-repo" sets up the rest.`;

/** What one of our scripts records. */
export interface HookScriptSettings {
  version: number;
  strength?: HookStrength;
  node: string;
  program: string;
}

export function parseHookScript(text: string): HookScriptSettings | undefined {
  const version = /^# proofmark-hook v(\d+)/m.exec(text)?.[1];
  if (!version) return undefined;
  const setting = (name: string): string =>
    new RegExp(`^${name}='(.*)'$`, "m").exec(text)?.[1]?.replaceAll("'\\''", "'") ?? "";
  const strength = STRENGTHS.find((known) => known === setting("strength"));
  return { version: Number(version), strength, node: setting("node"), program: setting("program") };
}

/** `folder` is a shell word for the folder of the hooks that would run without Proofmark. */
export function forwardingScript(name: string, folder: string): string {
  return `${HEADER}
theirs=${folder}/${singleQuoted(name)}
[ ! -x "$theirs" ] || exec "$theirs" "$@"
`;
}

const SEQUENCES: Record<HookName, string> = {
  // Theirs goes first, since a formatter may change what is staged and a hook may edit the message.
  "pre-commit": 'earlier "$@" && gate',
  "commit-msg": 'earlier "$@" && gate "$@"',
  // Ours goes first, since Git LFS uploads from its hook. LFS adds no hook where it finds one, so we call it.
  "pre-push": `updates=$(cat)
feed() { [ -z "$updates" ] || printf '%s\\n' "$updates"; }
feed | gate "$@" || exit
if [ ! -x "$theirs" ] && [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ]; then
  PATH=$PATH:$fallback
  if command -v git-lfs >/dev/null; then feed | git lfs pre-push "$@"; exit; fi
fi
feed | earlier "$@"`,
};

export function gateScript(name: HookName, strength: HookStrength, folder: string): string {
  const searched = [path.dirname(process.execPath), ...(process.env.PATH ?? "").split(path.delimiter)];
  const fallback = new Set(searched.filter((one) => path.isAbsolute(one) && !one.includes("node_modules")));
  return `${HEADER}${name === "pre-push" ? FOR_LFS_USERS : ""}
strength=${singleQuoted(strength)}
node=${singleQuoted(process.execPath)}
program=${singleQuoted(shippedPath("dist", "proofmark.js"))}
fallback=${singleQuoted([...fallback].join(":"))}
theirs=${folder}/${name}

earlier() { [ ! -x "$theirs" ] || "$theirs" "$@"; }

start() (
  # An editor starts git with a short PATH.
  PATH=$PATH:$fallback
  [ -x "$node" ] || node=$(command -v node)
  [ -f "$program" ] || program=node_modules/proofmark/dist/proofmark.js
  [ -n "$node" ] && [ -f "$program" ] && exec "$node" "$program" "$@"
  command -v proofmark >/dev/null && exec proofmark "$@"
  echo "proofmark: the ${name} hook cannot find Node or Proofmark, so nothing was checked." >&2
  echo "Install them and run \\"proofmark hooks install\\" again, or delete $0." >&2
  exit 3
)

gate() {
  [ "$strength" = off ] && return
  start hooks run ${name} -- "$@" && return
  code=$?
  [ "$strength" = warn ] && [ "$code" -lt 128 ] || return "$code"
  echo "proofmark: going ahead, because the hooks only warn." >&2
}

${SEQUENCES[name]}
`;
}
