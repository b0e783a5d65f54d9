import fs from "node:fs/promises";
import { posix as path } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/errors.ts";
import type { ToolUse } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import { distinctBy } from "../../core/lists.ts";
import { installedVersionOf } from "../../linters/installed-version.ts";
import type { Linter, LintInvocation, LintJob } from "../../linters/linter.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { type Command, describeEnd, type RunResult } from "../../platform/process/run.ts";
import { stampOf } from "../../platform/stamps.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import { buildsIn } from "../../projects/built-packages.ts";
import { readPackages } from "../../projects/npm-packages.ts";
import { withBuilds } from "../../workspace/builds/rebuild.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";
import {
  type LintPathContext,
  type LocatedDiagnostic,
  locate,
  skippedFiles,
  withoutRoots,
} from "./locate.ts";
import { findProgram, type MissingProgram } from "./programs.ts";

export type LintJobResult =
  | { kind: "ran"; job: LintJob; diagnostics: LocatedDiagnostic[] }
  | ({ kind: "missing"; job: LintJob } & MissingProgram)
  | { kind: "failed" | "timed-out"; job: LintJob; how: string; pin?: string };

const VERSION_TIMEOUT_MS = 30_000;

/** Runs linters on any tree, in one workspace. */
export class LintRunner {
  readonly #workspace: Workspace;
  readonly #context: GateContext;
  readonly #tools = new Map<string, ToolUse>();
  readonly #versions = new Map<string, Promise<string | undefined>>();
  /** The runs that need not be made, since another tool has done their work. */
  readonly #spared = new Map<string, RunResult>();
  #checkedOut: string;

  /** `workspace` holds the head. */
  constructor(workspace: Workspace, context: GateContext) {
    this.#workspace = workspace;
    this.#context = context;
    this.#checkedOut = context.head.id;
  }

  /** The tools that were run, each version once. */
  get tools(): ToolUse[] {
    return distinctBy(this.#tools.values(), ({ name, version }) => `${name} ${version}`);
  }

  async run(linter: Linter, jobs: readonly LintJob[], tree: Tree): Promise<LintJobResult[]> {
    const outcomes: LintJobResult[] = [];
    for (const job of jobs) outcomes.push(await this.#runUnignored(linter, job, tree));
    return outcomes;
  }

  /** Like `run`, but reuses the outcomes for as long as the tools and installed dependencies stay as they are. */
  async runCached(linter: Linter, jobs: readonly LintJob[], tree: Tree): Promise<LintJobResult[]> {
    if (linter.readsOriginal) return this.run(linter, jobs, tree);
    const { cache, config } = this.#context;
    const inputs = this.#workspace.inputs().map((file) => [file, stampOf(file)]);
    const key = ["lint", linter.name, tree.id, jobs, this.tools, inputs, config.lint];
    const remembered = await cache.get<LintJobResult[]>(key);
    if (remembered) return remembered;
    const outcomes = await this.run(linter, jobs, tree);
    if (outcomes.every(isCacheable)) await cache.set(key, outcomes);
    return outcomes;
  }

  async #runUnignored(linter: Linter, job: LintJob, tree: Tree): Promise<LintJobResult> {
    const ignored = await findIgnoredFiles(job, linter, tree);
    if (ignored.length === 0) return this.#runJob(linter, job, tree);
    const files = job.files.filter((file) => !ignored.includes(file));
    const outcome: LintJobResult =
      files.length > 0
        ? await this.#runJob(linter, { ...job, files }, tree)
        : { kind: "ran", job, diagnostics: [] };
    return withIgnored(outcome, skippedFiles(files, await this.#readPathContext(job, tree)));
  }

  async #runJob(linter: Linter, job: LintJob, tree: Tree): Promise<LintJobResult> {
    if (this.#sparedRun(linter, job, tree)) return this.#runProgram(linter, job, tree);
    if (this.#checkedOut !== tree.id) await this.#workspace.checkout(tree.id);
    this.#checkedOut = tree.id;
    return withBuilds(await findBuildsFor(linter, job, tree), this.#workspace, {
      // What breaks a package's build is for its own checks, and for the tests, to report.
      attempt: () => this.#runProgram(linter, job, tree),
      complaints: (outcome) => (outcome.kind === "ran" ? unresolvedIn(outcome.diagnostics) : ""),
      timeoutMs: this.#context.config.lint.timeout * 1000,
    });
  }

  #sparedRun({ name, isCustom }: Linter, job: LintJob, tree: Tree): RunResult | undefined {
    return isCustom ? undefined : this.#spared.get(keyOfRun(name, job, tree));
  }

  #spare({ subsumes }: Linter, job: LintJob, tree: Tree, result: RunResult): void {
    const stdout = subsumes?.stdoutOf({ ...result, code: result.code ?? 0, report: "" }, job);
    if (subsumes && stdout) this.#spared.set(keyOfRun(subsumes.name, job, tree), { ...result, stdout });
  }

  async #runProgram(linter: Linter, job: LintJob, tree: Tree): Promise<LintJobResult> {
    const workspace = this.#workspace;
    const { config, head, progress } = this.#context;
    const found = await findProgram(linter, job, workspace, this.#context);
    if (!("program" in found)) return { kind: "missing", job, ...found };
    const { program, addOnFolder, pin } = found;

    progress(`running ${titleOf(linter, job)}${tree.id === head.id ? "" : " for comparison"}`);
    const scratch = await fs.mkdtemp(path.join(workspace.scratch, "lint-"));
    const invocation: LintInvocation = {
      ...job,
      program,
      addOnFolder,
      configText: (job.config && (await tree.read(job.config))) ?? "",
      root: workspace.root,
      original: this.#context.repository.root,
      scratch,
      cache: workspace.cache,
      report: path.join(scratch, "report"),
    };
    const asking = this.#versionOf(linter, invocation);
    if (linter.readsVersion) invocation.version = await asking;
    const misfit = linter.misfit?.(invocation);
    if (misfit)
      return { kind: "ran", job, diagnostics: [locate(misfit, await this.#readPathContext(job, tree))] };
    const execute = (command: Command): Promise<RunResult> =>
      workspace.run(command, {
        cwd: job.folder,
        env: { NO_COLOR: "1", FORCE_COLOR: undefined, ...linter.env?.(invocation), ...job.build?.env },
        timeoutMs: config.lint.timeout * 1000,
      });
    const [result, version] = await Promise.all([
      this.#sparedRun(linter, job, tree) ?? execute(linter.command(invocation)),
      asking,
    ]);
    if (result.code !== 0 && linter.missingWhen?.test(result.stderr + result.stdout)) {
      return { kind: "missing", job };
    }
    this.#tools.set(`${linter.name} ${program}`, { name: linter.name, version });
    const report = await fs.readFile(invocation.report, "utf8").catch(() => "");
    const outcome = await this.#interpret(linter, job, tree, { ...result, report });
    if (outcome.kind === "failed") return { ...outcome, pin };
    if (outcome.kind === "ran") this.#spare(linter, job, tree, result);
    const { checkedFiles } = linter;
    if (outcome.kind !== "ran" || !checkedFiles || job.build || tree.id !== head.id) return outcome;
    const listing = checkedFiles.command ? await execute(checkedFiles.command(invocation)) : result;
    const { code, stdout, stderr } = listing;
    if (code === null || !linter.ranWith.includes(code)) return outcome;
    const printed = checkedFiles.read({ code, stdout: plain(stdout), stderr: plain(stderr), report });
    return withIgnored(
      outcome,
      printed ? skippedFiles(printed, await this.#readPathContext(job, tree), checkedFiles.reason) : [],
    );
  }

  async #readPathContext(job: LintJob, tree: Tree): Promise<LintPathContext> {
    return { roots: [this.#workspace.root, this.#context.repository.root], paths: await tree.paths(), job };
  }

  async #interpret(
    linter: Linter,
    job: LintJob,
    tree: Tree,
    result: RunResult & { report: string },
  ): Promise<LintJobResult> {
    const pathContext = await this.#readPathContext(job, tree);
    const failed = (how: string): LintJobResult => {
      return {
        kind: result.end === "timed-out" ? "timed-out" : "failed",
        job,
        how: withoutRoots(how, pathContext.roots),
      };
    };
    const { code, report } = result;
    const [stdout, stderr] = [plain(result.stdout), plain(result.stderr)];
    const ending = describeEnd({ ...result, stdout, stderr: causeIn(stderr) });
    if (code === null || !linter.ranWith.includes(code)) return failed(ending);
    try {
      const diagnostics = linter
        .read({ code, stdout, stderr, report }, job)
        .map((said) =>
          locate(job.deniesWarnings && !said.kind ? { ...said, level: "error" } : said, pathContext),
        );
      return code !== 0 && diagnostics.length === 0 ? failed(ending) : { kind: "ran", job, diagnostics };
    } catch (error) {
      return failed(code === 0 ? `printed no report that could be read: ${messageOf(error)}` : ending);
    }
  }

  #versionOf(linter: Linter, invocation: LintInvocation): Promise<string | undefined> {
    const key = `${linter.name} ${invocation.program}`;
    const version = this.#versions.get(key) ?? this.#findVersion(linter, invocation);
    this.#versions.set(key, version);
    return version;
  }

  async #findVersion(linter: Linter, invocation: LintInvocation): Promise<string | undefined> {
    const { versionArgs, env } = linter;
    const { program, folder } = invocation;
    const installed = installedVersionOf(linter, program);
    if (installed) return installed;
    const options = { cwd: folder, env: env?.(invocation), timeoutMs: VERSION_TIMEOUT_MS };
    const said =
      versionArgs.length > 0 ? await this.#workspace.run([program, ...versionArgs], options) : undefined;
    return said?.code === 0 ? /\d+(\.\d+)+/.exec(`${said.stdout}\n${said.stderr}`)?.[0] : undefined;
  }
}

function keyOfRun(name: string, { folder, files, build, excluded }: LintJob, tree: Tree): string {
  return JSON.stringify([name, tree.id, folder, files, build, excluded]);
}

function withIgnored(outcome: LintJobResult, ignored: readonly LocatedDiagnostic[]): LintJobResult {
  return outcome.kind === "ran" ? { ...outcome, diagnostics: [...ignored, ...outcome.diagnostics] } : outcome;
}

function isCacheable(outcome: LintJobResult): boolean {
  return outcome.kind === "ran" && outcome.diagnostics.every(({ kind }) => kind !== "unready");
}

/** "eslint", or "tsc in packages/api". */
export function titleOf({ name }: Linter, { folder, build }: LintJob): string {
  return [name, folder !== "." && `in ${folder}`, build?.title].filter(Boolean).join(" ");
}

function plain(output: string): string {
  return stripVTControlCharacters(output).replaceAll("\r\n", "\n");
}

/** Where a line names an error, what follows it is a trace or advice, and not the cause. */
function causeIn(stderr: string): string {
  return /^(\w*Error\b|ESLint couldn't).*/m.exec(stderr)?.[0] ?? stderr;
}

/** The repository's packages whose built declarations a job may read. */
async function findBuildsFor(
  { readsBuiltTypes }: Linter,
  { folder }: LintJob,
  tree: Tree,
): Promise<PackageBuild[]> {
  if (!readsBuiltTypes) return [];
  const packages = await readPackages(tree);
  const [owner] = foldersAbove(path.join(folder, "package.json")).flatMap((above) =>
    packages.filter(({ dir }) => dir === above),
  );
  const builds = owner ? buildsIn(packages, await tree.paths())(owner) : [];
  return builds.filter(({ isProduct }) => !isProduct);
}

function unresolvedIn(diagnostics: readonly LocatedDiagnostic[]): string {
  return diagnostics.flatMap(({ kind, message }) => (kind === "unresolved" ? message : [])).join("\n");
}

/** The files of a job that the tool's settings ignore, going by the patterns in them. */
async function findIgnoredFiles(
  job: LintJob,
  { ignores, readFileFilter }: Linter,
  tree: Tree,
): Promise<string[]> {
  const takes = await readFileFilter?.(job, tree);
  if (takes) return job.files.filter((file) => !takes(path.normalize(file)));
  if (!ignores) return [];
  const [list, config] = await Promise.all([
    ignores.file && tree.read(path.join(job.folder, ignores.file)),
    job.config && tree.read(job.config),
  ]);
  const listed = (list ?? "").split("\n").map((line) => line.trim());
  const isIgnored = matcher([
    ...listed.filter((line) => /^[^#]/.test(line)),
    ...(ignores.inConfig?.(config ?? "") ?? []),
  ]);
  return job.files.filter((file) => isIgnored(path.normalize(file)));
}
