import type { Config } from "../../../../config/config.ts";
import { addedLines, type Change } from "../../../../core/change.ts";
import { messageOf } from "../../../../core/errors.ts";
import { faulted, type GateResult, skipped } from "../../../../core/gates.ts";
import { emptyShare } from "../../../../core/mutation/tally.ts";
import { shareOf } from "../../../../core/shard.ts";
import { count, listSome } from "../../../../core/text.ts";
import { describeEnd, type RunResult } from "../../../../platform/process/run.ts";
import { confine } from "../../../../workspace/sandbox/confined-workspace.ts";
import type { Workspace } from "../../../../workspace/workspace.ts";
import type { GateContext } from "../../../gate.ts";
import { CANNOT_CONFINE, canConfine } from "../../confinement.ts";
import { describeResults } from "../../findings.ts";
import { MutantQueue } from "../../mutant-queue.ts";
import { reaches } from "../../results-by-suite.ts";
import { mutableFiles, NOTHING_TO_BREAK } from "../../targets.ts";
import { cargoMutants } from "./cargo-mutants.ts";
import type { EngineJob, EngineTarget, MutationEngine, ReportedMutant } from "./engine.ts";
import { mutmut } from "./mutmut.ts";
import { commandEngine } from "./report-schema.ts";
import { stryker } from "./stryker.ts";

const ENGINES = { stryker, mutmut, "cargo-mutants": cargoMutants };

type EngineSetting = Exclude<Config["mutation"]["engine"], "built-in">;

/** Leaves the mutating to an ecosystem's own tool, and reports what it says of the changed lines. */
export async function runExternalEngine(
  choice: EngineSetting,
  change: Change,
  context: GateContext,
): Promise<GateResult> {
  const engine = typeof choice === "string" ? ENGINES[choice] : commandEngine(choice.command);
  const { files, leftOut, gaps } = mutableFiles(change, context.config.mutation);
  const all = files.flatMap((file) => (file.after ? { version: file.after, lines: addedLines(file) } : []));
  const written = all.filter(({ lines }) => lines.size > 0);
  const targets = written.filter(({ version }) => engine.mutates(version.path));
  const foreign = written.filter((target) => !targets.includes(target)).map(({ version }) => version.path);
  if (foreign.length > 0)
    gaps.push(`${engine.name} cannot mutate ${listSome(foreign)}. The built-in engine can.`);
  if (targets.length === 0) return { ...skipped(NOTHING_TO_BREAK), leftOut, gaps };

  // A file stays in one shard: an engine mutates it whole, or passes over a mutant that crosses the end of a range.
  const share = shareOf(targets, ({ lines }) => lines.size, context.share);
  if (share.length === 0) return { ...emptyShare(), leftOut, gaps };

  const edited = share.map(({ version }) => version.path);
  if (!(await canConfine(edited))) {
    return {
      findings: [],
      leftOut,
      gaps: [...gaps, `${engine.name} was not run: ${CANNOT_CONFINE}`],
      provisional: true,
    };
  }
  await context.tests.takeTurn();
  const suites = await context.tests.suites(change.tree);
  const suite = suites.find((each) => edited.some((file) => reaches(each, file)));
  // The engine has no network, so the project's own tests must have downloaded what its build needs.
  if (suite) await context.tests.run({ tree: change.tree, suite });
  await using held = suite
    ? await context.tests.open(change.tree, suite)
    : await context.workspaces.acquire({ tree: change.tree });
  const request = { original: context.repository.root, edited };
  const workspace = await confine("workspace" in held ? held.workspace : held, request);
  const result = await runEngine(engine, share, workspace, context);
  return { ...result, leftOut, gaps: [...gaps, ...(result.gaps ?? [])] };
}

async function runEngine(
  engine: MutationEngine,
  targets: EngineTarget[],
  workspace: Workspace,
  context: GateContext,
): Promise<GateResult> {
  const { name, needs } = engine;
  if (needs && !workspace.which(needs.program)) {
    return {
      findings: [],
      gaps: [`${name} is not installed. Install it with "${needs.install}".`],
      provisional: true,
    };
  }
  context.progress(`running ${name}`);
  const { budget, exhaustive } = context.config.mutation;
  const deadline = performance.now() + budget * 1000;
  let last: RunResult | undefined;
  const run: EngineJob["run"] = async (command, codes = [0]) => {
    last = await workspace.run(command, { timeoutMs: Math.max(1, deadline - performance.now()) });
    if (last.code === null || !codes.includes(last.code)) throw new Error(describeEnd(last));
    return last;
  };
  try {
    const reported = await engine.run({ targets, run, root: workspace.root, scratch: workspace.scratch });
    return { ...resultOf(reported, targets, exhaustive), tools: [{ name }] };
  } catch (error) {
    const remedy =
      last?.end === "timed-out"
        ? "Raise mutation.budget."
        : "Run it yourself to see why. Here it has no network, and cannot write outside the project.";
    return faulted(`${name} ${messageOf(error).replace(/\.?\s*$/, "")}. ${remedy}`);
  }
}

function resultOf(
  reported: readonly ReportedMutant[],
  targets: readonly EngineTarget[],
  exhaustive: boolean,
): GateResult {
  const entries = reported.flatMap(({ file, line, column, original, replacement, result }, index) => {
    const target = targets.find(({ version, lines }) => version.path === file && lines.has(line));
    if (!target) return [];
    const start = target.version.text
      .split("\n", line - 1)
      .reduce((sum, { length }) => sum + length + 1, column - 1);
    const place = { file, line, start, end: start + original.length, site: "other" as const };
    const missingTest = "Add a test that fails when this edit is made.";
    return {
      result,
      mutant: { id: index + 1, ...place, original, replacement, operator: "external", missingTest },
    };
  });
  const queue = new MutantQueue(
    entries.map(({ mutant }) => mutant),
    exhaustive,
  );
  for (const { mutant, result } of entries) if (result) queue.record(mutant, result);
  const left = queue.pending().flat().length;
  return {
    ...describeResults(queue, new Map(targets.map(({ version }) => [version.path, version.text]))),
    ...(entries.length === 0 && { skipped: NOTHING_TO_BREAK }),
    gaps: left > 0 ? [`${count(left, "mutant")} got no result.`] : [],
    provisional: left > 0,
  };
}
