import path from "node:path";
import type { Change } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import { groupBy } from "../../core/lists.ts";
import { listSome } from "../../core/text.ts";
import { configuredLinters, findFilesOfUnsupportedLinters } from "../../linters/configured.ts";
import { findEditorsJobs } from "../../linters/enforcement.ts";
import type { Linter, LintJob, UncheckedFile } from "../../linters/linter.ts";
import {
  coversFile,
  findLintLocations,
  findTouchedFiles,
  isVendoredOrFixture,
  planJobs,
} from "../../linters/plan.ts";
import { isWithin } from "../../platform/folders.ts";
import type { TreeEntry } from "../../platform/git/entries.ts";
import { writeEditedTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import type { Gate, GateContext } from "../gate.ts";
import { compareWithBase, type LintTask } from "./compare.ts";
import { newDiagnostics } from "./difference.ts";
import { withLanguageVersionsOf } from "./language-versions.ts";
import type { LocatedDiagnostic } from "./locate.ts";
import { LintRunner } from "./runner.ts";

interface PlannedLintTask extends LintTask {
  jobs: LintJob[];
  /** Jobs that are not run, since their settings serve only editors. */
  forEditors: LintJob[];
  unchecked: UncheckedFile[];
  /** Whether the code must also be checked under the settings that the base has. */
  baseRules: boolean;
}

type LinterReport = Required<Pick<GateResult, "findings" | "gaps" | "faults" | "leftOut">>;

/** Runs the project's own linters, and reports what they say of the head that they did not say of the base. */
export const lint: Gate = async (change, context) => {
  const linters = configuredLinters(context.config.lint.tools);
  const planned = await Promise.all(linters.map((linter) => planTask(linter, change, context)));
  const wanted = planned.filter(({ jobs, baseRules }) => jobs.length > 0 || baseRules);
  const tasks = wanted.filter(({ linter }) => !linter.isFallback || wanted.length === 1);
  const scripted = tasks.flatMap(({ linter, jobs }) =>
    linter.isFallback ? jobs.map((job) => job.folder) : [],
  );
  const unlinted = [
    ...change.files
      .filter(({ path, after }) => after && isVendoredOrFixture(path))
      .map(({ path }) => ({ file: path, reason: "vendored code or a test fixture" })),
    ...planned.flatMap(({ linter, forEditors }) => describeUnenforced(linter, forEditors)),
  ];
  const unchecked = describeUnchecked(
    [
      ...planned.flatMap((task) => task.unchecked),
      ...(await findFilesOfUnsupportedLinters(change.files, context.head, scripted)),
    ],
    linters.filter(({ name }) => typeof context.config.lint.tools[name] === "object"),
  );
  if (tasks.length === 0) {
    if (unchecked.length > 0) return { findings: [], gaps: unchecked, leftOut: unlinted };
    return { ...skipped("the project has no linter set up for the changed files"), leftOut: unlinted };
  }

  await using workspace = await context.workspaces.acquire({ tree: change.tree, purpose: "lint" });
  const runner = new LintRunner(workspace, context);
  const reports: LinterReport[] = [];
  for (const task of tasks.toSorted((a, b) => Number(!a.linter.subsumes) - Number(!b.linter.subsumes)))
    reports[tasks.indexOf(task)] = await runTask(task, runner, context);
  const tools = tasks.flatMap(({ linter }) => runner.tools.filter(({ name }) => name === linter.name));
  const gaps = [...reports.flatMap((report) => report.gaps), ...unchecked];
  const faults = [...new Set(reports.flatMap((report) => report.faults))];
  const leftOut = [...unlinted, ...reports.flatMap((report) => report.leftOut)];
  if (tools.length + gaps.length + faults.length === 0 && leftOut.length > 0) {
    return { ...skipped("every changed file is left out of the linters' checks"), leftOut };
  }
  return {
    findings: reports.flatMap((report) => report.findings),
    summary: [...new Set(tools.map(({ name }) => name))].join(", ") || undefined,
    gaps,
    faults,
    provisional: gaps.length + faults.length > 0,
    leftOut,
    tools,
  };
};

/** The gaps for changed files that a built-in linter cannot check, unless one of the project's own tools takes them. */
function describeUnchecked(unchecked: readonly UncheckedFile[], ownTools: readonly Linter[]): string[] {
  const left = unchecked.filter(({ file }) => !ownTools.some((tool) => coversFile(tool, file)));
  return [...groupBy(left, ({ reason }) => reason)].map(([reason, alike]) => {
    const files = listSome([...new Set(alike.map(({ file }) => file))]);
    return `Changed code in ${files} was not checked, because it ${reason}. Add a command that checks it to lint.tools.`;
  });
}

function describeUnenforced({ name }: Linter, jobs: readonly LintJob[]): LinterReport["leftOut"] {
  const reason = `${name}: no script or CI step runs it, so these settings are taken to be for editors. To enforce them, set lint.tools.${name} to on`;
  return [...new Set(jobs.flatMap(({ config }) => config ?? []))].map((file) => ({ file, reason }));
}

async function planTask(
  linter: Linter,
  { files }: Change,
  { base, head }: GateContext,
): Promise<PlannedLintTask> {
  const touched = await findTouchedFiles(files, linter, head);
  const all = await planJobs(linter, touched, head);
  const forEditors = await findEditorsJobs(linter, all, [base, head]);
  const jobs = all.filter((job) => !forEditors.includes(job));
  const sources = new Set(touched.sources);
  const extra = await linter.planExtraBuilds?.(
    files.filter((file) => file.after && sources.has(file.path)),
    jobs,
    head,
  );
  const task = { linter, touched, files, base };
  return {
    ...task,
    jobs: [...jobs, ...(extra?.jobs ?? [])],
    forEditors,
    unchecked: extra?.unchecked ?? [],
    baseRules: (forEditors.length === 0 || jobs.length > 0) && (await needsBaseRules(task, head)),
  };
}

async function runTask(
  task: PlannedLintTask,
  runner: LintRunner,
  context: GateContext,
): Promise<LinterReport> {
  const { linter, touched } = task;
  const { fresh, ignored, unenforced, gaps, faults } = await compareWithBase(
    task,
    context.head,
    task.jobs,
    runner,
  );
  const breaches = task.baseRules ? await lintUnderBaseRules(task, fresh, runner, context) : [];

  const changed = new Set(touched.sources);
  for (const { build, folder, files } of task.jobs) {
    if (build) for (const file of files) changed.delete(path.posix.join(folder, file));
  }
  const reasons = new Map(ignored.map(({ file, message }) => [file, `${linter.name}: ${message}`]));
  const leftOut = [...reasons]
    .filter(([file]) => changed.has(file))
    .map(([file, reason]) => ({ file, reason }));
  leftOut.push(...describeUnenforced(linter, unenforced));
  // A gap or a fault already says why a tool that runs on neither set of settings checked nothing.
  if (!breaches && gaps.length + faults.length === 0) {
    const reason = `${linter.name}: the base's settings could not be applied`;
    leftOut.push(...touched.settings.map((file) => ({ file, reason })));
  }
  const suggestion = `The base's settings forbid this. Fix it, or commit the change to ${listSome(touched.settings)} on its own first.`;
  const findings = [
    ...fresh
      .filter((diagnostic) => !breaches?.some((breach) => isSame(breach, diagnostic)))
      .map((diagnostic) => findingOf(linter, diagnostic)),
    ...(breaches ?? []).map((diagnostic) => ({ ...findingOf(linter, diagnostic), suggestion })),
  ];
  return withoutIgnored({ findings, gaps, faults, leftOut }, context.config.ignore);
}

/** A change can cause a complaint in a file that is no part of it. Where that file is ignored, it is only named. */
function withoutIgnored(report: LinterReport, ignore: string[]): LinterReport {
  const isIgnored = matcher(ignore);
  const files = new Set(report.findings.map(({ file }) => file).filter((file) => file && isIgnored(file)));
  const reason = 'it has new findings, but is listed under "ignore"';
  return {
    ...report,
    findings: report.findings.filter(({ file }) => !files.has(file)),
    leftOut: [...report.leftOut, ...[...files].map((file) => ({ file, reason }))],
  };
}

function isSame(a: LocatedDiagnostic, b: LocatedDiagnostic): boolean {
  return a.file === b.file && a.line === b.line && a.column === b.column && a.rule === b.rule;
}

function findingOf(
  { name }: Linter,
  { file, line, level, rule, message, detail, advice }: LocatedDiagnostic,
): Observation {
  const [issue = "", ...more] = message.trim().split("\n");
  return {
    rule: `${name}/${rule}`,
    file,
    line,
    severity: level === "error" ? "P1" : "P3",
    blocks: level === "error" ? "always" : "strict",
    issue: sentence(issue),
    suggestion: sentence(advice ?? `Change the code so that ${name} accepts it`),
    detail: more.join("\n") || detail || undefined,
    // There is no line to tell two findings about a whole file apart by.
    subject: line === 0 ? message : undefined,
  };
}

function sentence(text: string): string {
  return /[.?!:]$/.test(text) ? text : `${text}.`;
}

/** Whether the change alters both the code and the settings of a linter that the base uses on that code. */
async function needsBaseRules({ linter, touched, base }: LintTask, head: Tree): Promise<boolean> {
  if (touched.settings.length === 0 || touched.sources.length === 0) return false;
  const paths = await head.paths();
  const governed = touched.sources
    .filter((file) => paths.has(file) && !touched.settings.includes(file))
    .filter(await findLintLocations(linter, base));
  if (linter.isStandard) return governed.length > 0;
  // With no way to tell a lowered standard from a new set-up, only dropping the linter altogether is clear.
  return governed.length > 0 && !governed.some(await findLintLocations(linter, head));
}

/**
 * What the change's code would have introduced under the base's settings, beyond `known`. Undefined if those no
 * longer run, as after a move to another tool or another major version.
 */
async function lintUnderBaseRules(
  task: LintTask,
  known: readonly LocatedDiagnostic[],
  runner: LintRunner,
  context: GateContext,
): Promise<LocatedDiagnostic[] | undefined> {
  const { linter } = task;
  const { sources, settings } = task.touched;
  const touched = { sources: sources.filter((file) => !settings.includes(file)), settings: [] };
  const tree = await buildTreeWithBaseSettings(task, context);
  const jobs = await planJobs(linter, touched, tree);
  const { fresh, gaps, faults } = await compareWithBase({ ...task, touched }, tree, jobs, runner);
  if (fresh.length === 0 && gaps.length + faults.length > 0) return undefined;
  const breaches = fresh.filter(
    ({ level, kind, rule }) => level === "error" && !kind && (linter.isStandard?.(rule) ?? true),
  );
  const knownErrors = known.filter(({ level }) => level === "error");
  return newDiagnostics(knownErrors, breaches, []);
}

/** The head, with the linter's settings as the base has them. A new folder keeps the settings that it came with. */
async function buildTreeWithBaseSettings(
  { touched, files, base }: LintTask,
  { repository, head }: GateContext,
): Promise<Tree> {
  const basePaths = [...(await base.paths())];
  const removed = touched.settings.filter((name) =>
    basePaths.some((file) => isWithin(path.posix.dirname(name), file)),
  );
  const written: TreeEntry[] = [];
  for (const { before, after } of files) {
    if (!before || !touched.settings.includes(before.path)) continue;
    const input = withLanguageVersionsOf(after?.text ?? "", before.text);
    const blob =
      input === before.text
        ? before.blob
        : await repository.gitText(["hash-object", "-w", "--stdin"], { input });
    written.push({ ...before, blob, mode: "100644" });
  }
  return new Tree(repository, await writeEditedTree(repository, head.id, { removed, written }));
}
