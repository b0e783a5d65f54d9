import type { Config } from "../../../config/config.ts";
import { modelNamed, reviewerOf } from "../../../config/models.ts";
import { anchor } from "../../../core/review/anchor.ts";
import { normalise } from "../../../core/review/claim.ts";
import { adviceOf, type LaneRecord, type Lanes } from "../../../core/review/lanes/advice.ts";
import { privateTermsIn, vendorOf } from "../../../core/review/lanes/oversight.ts";
import { OVERSEE_REPLY } from "../../../core/review/lanes/reply.ts";
import type { Task } from "../../../core/task.ts";
import { count } from "../../../core/text.ts";
import { type Bundle, type BundleState, bundleOf, keep, stateOf } from "./bundle.ts";
import { AWAITS_AGENT, absent, failed, type LaneContext, type LaneOutcome } from "./lane.ts";

type Outcome = LaneOutcome<Lanes["overseer"]>;

export const NO_BUNDLE = absent("The change holds nothing for it to read.");

/** One shot for each bundle: its reply is kept for good, whether it was asked for or pasted in. */
export async function oversee(lane: LaneContext): Promise<Outcome> {
  const { config, repository } = lane.context;
  const bundle = bundleOf(lane.change, config);
  if (!bundle) return { record: NO_BUNDLE };

  const { reply, waiver } = stateOf(repository, bundle.digest).read();
  const { requested, tags = [], inFixLoop } = config.review.oversight ?? {};
  const onBundle = (outcome: Outcome): Outcome => ({
    ...outcome,
    record: { ...outcome.record, bundle: bundle.digest },
  });
  if (reply) return onBundle(heard(reply, lane));
  if (waiver) return onBundle({ record: { status: "waived", reason: waiver.why } });
  if (!requested && tags.length === 0) return { record: absent("It was not asked for.") };
  if (inFixLoop) return { record: absent("It never runs inside a fix loop.") };
  return onBundle({ ...(await consult(bundle, lane)), warnings: vendorWarnings(config) });
}

async function consult(bundle: Bundle, lane: LaneContext): Promise<Outcome> {
  const { config, repository, progress } = lane.context;
  const obstacle = obstacleTo(bundle, await keep(repository, bundle), config);
  if (obstacle) return { record: obstacle };

  const model = config.review.overseer;
  progress("asking the overseer");
  const { schema, read } = OVERSEE_REPLY;
  const task: Task = {
    id: bundle.digest,
    kind: "oversee",
    pass: "overseer",
    cycle: 1,
    prompt: bundle.text,
    schema,
  };
  const answer = await lane.desk.ask(task, read, { model, isolated: true });
  if (answer.kind === "waiting") return { record: absent(AWAITS_AGENT) };
  if (answer.kind === "failed") return { record: { ...failed(answer.cause), model } };
  const reply = { ...answer.value, model: answer.model };
  await stateOf(repository, bundle.digest).update((state) => ({ ...state, reply }));
  return heard(reply, lane);
}

function obstacleTo(bundle: Bundle, { consentedAt }: BundleState, config: Config): LaneRecord | undefined {
  const { overseer: model, privateTerms } = config.review;
  const [show, consent] = ["bundle", "consent"].map(
    (verb) => `"proofmark overseer ${verb} ${bundle.digest}"`,
  );

  // Verdicts get published, so the terms themselves are not named here.
  const held = privateTermsIn(bundle.text, privateTerms).length;
  if (held > 0)
    return failed(`Nothing was sent: the bundle holds ${count(held, "private term")}. See ${show}.`);
  if (model === undefined)
    return absent(`Name a model in \`review.overseer\`, or paste ${show} into one by hand.`);
  if (!modelNamed(config, model)) {
    return failed(`\`review.overseer\` names "${model}", which is not under \`models\`. Add it there.`);
  }
  if (consentedAt) return undefined;
  return absent(`It needs your consent to send to "${model}". Read ${show}, then run ${consent}.`);
}

function heard(
  { omissions, anchored, model }: NonNullable<BundleState["reply"]>,
  { change }: LaneContext,
): Outcome {
  // It saw only the change, so only the change can bear out its quotes.
  const ground = { files: change.files, headTexts: new Map<string, string>(), earlier: [] };
  const placed = anchored.flatMap(({ tier, ...remark }) => {
    const ruling = anchor(normalise({ ...remark, line: 1, severity: "P3" }, "overseer").claim, ground);
    if (ruling.kind === "dropped") return [];
    const { issue, file, line, quote } = ruling.claim;
    return [{ tier, issue, file, line, quote }];
  });
  return {
    record: { status: "ran", model, unanchored: anchored.length - placed.length },
    advice: adviceOf([...omissions, ...placed].map((remark) => ({ lane: "overseer", ...remark }))),
  };
}

function vendorWarnings(config: Config): string[] {
  const [reviewer, overseer] = [reviewerOf(config), modelNamed(config, config.review.overseer ?? "")];
  if (!reviewer || !overseer) return [];
  const vendor = vendorOf(overseer);
  const isSame = vendor
    ? vendor === vendorOf(reviewer)
    : JSON.stringify(reviewer) === JSON.stringify(overseer);
  if (!isSame) return [];
  const kinship = vendor ? `both from ${vendor}` : "the same model";
  const remedy = "Name another vendor's model in `review.overseer`.";
  return [`The overseer and the reviewer are ${kinship}, and may share blind spots. ${remedy}`];
}
