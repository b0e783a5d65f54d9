import { z } from "zod";
import type { Change } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { maskChange } from "../../core/secrets/mask.ts";
import { clip, count, linesOf, listSome, squeeze } from "../../core/text.ts";
import { withModelClient } from "../../models/client.ts";
import { BATCH_LIMITS, type CodeListing, listingsOf } from "../../models/listing.ts";
import { attemptProbe } from "../../testing/probes/attempt.ts";
import { probeSchema, showProbe } from "../../testing/probes/probe.ts";
import { missingSandbox } from "../../workspace/sandbox/index.ts";
import type { GateContext } from "../gate.ts";
import { isSource } from "../scan.ts";
import { askForTests, findExampleTest } from "../test-writing.ts";

const MOST_CASES = 8;

const INSTRUCTIONS = `Write up to ${MOST_CASES} small smoke cases for the changed code: \
the normal path, boundaries, hostile input and, where state is shared, concurrency.
Each case runs alone. Expect only what the intent, the names or the comments promise, and say it in "expects" as one sentence. \
"file" is the changed file that the case tries.`;

const caseSchema = probeSchema.extend({
  aspect: z.enum(["normal", "boundary", "hostile", "concurrency"]),
  expects: z.string(),
  file: z.string(),
});
type SmokeCase = z.infer<typeof caseSchema>;

/** Has a model write cases for the changed source, and runs them in the sandbox. */
export async function runGeneratedCases(change: Change, context: GateContext): Promise<GateResult> {
  const listings = maskChange(change)
    .files.filter((file) => file.after?.kind === "text" && isSource(file))
    .flatMap(listingsOf);
  if (listings.length === 0) return skipped("the change has no source to write cases for");
  const obstacle = missingSandbox();
  if (obstacle) return notRun(obstacle);
  const shown = thatFit(listings);
  const [first] = shown;
  if (!first) return notRun("The change is too large for one prompt. Split it.");

  context.progress("writing smoke cases");
  const material = {
    intent: change.intent,
    changes: shown.map(({ text }) => linesOf(text)),
    exampleTest: await findExampleTest(first.path, context.head),
  };
  const shape = z.array(caseSchema).min(1);
  const answer = await withModelClient(change, context, (desk) =>
    askForTests(desk, { kind: "smoke", instructions: INSTRUCTIONS, material, key: "cases", shape }),
  );
  if (answer.kind === "waiting") return { findings: [], waiting: "Smoke cases are to be written." };
  if (answer.kind === "failed") return notRun(answer.cause);

  const isShown = (file: string): boolean => shown.some(({ path }) => path === file);
  const cases = answer.value
    .slice(0, MOST_CASES)
    .map((written) => (isShown(written.file) ? written : { ...written, file: first.path }));
  const result = await runCases(cases, context);
  const unseen = [...new Set(listings.slice(shown.length).map(({ path }) => path))];
  if (unseen.length === 0) return result;
  const gap = `The change is too large for smoke cases to cover ${listSome(unseen)}. Split it.`;
  return { ...result, gaps: [...(result.gaps ?? []), gap] };
}

function thatFit(listings: readonly CodeListing[]): CodeListing[] {
  let room = BATCH_LIMITS.characters;
  return listings.filter(({ text }) => {
    room -= text.length;
    return room >= 0;
  });
}

async function runCases(cases: readonly SmokeCase[], context: GateContext): Promise<GateResult> {
  const findings: Observation[] = [];
  const gaps: string[] = [];
  for (const written of cases) {
    context.progress(`trying ${titleOf(written)}`);
    const attempt = await attemptProbe(written, context);
    if (attempt.kind === "unavailable") return { ...notRun(attempt.reason), findings };
    if (attempt.kind === "failed") findings.push(failure(written, attempt.output));
    if (attempt.kind === "inconclusive") {
      gaps.push(
        `Nothing came of ${titleOf(written)}. ${linesOf(attempt.reason)[0]} --no-cache asks for new cases.`,
      );
    }
  }
  const passed = cases.length - findings.length - gaps.length;
  // The result depends on the model, which is no part of this gate's key in the cache.
  return {
    findings,
    gaps,
    summary: `${passed} of ${count(cases.length, "generated case")} passed`,
    provisional: true,
  };
}

/** The expectation is the model's guess at the intent, so it never blocks. */
function failure(written: SmokeCase, output: string): Observation {
  return {
    rule: "generated-case-failed",
    file: written.file,
    line: 0,
    severity: "P2",
    blocks: "never",
    subject: written.expects,
    issue: `The code fails ${titleOf(written)}, which a model wrote.`,
    suggestion: "If the expectation is right, fix the code and keep the case as a test.",
    detail: `${output}\n\n${showProbe(written)}`,
  };
}

function titleOf({ aspect, expects }: SmokeCase): string {
  return `the ${aspect} case "${clip(squeeze(expects), 120)}"`;
}

function notRun(reason: string): GateResult {
  return { findings: [], gaps: [`The generated smoke cases did not run. ${reason}`], provisional: true };
}
