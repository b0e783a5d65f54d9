// The chain from each requirement to a receipt, checked at the tree as it stands.
import { count } from "../../core/text.ts";
import { isCommitted, readBacklog } from "../backlog.ts";
import { confirmCommand, featureCommand } from "../commands.ts";
import type { CheckedItem, CheckedTest, CheckOptions } from "../evidence/recheck.ts";
import { evidenceFileOf, isShown, readEvidence } from "../evidence/record.ts";
import { repoPath } from "../files.ts";
import type { BacklogItem, FeatureState } from "../formats.ts";
import { findItemCommits } from "../item-commits.ts";
import type { Feature } from "../locate.ts";
import { readState } from "../state.ts";
import { type TracedRequirement, traceFeature } from "../trace.ts";

/** In the order in which a requirement's path names the first that is missing. */
const LINKS = ["commit", "receipt", "evidence", "test"] as const;

export interface BrokenLink {
  link: (typeof LINKS)[number];
  issue: string;
  fix: string;
  /** The item was finished before evidence was kept, and stays finished. It still delivers nothing. */
  isExcused?: boolean;
}

export interface ItemDelivery
  extends Pick<BacklogItem, "id" | "title" | "status" | "blockedReason">,
    Pick<CheckedItem, "criteria" | "otherTests" | "mutants"> {
  commit: string | null;
  /** Whether receipts cover that commit. */
  receipt: boolean;
  broken: BrokenLink[];
}

export interface RequirementDelivery extends Omit<TracedRequirement, "line"> {
  /** The first link that it, or any of its items, lacks. Null when it is delivered. */
  missing: "item" | BrokenLink["link"] | null;
}

export interface FeatureDelivery {
  requirements: RequirementDelivery[];
  items: ItemDelivery[];
}

const TROUBLES = {
  fails: "fails now",
  skipped: "is skipped now",
  gone: "is gone",
  "not-run": "could not be run",
};

/** Commits come from git and results from running the tests, never from an item's `status`. */
export async function traceDelivery(feature: Feature, options: CheckOptions = {}): Promise<FeatureDelivery> {
  const backlog = readBacklog(feature)?.items ?? [];
  const items = backlog.length > 0 ? await traceItems(feature, backlog, options) : [];
  const requirements = traceFeature(feature, backlog).map(({ line: _line, ...traced }) => {
    const broken = items.filter(({ id }) => traced.items.includes(id)).flatMap((item) => item.broken);
    const link = LINKS.find((name) => broken.some((one) => one.link === name)) ?? null;
    return { ...traced, missing: traced.items.length === 0 ? ("item" as const) : link };
  });
  return { requirements, items };
}

/**
 * What keeps a feature from being done, as sentences. Commits and receipts count only until the implementation has
 * passed, since a squash or a fresh clone loses them.
 */
export function findShortfalls({ stages }: FeatureState, { requirements, items }: FeatureDelivery): string[] {
  const wasChecked = stages["forge-verify-impl"]?.status === "passed";
  const untraced = requirements.flatMap(({ id, specs, items }) => [
    ...(specs.length === 0 ? [`No spec covers ${id}. Specify it, and cite its id there.`] : []),
    ...(items.length === 0 ? [`No backlog item carries ${id}. Add one with a criterion that cites it.`] : []),
  ]);
  const broken = items.flatMap((item) =>
    item.broken.filter(({ link, isExcused }) => {
      const isHistory = item.status === "done" && (link === "commit" || link === "receipt");
      return !isExcused && !(isHistory && wasChecked);
    }),
  );
  return [...untraced, ...broken.map(({ issue, fix }) => `${issue} ${fix}`)];
}

export function describeDelivery({ requirements }: FeatureDelivery): string {
  if (requirements.length === 0) return "There are no numbered requirements to trace.";
  const delivered = requirements.filter(({ missing }) => missing === null).length;
  return `${delivered} of ${count(requirements.length, "requirement")} delivered with a receipt.`;
}

async function traceItems(
  feature: Feature,
  backlog: readonly BacklogItem[],
  options: CheckOptions,
): Promise<ItemDelivery[]> {
  const commits = await findItemCommits(feature);
  const evidence = readEvidence(feature);
  const { keepsEvidence } = readState(feature);
  const { recheckItems } = await import("../evidence/recheck.ts");
  const built = backlog.map((item) => ({
    item,
    commit: commits.get(item.id),
    evidence: evidence.get(item.id),
    isOlder: !keepsEvidence && item.status === "done" && !evidence.has(item.id),
  }));
  return (await recheckItems(feature, built, options)).map((checked) => {
    const { item, commit, receipt, criteria, otherTests, mutants } = checked;
    const { id, title, status, blockedReason } = item;
    return {
      ...{ id, title, status, ...(blockedReason && { blockedReason }) },
      ...{ commit: commit ?? null, receipt: receipt?.covered ?? false, criteria, otherTests, mutants },
      broken: isCommitted(item) ? brokenLinksOf(feature, checked) : [unbuilt(feature, item)],
    };
  });
}

function unbuilt(feature: Feature, { id, status, blockedReason, needsHuman }: BacklogItem): BrokenLink {
  const issue = `Item ${id} is ${status.replace("_", " ")}${blockedReason ? `: ${blockedReason}` : "."}`;
  const command = needsHuman ? confirmCommand(feature, id) : featureCommand("next", feature);
  return {
    link: "commit",
    issue,
    fix: `${needsHuman ? "A person does it, and runs" : "Go on with"} "${command}".`,
  };
}

function brokenLinksOf(feature: Feature, checked: CheckedItem): BrokenLink[] {
  const { item, commit, receipt, criteria, otherTests, ungatedEdits, isOlder } = checked;
  const again = 'Set the item to "pending", or add one, and have it built.';
  const broken: BrokenLink[] = [];
  if (commit === undefined) {
    const issue = `Item ${item.id} is marked done, but has no commit on this branch.`;
    broken.push({ link: "commit", issue, fix: again });
  } else if (receipt && !receipt.covered) {
    const issue = `No receipt covers item ${item.id}, in commit ${commit.slice(0, 7)}. ${receipt.reason}`;
    broken.push({ link: "receipt", issue, fix: `Run ${receipt.remedy}.` });
  }
  for (const { subject, remedy } of ungatedEdits) {
    const issue = `The tests of item ${item.id} were edited later, and no receipt covers ${subject}.`;
    broken.push({ link: "receipt", issue, fix: `Run ${remedy}.`, isExcused: isOlder });
  }
  for (const { number, criterion, needs } of criteria.filter((one) => !isShown(one))) {
    const fix =
      needs === "judgement" ? `A person checks it, and runs "${confirmCommand(feature, item.id)}".` : again;
    const issue = `Nothing shows criterion ${item.id}.${number}, "${criterion}".`;
    broken.push({ link: "evidence", issue, fix, isExcused: isOlder });
  }
  const tests = [...criteria.flatMap((one) => one.tests), ...otherTests];
  return [...broken, ...tests.flatMap((test) => brokenTest(feature, checked, test))];
}

function brokenTest(feature: Feature, checked: CheckedItem, { file, name, now }: CheckedTest): BrokenLink[] {
  if (now === "passes") return [];
  const { item, obstacle = "", isOlder } = checked;
  const record = repoPath(feature.project, evidenceFileOf(feature));
  const fix = {
    fails: "Fix the code, and commit that through the gates.",
    skipped: "Have it run again.",
    gone: `Bring it back.${isOlder ? "" : ` If it was only renamed, give its new name in ${record}.`}`,
    "not-run": obstacle,
  }[now];
  const issue = `The test "${name}"${file ? ` in ${file}` : ""}, which shows item ${item.id}, ${TROUBLES[now]}.`;
  return [{ link: "test", issue, fix, isExcused: isOlder && now === "gone" }];
}
