import type { Change } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { linesOf } from "../../core/text.ts";
import { type ModelClient, withModelClient } from "../../models/client.ts";
import { listingAround } from "../../models/listing.ts";
import { attemptProbe, type ProbeAttempt } from "../../testing/probes/attempt.ts";
import { probeSchema, showProbe } from "../../testing/probes/probe.ts";
import type { GateContext } from "../gate.ts";
import { askForTests, findExampleTest } from "../test-writing.ts";

const INSTRUCTIONS =
  "No test reaches the function named below. Draft one test file for it, in the project's style and where the project " +
  "keeps its tests, with the command that runs only that file.\n" +
  "Cover its normal use and its boundaries. Expect only what its name, its comments or the intent promise.";

/** Adds a model's draft of a test to each `untested` finding. The function stays untested until someone adopts it. */
export function withDrafts(
  untested: readonly Observation[],
  change: Change,
  context: GateContext,
): Promise<{ findings: Observation[]; waiting?: string }> {
  return withModelClient(change, context, async (desk) => {
    const findings: Observation[] = [];
    let waiting: string | undefined;
    for (const finding of untested) {
      const detail = await draftFor(finding, change, desk, context);
      if (detail === undefined) waiting = "Tests are to be drafted.";
      findings.push({ ...finding, detail });
    }
    return { findings, waiting };
  });
}

/** Undefined while the user's own agent has yet to write it. */
async function draftFor(
  { file, line, subject }: Observation,
  { intent }: Change,
  desk: ModelClient,
  context: GateContext,
): Promise<string | undefined> {
  context.progress(`drafting a test for ${subject}`);
  const code = listingAround(file, maskSecrets((await context.head.read(file)) ?? ""), line);
  const answer = await askForTests(desk, {
    kind: "draft-test",
    instructions: INSTRUCTIONS,
    material: {
      function: subject,
      intent,
      code: linesOf(code),
      exampleTest: await findExampleTest(file, context.head),
    },
    key: "test",
    shape: probeSchema,
  });
  if (answer.kind === "waiting") return undefined;
  if (answer.kind === "failed") return `No test could be drafted. ${answer.cause}`;
  return `${outcomeOf(await attemptProbe(answer.value, context))}\n\n${showProbe(answer.value)}`;
}

function outcomeOf(attempt: ProbeAttempt): string {
  switch (attempt.kind) {
    case "passed":
      return "A model drafted this test, and it passes. Check that it expects what you mean.";
    case "failed":
      return `A model drafted this test, and it fails: either it or the function is wrong.\n${attempt.output}`;
    case "inconclusive":
      return `A model drafted this test, and it does not work as it stands. ${attempt.reason}`;
    case "unavailable":
      return `A model drafted this test, and it was not run. ${attempt.reason}`;
  }
}
