import { readFileSync } from "node:fs";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { linesIn } from "../../../../core/change.ts";
import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import { quote } from "../../../../core/shell.ts";
import { roleOf } from "../../../../languages/roles.ts";
import { shippedPath } from "../../../../platform/package.ts";
import { describeEnd, type RunResult } from "../../../../platform/process/run.ts";
import { commandsIn } from "../../../../projects/shell.ts";
import { testsDeclaredIn } from "../../../../testing/declarations.ts";
import { runnerCallIn } from "../../../../testing/suites/calls.ts";
import { describeSuite } from "../../../../testing/suites/suite.ts";
import type { BatchResult, MutantBatch, WorkerStrategy } from "../../strategy.ts";
import type { KillingTest } from "../../test-order.ts";
import { withProgress } from "./progress.ts";

/** A line of the plug-in's results. */
type ResultLine =
  /** `name` is that of the test that killed it. */
  | { id: number; result: MutantResult; name?: string | null }
  | { fallback: string }
  /** How many tests passed in the unmutated run of the whole suite, and of how many. */
  | { passed: number; collected: number }
  /** A file that skipped itself as it was collected. */
  | { skipped: string }
  /** What a survey found. */
  | { tests: { file: string; name: string; reached: number[] }[] };

interface PlugInResult extends BatchResult {
  killers: Map<number, KillingTest>;
}

/** Rewriting assertions only improves their messages, and would compile every test file twice. */
const FLAGS = "-p proofmark_pytest --assert=plain";

export const pytestStrategy: WorkerStrategy = { runner: "pytest", seesSwitchesFire: true, run };

async function run(job: MutantBatch): Promise<BatchResult> {
  const { suite, workspace } = job;
  const script = withPlugIn(suite.adapt?.(workspace) ?? suite.script);
  if (!script)
    return { results: new Map(), fallbackReasons: [`${describeSuite(suite)} does more than call pytest`] };

  const folder = await fs.mkdtemp(path.join(workspace.scratch, "pytest-"));
  const [jobFile, resultFile] = [path.join(folder, "job.json"), path.join(folder, "results.jsonl")];
  const described = describe(job);
  const likelyKillers = likelyKillersOf(job);
  const testFiles = job.testFiles?.map((file) => path.join(workspace.root, file));
  await fs.writeFile(
    jobFile,
    JSON.stringify({ ...described, likelyKillers, testFiles, folder, results: resultFile }),
  );
  await fs.writeFile(resultFile, "");

  const read = (): PlugInResult => readResults(readFileSync(resultFile, "utf8"), job);
  const launch = (): Promise<RunResult> =>
    workspace.run(script, {
      cwd: suite.dir,
      timeoutMs: Math.max(job.deadline - performance.now(), 1),
      env: { ...suite.env, PROOFMARK_JOB: jobFile },
    });
  const ending = await restoring(Object.keys(described.texts), () =>
    withProgress(job, () => read().results.size, launch),
  );
  const { killers, ...result } = read();
  for (const mutant of job.lines.flat()) {
    const killer = killers.get(mutant.id);
    if (killer) job.order.record(mutant, killer);
  }
  if (ending.code !== 0 && result.fallbackReasons.length === 0)
    result.fallbackReasons.push(`pytest ${describeEnd(ending)}`);
  return result;
}

/** The script with the plug-in loaded, if it is a single call of pytest. */
function withPlugIn(script: string): string | undefined {
  const [command, ...others] = commandsIn(script);
  if (!command || others.length > 0) return undefined;
  const call = runnerCallIn(command.words);
  if (call?.runner.name !== "pytest") return undefined;
  const [start, end] = [command.words[0]?.pos, command.words[call.at]?.end];
  // A shell of its own extends PYTHONPATH even where the script has just set it.
  const extendPath = `/bin/sh -c 'PYTHONPATH="$PYTHONPATH:$0" exec "$@" >/dev/null' ${quote(shippedPath("dist/harness"))}`;
  return `${script.slice(0, start)}${extendPath} ${script.slice(start, end)} ${FLAGS}${script.slice(end)}`;
}

/** The job in Python's terms: absolute paths, and offsets in code points. */
function describe({
  workspace: { root },
  lines,
  texts,
  exhaustive,
  controlRuns,
  isSurvey = false,
}: MutantBatch): {
  texts: Record<string, string>;
  [setting: string]: unknown;
} {
  const sources: Record<string, string> = {};
  const describeMutant = ({ id, file, start, end, replacement }: Mutant): object => {
    const text = texts.get(file) ?? "";
    const upTo = (offset: number): string => text.slice(0, offset).replace(/^\uFEFF/, "");
    const absolute = path.join(root, file);
    sources[absolute] = upTo(text.length);
    return {
      id,
      path: absolute,
      start: codePointsIn(upTo(start)),
      end: codePointsIn(upTo(end)),
      replacement,
    };
  };
  const described = lines.map((line) => line.map(describeMutant));
  const workers = os.availableParallelism();
  return { root, lines: described, texts: sources, exhaustive, controlRuns, isSurvey, workers };
}

function codePointsIn(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);
}

/** The tests that the change writes or edits, and those that have killed nearest to each line. */
function likelyKillersOf({ change, lines, order, workspace }: MutantBatch): KillingTest[] {
  const testFiles = change.files.filter((file) => file.path.endsWith(".py") && roleOf(file.path) === "test");
  const changed = testFiles.flatMap(({ path: file, after, hunks }) => {
    const written = hunks.flatMap(({ added }) => linesIn(added));
    return testsDeclaredIn(file, after?.text)
      .filter(({ line, endLine }) => written.some((number) => line <= number && number <= endLine))
      .map(({ name }) => ({ file, name }));
  });
  // One line's mutants may each have a killer of their own.
  const earlier = lines.flatMap((line) => (line[0] ? order.killersNear(line[0]).slice(0, line.length) : []));
  return [...changed, ...earlier].map(({ file, name }) => ({ file: path.join(workspace.root, file), name }));
}

/** The plug-in edits the files, and may be stopped at any moment. */
async function restoring<T>(files: readonly string[], use: () => Promise<T>): Promise<T> {
  const saved = await Promise.all(files.map(async (file) => ({ file, content: await fs.readFile(file) })));
  try {
    return await use();
  } finally {
    await Promise.all(saved.map(({ file, content }) => fs.writeFile(file, content)));
  }
}

function readResults(text: string, { workspace: { root }, baseline }: MutantBatch): PlugInResult {
  const results = new Map<number, MutantResult>();
  const killers = new Map<number, KillingTest>();
  const reasons = new Set<string>();
  const passedWhenFree = baseline?.tests.filter(({ status }) => status === "passed").length;
  let wasUnhindered = false;
  let skipsFile = false;
  let coverage: BatchResult["coverage"];
  for (const line of text.split("\n").slice(0, -1)) {
    const parsed: ResultLine = JSON.parse(line);
    if ("fallback" in parsed) reasons.add(parsed.fallback);
    else if ("skipped" in parsed) skipsFile = true;
    else if ("passed" in parsed)
      wasUnhindered = parsed.passed === (passedWhenFree ?? (skipsFile ? undefined : parsed.collected));
    else if ("tests" in parsed) {
      coverage = parsed.tests.map(({ file, name, reached }) => ({
        file: path.relative(root, file),
        name: name.replace(/\[.*\]$/s, ""),
        hits: Object.fromEntries(reached.map((id) => [id, 1])),
      }));
    } else if (parsed.result.kind !== "killed" || !parsed.result.by) results.set(parsed.id, parsed.result);
    else {
      const by = path.relative(root, parsed.result.by);
      results.set(parsed.id, { ...parsed.result, by });
      killers.set(parsed.id, { file: by, name: parsed.name ?? undefined });
    }
  }
  return { results, killers, coverage, wasUnhindered, fallbackReasons: [...reasons] };
}
