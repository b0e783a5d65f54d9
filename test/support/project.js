import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const checkoutRoot = fileURLToPath(new URL("../..", import.meta.url));
const bin = path.join(checkoutRoot, "dist/proofmark.js");

/** A new folder that is removed when the test file ends. */
export function tempDir() {
  return fs.mkdtempSync(path.join(process.env.TEST_SANDBOX, "dir-"));
}

/** A real git repository for one test. */
export class Project {
  constructor(root) {
    this.root = root;
  }

  path(file) {
    return path.join(this.root, file);
  }

  /** Writes `{path: content}`. Null deletes a file, and a `#!` line makes one executable. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const file = this.path(name);
      fs.rmSync(file, { force: true });
      if (content === null) continue;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
    }
    return this;
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  /** Gives the project some of our own npm packages, as if it had installed them. */
  install(...packages) {
    this.write({ ".git/info/exclude": "node_modules\n" });
    for (const name of packages) {
      const source = fs.realpathSync(path.join(checkoutRoot, "node_modules", name));
      const { bin = {} } = JSON.parse(fs.readFileSync(path.join(source, "package.json"), "utf8"));
      const programs = typeof bin === "string" ? { [path.basename(name)]: bin } : bin;
      this.link(`node_modules/${name}`, source);
      for (const [program, file] of Object.entries(programs)) {
        this.link(`node_modules/.bin/${program}`, path.join("..", name, file));
      }
    }
    return this;
  }

  /** Gives the project every package of a node_modules elsewhere. Each is a link, so that workspaces need not copy it. */
  installFrom(modules) {
    for (const name of fs
      .readdirSync(modules)
      .filter((entry) => entry === ".bin" || !entry.startsWith("."))) {
      this.link(`node_modules/${name}`, path.join(modules, name));
    }
    return this;
  }

  link(file, target) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.symlinkSync(target, this.path(file));
    return this;
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(message = "Commit") {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this;
  }

  /** Judges the project through the library. The verdict gains `row(gate)`, `of(gate)` and `blocking`. */
  async judge(options = {}) {
    const { judge } = await import("../../src/index.ts");
    const verdict = await judge({ cwd: this.root, ...options });
    return {
      ...verdict,
      row: (gate) => verdict.gates.find((row) => row.gate === gate),
      of: (gate) => verdict.findings.filter((finding) => finding.gate === gate),
      blocking: verdict.findings.filter((finding) => finding.blocking),
    };
  }

  /** Runs the built command line to its end. */
  cli(args, { cwd = ".", env = {}, input = "" } = {}) {
    const options = { cwd: this.path(cwd), env: { ...process.env, ...env }, input, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], options);
    return { code: status, stdout, stderr };
  }

  /** Starts the built command line and returns the child process. */
  start(args) {
    return spawn(process.execPath, [bin, ...args], { cwd: this.root });
  }
}

/** A repository with no commits. */
export function emptyProject() {
  const made = new Project(tempDir());
  made.git("init", "--quiet", "--initial-branch=main");
  return made;
}

/** A repository whose first commit holds `files`. */
export function project(files = {}) {
  return emptyProject().write(files).commit("Base");
}
