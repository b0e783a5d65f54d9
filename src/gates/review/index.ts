import type { Config } from "../../config/config.ts";
import { modelNamed, reviewerOf } from "../../config/models.ts";
import { NO_MODEL } from "../../config/unconfigured.ts";
import type { Change } from "../../core/change.ts";
import { faulted, type GateResult, skipped } from "../../core/gates.ts";
import { maskChange } from "../../core/secrets/mask.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { OverseerBundle } from "../../state/overseer-bundles.ts";
import type { Gate } from "../gate.ts";

export const review: Gate = async (change, context) => {
  const { config } = context;
  const { model: chosen, passes, required } = config.review;
  for (const [pass, name] of Object.entries(passes)) {
    if (!modelNamed(config, name)) return lacksModel(`The ${pass} pass`, name);
  }
  if (reviewerOf(config)) {
    const { reviewChange } = await import("./review.ts");
    return reviewChange(maskChange(change), context);
  }
  if (chosen !== undefined) return lacksModel("The review", chosen);
  if (config.profile === "strict" || required) {
    const demand = required ? "`review.required`" : "The strict profile";
    return faulted(`${demand} needs a review, and ${NO_MODEL}.`);
  }
  return skipped(NO_MODEL);
};

/** What the overseer would be sent about a change. Undefined if the change holds nothing for it to read. */
export async function buildOverseerBundle(
  change: Change,
  config: Config,
): Promise<OverseerBundle | undefined> {
  const { bundleOf } = await import("./advisory/overseer.ts");
  return bundleOf(maskChange(change), config);
}

/** The lenses on trial in a tree. A project's own has its `path` there. */
export async function listShadowLenses(tree: Tree): Promise<{ name: string; path?: string }[]> {
  const { loadLenses } = await import("./lenses.ts");
  return (await loadLenses(tree)).filter(({ shadow }) => shadow);
}

function lacksModel(user: string, name: string): GateResult {
  return faulted(`${user} is to use the model "${name}", which is not under \`models\`. Add it there.`);
}
