import type { Table } from "../../core/table.ts";
import { squeeze } from "../../core/text.ts";
import type { CheckedTest } from "../evidence/recheck.ts";
import type { MutantEvidence } from "../evidence/record.ts";
import type { FeatureDelivery, ItemDelivery, RequirementDelivery } from "./delivery.ts";

type Row = Table["rows"][number];

/** The chain of evidence, link by link. The last cell of each row is free text, of any length. */
export function deliveryTables({ requirements, items }: FeatureDelivery): Table[] {
  return [
    {
      title: "Requirements",
      headings: ["requirement", "specs", "criteria", "path", "text"],
      rows: requirements.map(requirementRow),
    },
    {
      title: "Criteria",
      headings: ["criterion", "before", "now", "shown by", "text"],
      rows: items.flatMap(criterionRows),
    },
    {
      title: "Items",
      headings: ["item", "status", "mutants killed", "commit", "receipt", "title"],
      rows: items.map(itemRow),
    },
  ].filter(({ rows }) => rows.length > 0);
}

/** What is broken in the items that are built, and what was not tried, as sentences. */
export function deliveryRemarks({ items }: FeatureDelivery): string[] {
  return items.flatMap(({ id, status, commit, broken, mutants }) => [
    ...(status === "done" || commit
      ? broken.map(({ issue, fix, isExcused }) => (isExcused ? issue : `${issue} ${fix}`))
      : []),
    ...(mutants?.untried ? [`Mutants of item ${id}: ${mutants.untried}`] : []),
  ]);
}

function requirementRow({ id, text, specs, criteria, missing }: RequirementDelivery): Row {
  const path = missing ? `no ${missing === "test" ? "passing test" : missing}` : "delivered";
  return {
    cells: [id, specs.join(", ") || "-", criteria.join(", ") || "-", path, squeeze(text)],
    isSound: !missing,
  };
}

function criterionRows({ id, criteria, otherTests }: ItemDelivery): Row[] {
  const rows = criteria.flatMap(({ number, criterion, needs, tests, reviewer, person }) => {
    const judged = (by: string): Row => ({ cells: ["-", "-", by], isSound: true });
    const found = [
      ...tests.map(testRow),
      ...(reviewer ? [judged(`the reviewer ${reviewer.model}, citing ${reviewer.file}`)] : []),
      ...(person ? [judged(`${person.name}: ${squeeze(person.why)}`)] : []),
    ];
    const nothing = { cells: ["-", "-", needs === "judgement" ? "nobody yet" : "nothing"], isSound: false };
    return (found.length > 0 ? found : [nothing]).map(({ cells, isSound }, index) => ({
      cells: [`${id}.${number}`, ...cells, index === 0 ? squeeze(criterion) : ""],
      isSound,
    }));
  });
  const others = otherTests
    .map(testRow)
    .map((row) => ({ ...row, cells: [id, ...row.cells, "(no one criterion)"] }));
  return [...rows, ...others];
}

function testRow({ file, name, failedBefore, now }: CheckedTest): Row {
  const test = [...new Set([file ?? name, name])].join(": ");
  return {
    cells: [failedBefore ? "failed" : "passed", now.replace("-", " "), squeeze(test)],
    isSound: now === "passes",
  };
}

function itemRow({ id, title, status, blockedReason, commit, receipt, mutants, broken }: ItemDelivery): Row {
  const reason = status === "blocked" && blockedReason ? `: ${blockedReason}` : "";
  const short = broken.every(({ isExcused }) => isExcused) ? "finished" : "unproven";
  const word = status === "done" && broken.length > 0 ? short : status;
  return {
    cells: [
      id,
      word,
      describeMutants(mutants),
      commit?.slice(0, 7) ?? "-",
      receipt ? "yes" : "-",
      squeeze(title + reason),
    ],
    isSound: broken.length === 0,
  };
}

function describeMutants(mutants: MutantEvidence | undefined): string {
  if (!mutants) return "-";
  const { total, killed, killedByItsTests: own } = mutants;
  return total === 0
    ? "none tried"
    : `${killed} of ${total}${own === undefined ? "" : `, ${own} by its tests`}`;
}
