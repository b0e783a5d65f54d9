// Makes recorded and invented calls on one version of a JavaScript project. Its arguments are a file of
// `ReplayerSettings`, and the two files that `Replayer` describes.
import fs from "node:fs";
import vm from "node:vm";
import type { Outcome, Value } from "../../core/behaviour/value.ts";
import { installClock, realNow } from "./calls/clock.ts";
import { forbidEffects, trusting } from "./calls/effects.ts";
import { outcomeOf } from "./calls/outcome.ts";
import { Project } from "./calls/project.ts";
import type { ReplayerSettings } from "./calls/protocol.ts";

const LOAD_MS = 10_000;
/** The limit on a call. It shrinks with each call that runs into it. */
const CALL_MS = { first: 300, least: 20 };
/** A time limit needs a thread, so one limit serves all the calls that start within this time. */
const BATCH_MS = 10;
/** After so many, the other calls of that function are not tried. */
const MOST_TIMEOUTS = 20;
const TOO_SLOW: Outcome = { kind: "skipped", reason: "it did not end in time" };

const { exit } = process;
const { writeSync, ftruncateSync } = fs;
const [settingsFile = "", input = "", output = ""] = process.argv.splice(2);
const settings: ReplayerSettings = JSON.parse(fs.readFileSync(settingsFile, "utf8"));
const outcomes = fs.openSync(output, "w");
const files = new Set<string>();
const calls: Value[] = fs
  .readFileSync(input, "utf8")
  .split("\n")
  .filter(Boolean)
  .map((line) => {
    for (const [, file = ""] of line.matchAll(/"file":("(?:\\.|[^"\\])*")/g)) files.add(file);
    return JSON.parse(line);
  });

const limiter = { script: new vm.Script("work()"), context: vm.createContext({}) };

/** Whether the work ended in time. */
function within(timeout: number, work: () => void): boolean {
  try {
    limiter.script.runInContext(Object.assign(limiter.context, { work }), { timeout, displayErrors: false });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return false;
  }
}

/** The limit can strike between any two statements, so the count and the file's length move in one step. */
let done = { calls: 0, bytes: 0 };

function report(outcome: Outcome): void {
  const bytes = writeSync(outcomes, `${JSON.stringify(outcome)}\n`, done.bytes);
  done = { calls: done.calls + 1, bytes: done.bytes + bytes };
}

function calleeOf(call: Value | undefined): string {
  if (call?.kind === "call") return calleeOf(call.callee);
  return call && "name" in call ? call.name : "";
}

function replayAll(project: Project): void {
  const timeouts: string[] = [];
  const isHopeless = (call: Value): boolean =>
    timeouts.filter((name) => name === calleeOf(call)).length >= MOST_TIMEOUTS;
  const runBatch = (): void => {
    const end = realNow() + BATCH_MS;
    for (let call = calls[done.calls]; call && realNow() < end; call = calls[done.calls]) {
      project.reset(calls.length);
      report(isHopeless(call) ? TOO_SLOW : outcomeOf(call, project, settings.root));
    }
  };
  while (done.calls < calls.length) {
    const limit = Math.max(CALL_MS.least, Math.round(CALL_MS.first / (1 + timeouts.length)));
    if (within(BATCH_MS + limit, runBatch) || done.calls === calls.length) continue;
    timeouts.push(calleeOf(calls[done.calls]));
    ftruncateSync(outcomes, done.bytes);
    report(TOO_SLOW);
  }
}

installClock();
forbidEffects(settings.root);
const project = new Project(settings);
for (const file of files) trusting(() => project.prepare(JSON.parse(file), (work) => within(LOAD_MS, work)));
replayAll(project);
// The project's code may have left something open.
exit(0);
