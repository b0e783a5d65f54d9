import fs from "node:fs";
import path from "node:path";
import { linesQuoted } from "../../models/anchor.ts";
import { backlogProblems } from "../backlog.ts";
import { asksForNothingNew } from "../evidence/criteria.ts";
import type { Backlog, BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import type { ItemDelivery } from "../status/delivery.ts";
import type { StageDocument } from "./documents.ts";
import { checkFinding, type StageFinding } from "./finding.ts";

export function checkBacklog(feature: Feature, document: StageDocument, backlog: Backlog): StageFinding[] {
  if (backlog.items.length === 0) return [checkFinding("gap", document, "There are no items.", "Add them.")];
  return [
    ...backlogProblems(backlog).map((fault) =>
      checkFinding(
        "error",
        document,
        `The items cannot be put in order: ${fault}.`,
        'Correct "id" or "dependsOn".',
      ),
    ),
    ...backlog.items.flatMap((item) => checkItem(feature, document, item)),
  ];
}

/** A finding for each broken link in the items' chains of evidence. */
export function checkDelivery(document: StageDocument, items: readonly ItemDelivery[]): StageFinding[] {
  return items.flatMap((item) =>
    item.broken.map(({ issue, fix, isExcused }) =>
      checkFinding(isExcused ? "improvement" : "gap", placeOf(item, document), issue, fix),
    ),
  );
}

function checkItem({ project, dir }: Feature, document: StageDocument, item: BacklogItem): StageFinding[] {
  const at = placeOf(item, document);
  const findings = (item.specReferences ?? [])
    .flatMap((reference) => /^[^#:]+?\.md\b/.exec(reference.replaceAll("\\", "/")) ?? [])
    .filter((name) => ![project.root, dir].some((folder) => fs.existsSync(path.join(folder, name))))
    .map((name) =>
      checkFinding(
        "error",
        at,
        `Item ${item.id} points to ${name}, which does not exist.`,
        "Correct the path.",
      ),
    );
  if (asksForNothingNew(item)) {
    const issue = `Every criterion of item ${item.id} is marked [unchanged], so none would show what it adds.`;
    return [...findings, checkFinding("gap", at, issue, 'Add one that does, or make its type "refactor".')];
  }
  if (item.acceptanceCriteria.length > 0) return findings;
  const fix = "Add the facts that a test could show.";
  return [...findings, checkFinding("gap", at, `Item ${item.id} has no acceptance criteria.`, fix)];
}

function placeOf(
  { id }: { id: string },
  { file, text = "" }: StageDocument,
): { file: string; line: number | undefined } {
  return { file, line: linesQuoted(text, `"id": "${id}"`)[0] };
}
