import type { Change } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import { listSome } from "../../core/text.ts";
import { configuredLinters } from "../../linters/configured.ts";
import type { Linter, LintJob } from "../../linters/linter.ts";
import { isVendoredOrFixture, planJobs, touchedBy } from "../../linters/plan.ts";
import type { Gate, GateContext } from "../gate.ts";
import { lintUnderBaseRules, needsBaseRules } from "./base-rules.ts";
import { compareWithBase, type LintTask } from "./compare.ts";
import type { LocatedDiagnostic } from "./locate.ts";
import { LintRunner } from "./runner.ts";

interface PlannedLintTask extends LintTask {
  jobs: LintJob[];
  baseRules: boolean;
}

type LinterReport = Required<Pick<GateResult, "findings" | "gaps" | "faults" | "leftOut">>;

/** Runs the project's own linters, and reports what they say of the head that they did not say of the base. */
export const lint: Gate = async (change, context) => {
  const linters = configuredLinters(context.config.lint.tools);
  const planned = await Promise.all(linters.map((linter) => planTask(linter, change, context)));
  const work = planned.filter(({ jobs, baseRules }) => jobs.length > 0 || baseRules);
  const foreign = change.files
    .filter(({ path, after }) => after && isVendoredOrFixture(path))
    .map(({ path }) => ({ file: path, reason: "vendored code or a test fixture" }));
  if (work.length === 0) {
    return { ...skipped("the project has no linter set up for the changed files"), leftOut: foreign };
  }

  await using workspace = await context.workspaces.acquire({ tree: change.tree });
  const runner = new LintRunner(workspace, context);
  const reports: LinterReport[] = [];
  for (const item of work) reports.push(await runTask(item, runner, context));
  const gaps = reports.flatMap((report) => report.gaps);
  const faults = [...new Set(reports.flatMap((report) => report.faults))];
  const leftOut = [...foreign, ...reports.flatMap((report) => report.leftOut)];
  if (runner.tools.length + gaps.length + faults.length === 0 && leftOut.length > 0) {
    return { ...skipped("every changed file is left out of the linters' checks"), leftOut };
  }
  return {
    findings: reports.flatMap((report) => report.findings),
    summary: [...new Set(runner.tools.map(({ name }) => name))].join(", ") || undefined,
    gaps,
    faults,
    provisional: gaps.length + faults.length > 0,
    leftOut,
    tools: runner.tools,
  };
};

async function planTask(
  linter: Linter,
  { files }: Change,
  { base, head }: GateContext,
): Promise<PlannedLintTask> {
  const assignment = { linter, touched: touchedBy(files, linter), files, base };
  return {
    ...assignment,
    jobs: await planJobs(linter, assignment.touched, head),
    baseRules: await needsBaseRules(assignment, head),
  };
}

async function runTask(
  work: PlannedLintTask,
  runner: LintRunner,
  context: GateContext,
): Promise<LinterReport> {
  const { linter, touched } = work;
  const { fresh, ignored, gaps, faults } = await compareWithBase(work, context.head, work.jobs, runner);
  const breaches = work.baseRules ? await lintUnderBaseRules(work, fresh, runner, context) : [];

  const changed = new Set(touched.sources);
  const reasons = new Map(ignored.map(({ file, message }) => [file, `${linter.name}: ${message}`]));
  const leftOut = [...reasons]
    .filter(([file]) => changed.has(file))
    .map(([file, reason]) => ({ file, reason }));
  // A gap or a fault already says why a tool that runs on neither set of settings checked nothing.
  if (!breaches && gaps.length + faults.length === 0) {
    const reason = `${linter.name}: the base's settings could not be applied`;
    leftOut.push(...touched.settings.map((file) => ({ file, reason })));
  }
  const suggestion = `The base's settings forbid this. Fix it, or commit the change to ${listSome(touched.settings)} on its own first.`;
  const findings = [
    ...fresh
      .filter((said) => !breaches?.some((breach) => isSame(breach, said)))
      .map((said) => findingOf(linter, said)),
    ...(breaches ?? []).map((said) => ({ ...findingOf(linter, said), suggestion })),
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
  { file, line, level, rule, message, advice }: LocatedDiagnostic,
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
    detail: more.join("\n") || undefined,
    // There is no line to tell two findings about a whole file apart by.
    subject: line === 0 ? message : undefined,
  };
}

function sentence(text: string): string {
  return /[.?!:]$/.test(text) ? text : `${text}.`;
}
