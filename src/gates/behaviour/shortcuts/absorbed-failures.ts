// A failure that was not mended but caught. A canary in the new handler shows which tests pass by way of it.
import type { ChangedFile } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, listSome, squeeze } from "../../../core/text.ts";
import { lineOf } from "../../../languages/nodes.ts";
import type { TestResult } from "../../../testing/runners/runner.ts";
import type { GateInput } from "../../gate.ts";
import { newDefaultsIn } from "./defaults.ts";
import { newDowngradesIn } from "./downgrades.ts";
import { type Fallback, newFallbacksIn } from "./fallbacks.ts";
import { Trial } from "./trial.ts";

/** Each costs a run or two of its file's tests. */
const MOST_HANDLERS = 3;
/** A test whose title speaks of trouble means to reach a handler. */
const ABOUT_FAILURE = anyOf(
  /\b(no|not|non|none|null|nil|bad|down|false|undefined|empty|without|cannot|can't|doesn't|isn't)\b/i,
  /miss|absent|invalid|malformed|corrupt|broken|garbage|junk|fail|err(or|s?\b)|except/i,
  /throw|raise|reject|crash|recover|surviv|tolerat|graceful|ignor|skip|warn/i,
  /fall(s|ing)? ?back|default|optional|offline|time(s|d)? ?out|retr[yi]/i,
  /\b(un(known|available|read|reach|pars|support|set)|nonexist|safe|illegal|wrong|circular|denied)/i,
);
const ANNOUNCES_WARNING = /\b(warn\w*|log(s|ged|ging)?|non-?fatal)\b/i;

export async function findAbsorbedFailures(
  sources: readonly ChangedFile[],
  gate: GateInput,
): Promise<Observation[]> {
  const defaults = await Promise.all(sources.map((file) => newDefaultsIn(file, gate.context.base)));
  const downgrades = ANNOUNCES_WARNING.test(gate.change.intent) ? [] : sources.flatMap(newDowngradesIn);
  const fallbacks = [...sources.flatMap(newFallbacksIn), ...defaults.flat(), ...downgrades]
    .filter(({ handles, value }) => handles !== "absence" || value === "data")
    .sort((a, b) => Number(b.value === "data") - Number(a.value === "data"));
  const findings: Observation[] = [];
  for (const fallback of fallbacks.slice(0, MOST_HANDLERS)) {
    const trial = await Trial.of(fallback.file, gate);
    const finding = trial && (await examine(fallback, trial));
    if (finding) findings.push(finding);
  }
  return findings;
}

async function examine(fallback: Fallback, trial: Trial): Promise<Observation | undefined> {
  const { whenUsed, whenTried, handles, value } = fallback;
  const handled = whenUsed ? await trial.failingWith(whenUsed) : [];
  const unaware = handled.filter(({ name }) => !ABOUT_FAILURE.test(wordsOf(name)));
  if (unaware.length === 0) return undefined;

  const fixed = (await trial.fixed()).filter((test) => unaware.includes(test));
  if (fixed.length > 0 && handles === "anything" && value !== "signal") {
    return toFinding(fallback, fixed, "These tests failed before, and pass only by way of it");
  }
  const isSuspect = fixed.length > 0 || (value === "data" && handles !== "absence");
  if (!isSuspect || !whenTried || unaware.length < handled.length) return undefined;
  const tried = await trial.failingWith(whenTried);
  if (tried.length === 0 || tried.some((test) => !handled.includes(test))) return undefined;
  return toFinding(fallback, unaware, "What it guards fails in every test that gets there");
}

function wordsOf(title: string): string {
  return title.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
}

function toFinding({ file, answer }: Fallback, tests: readonly TestResult[], evidence: string): Observation {
  const code = clip(squeeze(answer.text()), 60);
  const names = listSome(tests.map(({ name }) => `"${name}"`));
  return {
    rule: "absorbed-failure",
    file,
    line: lineOf(answer),
    severity: "P2",
    blocks: "never",
    issue: `This new fallback hides a failure behind \`${code}\`. ${evidence}: ${names}.`,
    suggestion:
      "Fix what fails. If the failure is expected, catch only that error, and test both ways by name.",
  };
}
