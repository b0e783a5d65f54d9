import { clip } from "../../core/text.ts";
import type { EpicProgress } from "../../features/epic/progress.ts";
import { FEATURE_STAGES } from "../../features/stages.ts";
import type { FeatureRow } from "../../features/status/dashboard.ts";
import { describeDelivery, type FeatureDelivery } from "../../features/status/delivery.ts";
import type { FeatureStatus } from "../../features/status/status.ts";
import { deliveryRemarks, deliveryTables } from "../../features/status/tables.ts";
import { spaced } from "../../reports/text/style.ts";

const LONGEST_CELL = 70;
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
    isAnyUnreviewed
      ? [
          `${UNREVIEWED}: it passed the mechanical checks, but no model read it. Configure one to have stages reviewed.`,
        ]
      : [],
    ...epics.map(epicLines),
    ...(requirements && items ? deliveryBlocks({ requirements, items }) : []),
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

function deliveryBlocks(delivery: FeatureDelivery): string[][] {
  const tables = deliveryTables(delivery).map(({ title, headings, rows }) => {
    const last = title === "Items" ? Number.POSITIVE_INFINITY : LONGEST_CELL;
    const clipped = rows.map(({ cells }) =>
      cells.map((cell, column) => clip(cell, column === cells.length - 1 ? last : LONGEST_CELL)),
    );
    return table(headings, clipped);
  });
  return [...tables, deliveryRemarks(delivery), [describeDelivery(delivery)]];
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
