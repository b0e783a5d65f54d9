// Prints the paths and keys of the action's caches, and whether this job may restore and save them.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const { env } = process;
const action = fs.realpathSync(env.GITHUB_ACTION_PATH);
const platform = [
  process.platform,
  process.arch,
  fs.existsSync("/etc/alpine-release") ? "musl" : "libc",
].join("-");

// A name may hold dashes but no plus, so no job's prefix fits the keys of another.
const keyOf = (...parts) => ["proofmark", ...parts].join("+");
const work = ["work", env.NAME, env.SHARD.split("/")[0] || "whole", platform];
const today = new Date().toISOString().slice(0, 10);

/** The action's ref may be a branch, so its build goes by what it is built from. */
function digestOfSources() {
  const below = (folder) =>
    fs.readdirSync(path.join(action, folder), { recursive: true }).map((name) => path.join(folder, name));
  const hash = createHash("sha256");
  for (const name of ["package.json", "package-lock.json", ...below("src"), ...below("scripts")].sort()) {
    const file = path.join(action, name);
    if (fs.statSync(file).isFile()) hash.update(`${name}\0`).update(fs.readFileSync(file));
  }
  return hash.digest("hex");
}

/** With no checkout, a later step says what to do. */
function gitDirectory() {
  const query = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  return spawnSync("git", query, { encoding: "utf8" }).stdout?.trim() || path.resolve(".git");
}

/** Where the copies of the project lie on a runner: see "Where it lives" in docs/gates.md. */
function poolsFolder() {
  const home =
    env.XDG_CACHE_HOME?.includes("/.") === false
      ? path.join(env.XDG_CACHE_HOME, "proofmark")
      : path.join(env.TMPDIR || "/var/tmp", `proofmark-${process.getuid()}`);
  // Left to the restoring step, the folder would be open to other users.
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  return path.join(home, "workspaces");
}

const times = path.join(env.RUNNER_TEMP, `proofmark-times-${env.NAME}.json`);
fs.writeFileSync(times, "{}");

const outputs = {
  // A pull request's code can plant an entry for its own runs, and restoring one can write any file. The job that merges
  // holds a token that the project's code must not reach.
  restores: env.JOB !== "merge",
  // Only code that was merged has run there.
  saves: env.GITHUB_EVENT_NAME === "push" && env.GITHUB_REF === `refs/heads/${env.DEFAULT_BRANCH}`,
  action,
  "build-key": keyOf("build", platform, digestOfSources()),
  state: path.join(gitDirectory(), "proofmark", "cache"),
  pools: poolsFolder(),
  // An entry cannot be changed, and one for every push would crowd out the repository's other caches.
  "work-key": keyOf(...work, today),
  "work-prefix": keyOf(...work, ""),
  times,
  "times-key": keyOf("times", env.NAME, env.GITHUB_RUN_ID, env.GITHUB_RUN_ATTEMPT),
  "times-prefix": keyOf("times", env.NAME, ""),
  "pinned-times-key": keyOf("pinned-times", env.NAME, env.GITHUB_RUN_ID, "all"),
};
for (const [name, value] of Object.entries(outputs)) console.log(`${name}=${value}`);
