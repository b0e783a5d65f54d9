import { readBacklog } from "../backlog.ts";
import type { BacklogItem } from "../formats.ts";
import { findItemCommits } from "../item-commits.ts";
import type { Feature } from "../locate.ts";
import { traceFeature } from "../trace.ts";

export interface ItemDelivery extends Pick<BacklogItem, "id" | "title" | "status" | "blockedReason"> {
  commit: string | null;
  /** Whether receipts cover that commit. */
  receipt: boolean;
}

export interface RequirementDelivery {
  id: string;
  text: string;
  specs: string[];
  items: string[];
  /** The first link that it, or any of its items, lacks. Null when it is delivered. */
  missing: "item" | "commit" | "receipt" | null;
}

export interface FeatureDelivery {
  requirements: RequirementDelivery[];
  items: ItemDelivery[];
}

/** Each requirement's way to a receipt. Commits come from git, never from an item's `status`. */
export async function traceDelivery(feature: Feature): Promise<FeatureDelivery> {
  const backlog = readBacklog(feature)?.items ?? [];
  const commits = backlog.length > 0 ? await findItemCommits(feature) : new Map<string, string>();
  const items: ItemDelivery[] = [];
  for (const { id, title, status, blockedReason } of backlog) {
    const commit = commits.get(id) ?? null;
    const receipt = commit !== null && (await hasReceipt(feature, commit));
    items.push({ id, title, status, ...(blockedReason && { blockedReason }), commit, receipt });
  }
  const requirements = traceFeature(feature, backlog).map(({ id, text, specs, items: ids }) => {
    const missing = missingFrom(items.filter((item) => ids.includes(item.id)));
    return { id, text, specs, items: ids, missing };
  });
  return { requirements, items };
}

async function hasReceipt({ project }: Feature, revision: string): Promise<boolean> {
  const { verify } = await import("../../state/receipts/verify.ts");
  return (await verify({ cwd: project.root, revision })).covered;
}

function missingFrom(items: ItemDelivery[]): RequirementDelivery["missing"] {
  if (items.length === 0) return "item";
  if (items.some(({ commit }) => commit === null)) return "commit";
  return items.every(({ receipt }) => receipt) ? null : "receipt";
}
