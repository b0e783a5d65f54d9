import { posix as path } from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { clip, count, listSome, squeeze } from "../../core/text.ts";
import { isNeverRun } from "../../linters/enforcement.ts";
import { findInstallCommand } from "../../linters/install.ts";
import type { Linter, LintJob } from "../../linters/linter.ts";
import { planJobs, type TouchedLintFiles } from "../../linters/plan.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { newDiagnostics, writtenBy } from "./difference.ts";
import type { LocatedDiagnostic } from "./locate.ts";
import { type LintJobResult, type LintRunner, titleOf } from "./runner.ts";

/** One linter, with the parts of a change that it has to check. */
export interface LintTask {
  linter: Linter;
  touched: TouchedLintFiles;
  files: readonly ChangedFile[];
  base: Tree;
}

export interface LintComparison {
  /** What the change introduced. */
  fresh: LocatedDiagnostic[];
  ignored: LocatedDiagnostic[];
  /** The jobs whose findings do not count, since the project does not hold its code to them. */
  unenforced: LintJob[];
  gaps: string[];
  faults: string[];
}

/** A few errors may be an oversight, or come from this machine. With so many, nobody keeps to the checker. */
const MANY_ERRORS = 20;

/** Runs a linter on `tree` and, only if it reports something or fails there, on the base. */
export async function compareWithBase(
  task: LintTask,
  tree: Tree,
  jobs: readonly LintJob[],
  runner: LintRunner,
): Promise<LintComparison> {
  const { linter, files, base } = task;
  const outcomes = await runner.run(linter, jobs, tree);
  const before = await runAtBase(task, outcomes, runner);
  const neglected = outcomes.filter(({ job }) => countErrors(before, job) >= MANY_ERRORS);
  const unenforced = neglected.length > 0 && (await isNeverRun(linter, [base, tree])) ? neglected : [];
  const now = outcomes
    .filter((outcome) => !unenforced.includes(outcome))
    .map((outcome) => withoutUnworkablePin(outcome, before));
  const said = diagnosticsOf(now);
  const { fresh, gaps } = dropUnprovable(task, newDiagnostics(diagnosticsOf(before), said, files), before);
  const oldHalts = said.filter((it) => it.kind === "halt" && !fresh.includes(it));
  const extraBuilds = now.filter(({ job }) => job.build);
  return {
    fresh,
    ignored: now.flatMap(reported).filter(({ kind }) => kind === "ignored"),
    unenforced: unenforced.map(({ job }) => job),
    gaps: [
      ...(await describeMissingTool(linter, now, tree)),
      ...unreadyGaps(linter, now),
      ...extraBuilds.flatMap((outcome) => failedBuildGap(linter, outcome)),
      ...gaps,
      ...earlyStopGaps(linter, oldHalts),
    ],
    faults: now.filter(({ job }) => !job.build).flatMap((outcome) => faultOf(linter, outcome, before)),
  };
}

async function runAtBase(
  { linter, touched, files, base }: LintTask,
  now: readonly LintJobResult[],
  runner: LintRunner,
): Promise<LintJobResult[]> {
  const said = diagnosticsOf(now);
  const hasFailed = now.some(({ kind }) => kind === "failed");
  if (said.length === 0 && !hasFailed) return [];
  const sources = [...new Set([...touched.sources, ...said.map(({ file }) => file)])];
  const usual = await planJobs(linter, { ...touched, sources }, base);
  const before = await runner.runCached(linter, usual, base);
  if (!hasFailed && newDiagnostics(diagnosticsOf(before), said, files).length === 0) return before;
  const extra = await extraBuildsAtBase(
    now.map(({ job }) => job),
    usual,
    base,
  );
  // A further build fails at the base if its feature or its files are new, and then there is nothing old to find.
  const further = extra.length > 0 ? await runner.runCached(linter, extra, base) : [];
  return [...before, ...further.filter(({ kind }) => kind !== "failed")];
}

function countErrors(outcomes: readonly LintJobResult[], { config }: LintJob): number {
  const said = diagnosticsOf(outcomes.filter(({ job }) => job.config === config));
  return said.filter(({ level, kind }) => level === "error" && !kind).length;
}

/** A release that Proofmark installed may lack a plug-in, or be too old for this machine. That is no fault of the project. */
function withoutUnworkablePin(outcome: LintJobResult, before: readonly LintJobResult[]): LintJobResult {
  if (outcome.kind !== "failed" || !outcome.pin) return outcome;
  const { job, pin, how } = outcome;
  if (before.some((old) => old.job.folder === job.folder && old.kind === "ran")) return outcome;
  return { kind: "missing", job, why: `Proofmark installed ${pin}, but that ${how.replace(/\.$/, "")}.` };
}

/** The head's further builds, without the projects and the folders that the base lacks. */
async function extraBuildsAtBase(
  jobs: readonly LintJob[],
  usual: readonly LintJob[],
  base: Tree,
): Promise<LintJob[]> {
  const builds = jobs.filter(({ build, folder }) => build && usual.some((job) => job.folder === folder));
  const folders = new Set(
    builds.length > 0 ? [...(await base.paths())].map((file) => path.dirname(file)) : [],
  );
  return builds.flatMap((job) => {
    const files = job.files.filter((file) => folders.has(path.join(job.folder, path.dirname(file))));
    return files.length > 0 || job.files.length === 0 ? { ...job, files } : [];
  });
}

function reported(outcome: LintJobResult): LocatedDiagnostic[] {
  return outcome.kind === "ran" ? outcome.diagnostics : [];
}

function isComplaint({ kind }: LocatedDiagnostic): boolean {
  return kind !== "ignored" && kind !== "unready";
}

function isUnready({ kind }: LocatedDiagnostic): boolean {
  return kind === "unready";
}

/** A file that two projects share is reported by both, and counts once. */
function diagnosticsOf(outcomes: readonly LintJobResult[]): LocatedDiagnostic[] {
  const identityOf = (it: LocatedDiagnostic): string =>
    JSON.stringify([it.file, it.line, it.column, it.rule, it.message]);
  const seen = new Set<string>();
  return outcomes.flatMap((outcome) => {
    const unseen = reported(outcome).filter((it) => isComplaint(it) && !seen.has(identityOf(it)));
    for (const it of unseen) seen.add(identityOf(it));
    return unseen;
  });
}

/** Sets aside what only looks new, because the base could not be checked or a dependency is absent. */
function dropUnprovable(
  { linter, files }: LintTask,
  candidates: readonly LocatedDiagnostic[],
  before: readonly LintJobResult[],
): { fresh: LocatedDiagnostic[]; gaps: string[] } {
  const isWritten = writtenBy(files);
  const basePaths = new Map(files.map((file) => [file.path, file.before?.path]));
  const blind = before.flatMap((outcome) => uncheckedPaths(linter, outcome));
  const wasUnseen = (it: LocatedDiagnostic): boolean =>
    !isWritten(it) && blind.some((place) => isWithin(place, basePaths.get(it.file) ?? it.file));
  const absent = new Set(
    before.flatMap(reported).flatMap((it) => (it.kind === "unresolved" ? it.message : [])),
  );

  const gaps: string[] = [];
  const undated = candidates.filter(wasUnseen);
  if (undated.length > 0) {
    const places = listSome(undated.map(({ file, line }) => `${file}:${line}`));
    gaps.push(
      `${linter.name} could not check the base, so ${count(undated.length, "finding")} on untouched lines ` +
        `may be old or new (${places}). Run it to see them.`,
    );
  }
  const unresolved = candidates.find(({ message }) => absent.has(message));
  if (unresolved) {
    gaps.push(
      `${linter.name} lacks a dependency at the base too (${quote(unresolved)}). ` +
        "Install or build the project's dependencies, and name generated files in workspace.include.",
    );
  }
  return { fresh: candidates.filter((it) => !wasUnseen(it) && !absent.has(it.message)), gaps };
}

/** The files and folders that a run did not get to check. */
function uncheckedPaths({ scope }: Linter, outcome: LintJobResult): string[] {
  if (outcome.kind !== "ran" || outcome.diagnostics.some(isUnready)) return [outcome.job.folder];
  const halts = outcome.diagnostics.filter(({ kind }) => kind === "halt");
  return halts.map(({ file }) => (scope === "project" || scope === "folder" ? outcome.job.folder : file));
}

async function describeMissingTool(
  linter: Linter,
  outcomes: readonly LintJobResult[],
  tree: Tree,
): Promise<string[]> {
  const missing = outcomes.find((outcome) => outcome.kind === "missing");
  if (!missing) return [];
  const remedy = `Install it with "${await findInstallCommand(linter, missing.job, tree)}".`;
  return [[`${linter.name} is not installed.`, missing.why, remedy].filter(Boolean).join(" ")];
}

function unreadyGaps(linter: Linter, outcomes: readonly LintJobResult[]): string[] {
  return outcomes.flatMap((outcome) => {
    const said = reported(outcome).find(isUnready);
    if (!said) return [];
    return `${titleOf(linter, outcome.job)} could not check everything (${clip(squeeze(said.message), 200)}). ${said.advice}`;
  });
}

/** The project may never make that build on a machine such as this, so its failure is no fault. */
function failedBuildGap(linter: Linter, outcome: LintJobResult): string[] {
  if (outcome.kind === "ran" || outcome.kind === "missing") return [];
  return [
    `${titleOf(linter, outcome.job)} ${outcome.how.replace(/\.$/, "")}. Check that build where it can be made.`,
  ];
}

function earlyStopGaps({ name }: Linter, [halt]: readonly LocatedDiagnostic[]): string[] {
  if (!halt) return [];
  return [
    `${name} stops at an error that the base has too (${quote(halt)}). Fix it, so that the rest is checked.`,
  ];
}

function quote({ file, message }: LocatedDiagnostic): string {
  return `${file}: ${clip(squeeze(message), 160)}`;
}

function faultOf(linter: Linter, outcome: LintJobResult, before: readonly LintJobResult[]): string[] {
  if (outcome.kind === "ran" || outcome.kind === "missing") return [];
  const what = `${titleOf(linter, outcome.job)} ${outcome.how.replace(/\.$/, "")}.`;
  if (outcome.kind === "timed-out") return [`${what} Raise lint.timeout if it needs longer.`];
  const atBase = before.filter(({ job }) => job.folder === outcome.job.folder);
  return [`${what} ${adviceOnFailure(atBase)}`];
}

function adviceOnFailure(atBase: readonly LintJobResult[]): string {
  if (atBase.some(({ kind }) => kind === "failed")) {
    return (
      "It fails at the base too, so this change is not the cause. " +
      "Repair its installation or configuration; if it needs ignored files, name them in workspace.include."
    );
  }
  const ranAtBase = atBase.some(({ kind }) => kind === "ran");
  return ranAtBase
    ? "It runs at the base, so look for the cause in this change."
    : "Run it by hand to see why.";
}
