import fs from "node:fs/promises";
import path from "node:path";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { describeEnd, type RunResult } from "../../../../../platform/process/run.ts";
import { EventLog } from "../../../../../testing/harness/work-queue/event-log.ts";
import { CONFIG_VARIABLE, type WorkerConfig } from "../../../../../testing/harness/work-queue/events.ts";
import { describeSuite } from "../../../../../testing/suites/suite.ts";
import type { BatchResult, MutantBatch } from "../../../strategy.ts";
import { favouritesOf, rememberKillers } from "../favourites.ts";
import { writeInstrumented } from "../javascript/compile-in.ts";
import { withProgress } from "../progress.ts";
import { resultOf } from "./result.ts";
import { writeScriptWith } from "./script.ts";

/**
 * Runs the project's own command with a harness in it, whose workers take turns at the test files.
 *
 * @param flagFor Gives the flag that loads the harness. It may write to the folder.
 */
export async function runWorkQueue(
  job: MutantBatch,
  flagFor: (folder: string) => Promise<string>,
): Promise<BatchResult> {
  const folder = await fs.mkdtemp(path.join(job.workspace.scratch, "rota-"));
  const script = await writeScriptWith(await flagFor(folder), job.suite, folder);
  if (!script)
    return {
      results: new Map(),
      fallbackReasons: [`${describeSuite(job.suite)} does not call its runner just once`],
    };

  const trail = path.join(folder, "trail");
  await fs.writeFile(trail, "");
  const switched = await writeInstrumented(job, trail);
  if (switched.length === 0) return { results: new Map(), fallbackReasons: [] };

  const brief = await buildWorkerConfig(job, switched, path.join(folder, "ledger.jsonl"));
  const briefFile = path.join(folder, "brief.json");
  await fs.writeFile(briefFile, JSON.stringify(brief));
  const ledger = new EventLog(brief);
  try {
    const decided = (): number => {
      const progress = ledger.read();
      return switched.filter(({ id }) => progress.kills.has(id) || progress.isAlive(id)).length;
    };
    const ending = await withProgress(job, decided, () => launchUntilDone(job, script, briefFile, ledger));
    const elsewhere = new Set((await fs.readFile(trail, "utf8")).split("\n").map(Number));
    const result = resultOf(ledger.read(), switched, elsewhere, job.workspace.root);
    // A launch times out only when the budget ends, which is no cause of slowness.
    if (ledger.read().turns() === 0 && result.fallbackReasons.length === 0 && ending.end !== "timed-out") {
      result.fallbackReasons.push(`${describeSuite(job.suite)} ${describeEnd(ending)}`);
    }
    await rememberKillers(job, result.results);
    return result;
  } finally {
    ledger.close();
  }
}

async function buildWorkerConfig(
  job: MutantBatch,
  switched: readonly Mutant[],
  ledger: string,
): Promise<WorkerConfig> {
  const absolute = (file: string): string => path.join(job.workspace.root, file);
  const ids = new Set(switched.map(({ id }) => id));
  return {
    ledger,
    lines: job.lines.map((line) => line.map(({ id }) => id).filter((id) => ids.has(id))),
    exhaustive: job.exhaustive,
    controlRuns: job.controlRuns,
    repeatsKills: job.repeatsKills,
    favourites: (await favouritesOf(job)).map(absolute),
    sources: [...job.texts.keys()].map(absolute),
  };
}

/** A mutant may take the runner down. The next launch goes on without it. */
async function launchUntilDone(
  job: MutantBatch,
  script: string,
  brief: string,
  ledger: EventLog,
): Promise<RunResult> {
  const env = { npm_config_yes: "false", ...job.suite.env, [CONFIG_VARIABLE]: brief };
  for (;;) {
    const turns = ledger.read().turns();
    const timeoutMs = Math.max(job.deadline - performance.now(), 1);
    const ending = await job.workspace.run(script, { cwd: job.suite.dir, timeoutMs, env });
    if (ending.end === "timed-out") return ending;
    ledger.add({ kind: "ended" });
    const progress = ledger.read();
    if (progress.turns() === turns || progress.jobs().length === 0) return ending;
  }
}
