import { closest } from "fastest-levenshtein";
import type { Config } from "../config/config.ts";
import { type Change, changedLineCount } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import { GATE_NAMES, GATES, type GateMode, type GateName } from "../core/gates.ts";
import { defaultMode } from "../core/policy.ts";
import { type Route, type RouteInput, reasonToBypass, routeOf } from "../core/route.ts";
import { nameOfShard, type RecordedTimes, type Shard, type Share } from "../core/shard.ts";
import { effectsOf } from "../languages/effects.ts";
import { roleOf } from "../languages/roles.ts";
import type { JudgeOptions } from "./options.ts";

/** One gate's part in a run. */
export interface GateStep {
  gate: GateName;
  mode: GateMode;
  /** Why the gate will not run, where that is known beforehand. */
  skip?: string;
  /** It may answer from the cache, but not run. */
  rememberedOnly: boolean;
  /** The gates that it waits for, and those among them that skip it by blocking. */
  after: GateName[];
  needs: GateName[];
  /** The gates that wait for it, and that will run. */
  before?: GateName[];
  /** In a shard: the gate does that shard's share of its work, or is left to the first shard. */
  share?: Share;
  isElsewhere?: true;
}

/** What a plan is made for. */
interface PlanInput {
  change: Change;
  wholeMerge?: { change: Change };
  config: Config;
  route: Route;
  isAdvised?: boolean;
}

const KINDS_BY_JOB = { run: ["scan", "tool", "model"], scan: ["scan"], review: ["scan", "model"] };

/** The gates that a call asks for, in order. */
export function selectGates({ job = "run", only, skip = [], from }: JudgeOptions): GateName[] {
  const offered = GATE_NAMES.filter((gate) => KINDS_BY_JOB[job].includes(GATES[gate].kind));
  const asked = [...(only ?? []), ...(from === undefined ? [] : [from])];
  for (const name of [...asked, ...skip]) {
    if (GATE_NAMES.some((gate) => gate === name)) continue;
    const remedy = `Did you mean "${closest(name, GATE_NAMES)}"? The gates are ${GATE_NAMES.join(", ")}.`;
    throw new UsageError(`There is no gate named "${name}".`, remedy);
  }
  const foreign = asked.find((name) => !offered.some((gate) => gate === name));
  if (foreign) throw new UsageError(`"${job}" does not run the ${foreign} gate.`, 'Use "proofmark run".');

  const selected = offered.filter((gate) => (only?.includes(gate) ?? true) && !skip.includes(gate));
  if (selected.length === 0) throw new UsageError("No gate is left to run.", "Ask for at least one.");
  return selected;
}

export function plan(
  gates: readonly GateName[],
  { change, wholeMerge, config, route, isAdvised }: PlanInput,
  options: JudgeOptions,
): GateStep[] {
  const isExact = options.only !== undefined;
  const sources = change.files.filter(({ path }) => roleOf(path) === "source");
  const routeInput = { route, isAdvised, profile: config.profile, sourceLines: changedLineCount(sources) };
  const resumeAt = GATE_NAMES.indexOf(options.from as GateName);
  const skipOf = (gate: GateName): string | undefined => {
    const whole = GATES[gate].wholeMerge && wholeMerge?.change;
    if ((whole ?? change).files.length === 0)
      return wholeMerge ? "no file differs from every parent" : "nothing changed";
    const own = whole ? routeOf(whole.files.flatMap(effectsOf), route === "hotfix") : route;
    return isExact ? undefined : reasonToSkip(gate, config, { ...routeInput, route: own });
  };
  const steps = gates.map((gate, index): GateStep => {
    const configured = config.gates[gate];
    const earlier = gates.slice(0, index);
    const needs = earlier.filter((other) => dependsOn(gate, other));
    return {
      gate,
      mode: configured && configured !== "off" ? configured : defaultMode(gate, config.profile),
      skip: skipOf(gate),
      rememberedOnly: GATE_NAMES.indexOf(gate) < resumeAt,
      after: earlier.filter((other) => waitsFor(gate, other)),
      needs: isExact ? [] : needs,
    };
  });
  const own = options.shard ? divide(steps, options.shard, options.times, config) : steps;
  return own.map((step) => ({
    ...step,
    before: own.filter(({ after, skip }) => !skip && after.includes(step.gate)).map(({ gate }) => gate),
  }));
}

/**
 * Tests, changed functions and mutants are divided. The scans, which are cheap, run in every shard. The rest stay
 * together in the first, so that the reviewer is told what they found. So do tests that need a model for their drafts.
 */
function divide(
  steps: readonly GateStep[],
  shard: Shard,
  times: RecordedTimes | undefined,
  { test }: Config,
): GateStep[] {
  const shares: Partial<Record<GateName, Share>> = {
    tests: test.draft ? undefined : { ...shard, times: times?.tests },
    behaviour: { ...shard, times: times?.behaviour },
    mutation: shard,
  };
  const skip = `left to shard ${nameOfShard({ ...shard, index: 1 })}`;
  return steps.map((step) => {
    const share = shares[step.gate];
    if (step.skip || GATES[step.gate].kind === "scan") return step;
    if (share) return { ...step, share };
    return shard.index === 1 ? step : { ...step, skip, isElsewhere: true };
  });
}

function reasonToSkip(gate: GateName, { gates }: Config, routeInput: RouteInput): string | undefined {
  if (gates[gate] === "off") return "switched off in the configuration";
  return reasonToBypass(gate, routeInput);
}

function waitsFor(gate: GateName, other: GateName): boolean {
  const { follows = [] } = GATES[gate];
  return dependsOn(gate, other) || follows.includes(other);
}

function dependsOn(gate: GateName, other: GateName): boolean {
  const { kind, needs = [] } = GATES[gate];
  return needs.includes(other) || (kind !== "scan" && GATES[other].kind === "scan");
}
