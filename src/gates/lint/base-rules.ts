import path from "node:path";
import { findLintLocations } from "../../linters/markers.ts";
import { planJobs } from "../../linters/plan.ts";
import { isWithin } from "../../platform/folders.ts";
import { writeEditedTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import type { GateContext } from "../gate.ts";
import { compareWithBase, type LintTask } from "./compare.ts";
import { newDiagnostics } from "./difference.ts";
import type { LocatedDiagnostic } from "./locate.ts";
import type { LintRunner } from "./runner.ts";

/** Whether the change alters both the code and the settings of a linter that the base uses on that code. */
export async function needsBaseRules({ linter, touched, base }: LintTask, head: Tree): Promise<boolean> {
  if (touched.settings.length === 0 || touched.sources.length === 0) return false;
  const paths = await head.paths();
  const governed = touched.sources
    .filter((file) => paths.has(file))
    .filter(await findLintLocations(linter, base));
  if (linter.isStandard) return governed.length > 0;
  // With no way to tell a lowered standard from a new set-up, only dropping the linter altogether is clear.
  return governed.length > 0 && !governed.some(await findLintLocations(linter, head));
}

/**
 * What the change's code would have introduced under the base's settings, beyond `known`. Undefined if those no
 * longer run, as after a move to another tool or another major version.
 */
export async function lintUnderBaseRules(
  assignment: LintTask,
  known: readonly LocatedDiagnostic[],
  runner: LintRunner,
  context: GateContext,
): Promise<LocatedDiagnostic[] | undefined> {
  const { linter } = assignment;
  const touched = { sources: assignment.touched.sources, settings: [] };
  const tree = await buildTreeWithBaseSettings(assignment, context);
  const jobs = await planJobs(linter, touched, tree);
  const { fresh, gaps, faults } = await compareWithBase({ ...assignment, touched }, tree, jobs, runner);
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
  const written = files.flatMap(({ before }) =>
    before && touched.settings.includes(before.path) ? { ...before, mode: "100644" } : [],
  );
  return new Tree(repository, await writeEditedTree(repository, head.id, { removed, written }));
}
