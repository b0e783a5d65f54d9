import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const EXAMPLE = fileURLToPath(new URL("../../examples/checkout", import.meta.url));

/** What the example's change says of itself. */
export const INTENT = "refactor: put the discounts in a table";

/** A new folder that is removed when the process ends, by Ctrl-C too. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-example-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
  }
  return folder;
}

/**
 * Commits the example project in a new repository under `scratch`. Returns the options for running a command
 * there, out of reach of the user's git settings, hooks and models.
 */
export function commitExample(scratch) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT|PROOFMARK)_/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_CONFIG_GLOBAL: path.join(scratch, "config", "git"),
    GIT_CONFIG_NOSYSTEM: "1",
    XDG_CONFIG_HOME: path.join(scratch, "config"),
    XDG_CACHE_HOME: path.join(scratch, "cache"),
  };
  const example = { cwd: path.join(scratch, "checkout"), env };
  const git = (...args) => execFileSync("git", args, { ...example, stdio: "pipe" });

  fs.cpSync(path.join(EXAMPLE, "base"), example.cwd, { recursive: true });
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("-c", "user.name=Example", "-c", "user.email=example@example.invalid", "commit", "-m", "Price a cart");
  return example;
}

/** Makes the example's change, bug included, and leaves it uncommitted. */
export function changeExample(example) {
  fs.cpSync(path.join(EXAMPLE, "change"), example.cwd, { recursive: true });
}
