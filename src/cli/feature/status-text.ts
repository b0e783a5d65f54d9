import { clip, count, squeeze } from "../../core/text.ts";
import type { EpicProgress } from "../../features/epic/progress.ts";
import { FEATURE_STAGES } from "../../features/stages.ts";
import type { FeatureRow } from "../../features/status/dashboard.ts";
import type { ItemDelivery, RequirementDelivery } from "../../features/status/delivery.ts";
import type { FeatureStatus } from "../../features/status/status.ts";
import { spaced } from "../../reports/text/style.ts";

const UNREVIEWED = "unreviewed";
const STAGE_WORDS = new Map([
  ["pending", "-"],
  ["in-progress", "started"],
]);
const VERIFIED_WORDS = new Map([
  ["passed", "verified"],
  ["findings-reported", "findings"],
  ["findings-applied", "fixed"],
  ["outdated", "changed"],
]);

export function statusText({ features, epics, warnings, requirements, items }: FeatureStatus): string {
  if (features.length + epics.length + warnings.length === 0) {
    return 'There are no features yet. Start one with "proofmark feature new NAME".';
  }
  const isAnyUnreviewed = features.some(({ stages }) => stages.map(stageCell).includes(UNREVIEWED));
  return spaced([
    table(["feature", ...FEATURE_STAGES.map(({ name }) => name), "next"], features.map(featureCells)),
    isAnyUnreviewed ? [`${UNREVIEWED}: it passed the mechanical checks, but no model read it.`] : [],
    ...epics.map(epicLines),
    requirements ? requirementLines(requirements) : [],
    table(["item", "status", "commit", "receipt", ""], (items ?? []).map(itemCells)),
  ]).join("\n");
}

export function epicLines({ epic, status, features, rollup, nextCommand }: EpicProgress): string[] {
  const members = features.map(({ name, status, blocked, unmetDeps }) => [
    `  ${name}`,
    blocked ? `waits for ${unmetDeps.join(", ")}` : status.replace("-", " "),
  ]);
  return [
    `Epic ${epic} (${status}): ${rollup.complete} of ${rollup.total} complete`,
    ...aligned(members),
    ...(nextCommand ? [`Next: ${nextCommand}`] : []),
  ];
}

function featureCells({ name, epic, pipelineStatus, stages, next }: FeatureRow): string[] {
  const cells = stages.map(stageCell);
  const step =
    next.action === "write" || next.action === "verify" || next.action === "fix"
      ? `${next.action} ${next.stage}`
      : next.action;
  return [epic ? `${epic}/${name}` : name, ...cells, pipelineStatus === "active" ? step : pipelineStatus];
}

function stageCell({ status, verification, mechanicalOnly }: FeatureRow["stages"][number]): string {
  if (status !== "complete") return STAGE_WORDS.get(status) ?? status;
  return mechanicalOnly ? UNREVIEWED : (VERIFIED_WORDS.get(verification ?? "") ?? status);
}

function requirementLines(requirements: RequirementDelivery[]): string[] {
  if (requirements.length === 0) return ["There are no numbered requirements to trace."];
  const rows = requirements.map(({ id, text, specs, items, missing }) => [
    id,
    specs.join(", ") || "-",
    items.join(", ") || "-",
    missing ? `no ${missing}` : "delivered",
    clip(squeeze(text), 50),
  ]);
  const delivered = requirements.filter(({ missing }) => missing === null).length;
  return [
    ...table(["requirement", "specs", "items", "path", ""], rows),
    `${delivered} of ${count(requirements.length, "requirement")} delivered with a receipt.`,
  ];
}

function itemCells({ id, title, status, blockedReason, commit, receipt }: ItemDelivery): string[] {
  const reason = status === "blocked" && blockedReason ? `: ${blockedReason}` : "";
  return [id, status, commit?.slice(0, 7) ?? "-", receipt ? "yes" : "-", squeeze(title + reason)];
}

function table(heading: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : aligned([heading, ...rows]);
}

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
