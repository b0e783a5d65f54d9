import fs from "node:fs/promises";
import path from "node:path";
import type { Outcome, Value } from "../../core/behaviour/value.ts";
import { tryParseJson } from "../../core/json.ts";
import { clip, linesOf } from "../../core/text.ts";
import { textOf } from "../../platform/files.ts";
import type { RunResult } from "../../platform/process/run.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CallBackend, Replayer } from "./backend.ts";

/** Each start after the first follows a call that took the process down. */
const MOST_STARTS = 4;
const OUT_OF_TIME: Outcome = { kind: "skipped", reason: "the time for comparing calls ran out" };

/** The outcome of each call, in order. `workspace` must be confined, since nobody wrote these calls. */
export async function replay(
  workspace: Workspace,
  { command, cwd, env }: Replayer,
  { encode = JSON.stringify }: Pick<CallBackend, "encode">,
  calls: readonly Value[],
  budgetMs: number,
): Promise<Outcome[]> {
  const deadline = performance.now() + budgetMs;
  const outcomes: Outcome[] = [];
  let rest = OUT_OF_TIME;
  for (let start = 0; start < MOST_STARTS && outcomes.length < calls.length; start++) {
    const timeoutMs = deadline - performance.now();
    if (timeoutMs <= 0) break;
    const folder = await fs.mkdtemp(path.join(workspace.scratch, "calls-"));
    const [input, output] = [path.join(folder, "calls"), path.join(folder, "outcomes")];
    const lines = calls.slice(outcomes.length).map((call) => `${encode(call)}\n`);
    await fs.writeFile(input, lines.join(""));
    const result = await workspace.run([...command, input, output], { cwd, env, timeoutMs });
    outcomes.push(...linesOf(textOf(output) ?? "").flatMap((line) => (tryParseJson(line) as Outcome) ?? []));
    await fs.rm(folder, { recursive: true, force: true });
    rest = result.end === "timed-out" ? OUT_OF_TIME : { kind: "skipped", reason: whyEnded(result) };
    if (outcomes.length < calls.length) outcomes.push(rest);
  }
  return calls.map((_, index) => outcomes[index] ?? rest);
}

function whyEnded({ end, stderr }: RunResult): string {
  if (end === "out-of-memory") return "it uses too much memory";
  const complaint = linesOf(stderr).findLast((line) => /error|panic|fatal/i.test(line));
  return `it ends the process${complaint ? ` (${clip(complaint.trim(), 120)})` : ""}`;
}
