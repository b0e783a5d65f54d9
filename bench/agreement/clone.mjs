import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

/** What toolchains need to find themselves and their registries. No keys, git settings or Node options. */
const INHERITED =
  /^(PATH|HOME|LANG|TMPDIR|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|\w+_CA_(CERTS|BUNDLE)|(PIP|COREPACK|RUSTUP)_\w+|PYENV_ROOT|(CARGO|JAVA)_HOME|GO(PATH|ROOT|CACHE|PROXY|FLAGS))$/;

const MANIFEST =
  /(^|\/)(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|(yarn|uv|poetry|Cargo)\.lock|(pyproject|Cargo)\.toml|setup\.(py|cfg)|[^/]*requirements[^/]*\.txt|go\.(mod|sum)|pom\.xml|build\.gradle(\.kts)?)$/;

/** With a fixed author and date, a planted commit has the same id every time. */
const GIT_SETTINGS = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Bench"],
      [`GIT_${role}_EMAIL`, "bench@example.com"],
      [`GIT_${role}_DATE`, "2020-01-01T00:00:00Z"],
    ]),
  ),
};

const TIME_LIMIT_MS = 600_000;

const runningGroups = new Set();
process.on("exit", () => runningGroups.forEach(killGroup));

function killGroup(id) {
  runningGroups.delete(id);
  try {
    process.kill(-id, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

export const digest = (...parts) => createHash("sha256").update(parts.join("\0")).digest("hex");

export const readJson = (file) =>
  fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;

/** An interrupted write leaves the old file whole, so that the stage can resume. */
export function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.new`, JSON.stringify(value, null, 2));
  fs.renameSync(`${file}.new`, file);
}

/** A clone of one project, which moves from commit to commit and is installed again only when it must be. */
export class Clone {
  constructor(project, name) {
    this.project = project;
    this.root = path.join(project.folder, name, project.name);
    this.installRecord = path.join(project.folder, name, "installed.json");
    const inherited = Object.entries(process.env).filter(([variable]) => INHERITED.test(variable));
    this.env = {
      ...Object.fromEntries(inherited),
      PATH: [...(project.path ?? []), process.env.PATH].join(path.delimiter),
      // The user's own Proofmark settings could name a model.
      XDG_CONFIG_HOME: path.join(project.folder, "config"),
      ...project.env,
    };
    if (fs.existsSync(path.join(this.root, ".git"))) return;
    fs.mkdirSync(this.root, { recursive: true });
    this.git(["clone", "--quiet", "--no-checkout", project.repository, "."]);
    // A branch that lay in the future of a replayed commit would be taken for the default branch.
    this.git(["remote", "remove", "origin"]);
    this.git(["checkout", "--quiet", "--force", "--detach"]);
    const branches = this.git(["for-each-ref", "--format=delete %(refname)", "refs/heads"]);
    this.git(["update-ref", "--stdin"], branches);
    // The commits to be replayed are now unreachable.
    this.git(["config", "gc.auto", "0"]);
  }

  git(args, input) {
    const env = { ...this.env, ...GIT_SETTINGS };
    return execFileSync("git", args, {
      cwd: this.root,
      env,
      input,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 28,
    });
  }

  id(revision) {
    return this.git(["rev-parse", "--verify", revision]).trim();
  }

  /** Runs a program with all its output in `log`, or its standard output in `output`. A null code is a timeout. */
  async run([program, ...args], { log, output, limitMs = TIME_LIMIT_MS }) {
    fs.mkdirSync(path.dirname(log), { recursive: true });
    const files = [log, output].filter(Boolean).map((file) => fs.openSync(file, "w"));
    const started = performance.now();
    const stdio = ["ignore", files.at(-1), files[0]];
    const child = spawn(program, args, { cwd: this.root, env: this.env, stdio, detached: true });
    await once(child, "spawn");
    runningGroups.add(child.pid);
    const timer = setTimeout(killGroup, limitMs, child.pid);
    const [code] = await once(child, "exit");
    clearTimeout(timer);
    killGroup(child.pid);
    for (const file of files) fs.closeSync(file);
    return { code, ms: Math.round(performance.now() - started) };
  }

  shell(command, options) {
    return this.run(["sh", "-c", command], options);
  }

  /** Leaves exactly the commit's files, on the branch `main`, and whatever the last install made. */
  reset(commit) {
    const installed = readJson(this.installRecord)?.paths ?? [];
    this.git(["checkout", "--quiet", "--force", "-B", "main", commit]);
    this.git(["clean", "-xffdq", ...installed.map((file) => `--exclude=/${file}`)]);
  }

  /** Resets to the commit with its own dependencies installed, and says whether they could be. */
  async install(commit, log) {
    const entries = this.git(["ls-tree", "-rz", commit]).split("\0");
    const manifests = entries.filter((entry) => MANIFEST.test(entry.split("\t")[1]));
    const key = digest(this.project.install, ...manifests);
    this.reset(commit);
    if (readJson(this.installRecord)?.key === key) return true;

    this.forgetInstall();
    const { code } = await this.shell(this.project.install, { log });
    const status = this.git(["status", "--porcelain", "-z", "--ignored"]).split("\0");
    const paths = status.filter((entry) => entry.startsWith("!! ")).map((entry) => entry.slice(3));
    writeJson(this.installRecord, code === 0 ? { key, paths } : {});
    this.reset(commit);
    return code === 0;
  }

  /** To be called before anything that may change the installed packages. */
  forgetInstall() {
    writeJson(this.installRecord, { paths: readJson(this.installRecord)?.paths });
  }
}
