import fs from "node:fs";
import path from "node:path";
import { linesQuoted } from "../../models/anchor.ts";
import { findCommit } from "../../platform/git/history.ts";
import { type Verification, verify } from "../../state/receipts/verify.ts";
import { backlogProblems } from "../backlog.ts";
import type { Backlog, BacklogItem } from "../formats.ts";
import { findItemCommits, trailerFor } from "../item-commits.ts";
import type { Feature } from "../locate.ts";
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

/** An item's status proves nothing: the item needs a commit that passed the gates. */
export async function checkDelivery(
  feature: Feature,
  document: StageDocument,
  { items }: Backlog,
): Promise<StageFinding[]> {
  const commits = await findItemCommits(feature);
  const findings: StageFinding[] = [];
  for (const item of items) {
    const { id, status, blockedReason } = item;
    const at = placeOf(item, document);
    const revision = commits.get(id);
    if (status !== "done") {
      const issue = `Item ${id} is ${status.replace("_", " ")}${blockedReason ? `: ${blockedReason}` : "."}`;
      findings.push(checkFinding("gap", at, issue, 'Build it with "proofmark feature loop".'));
    } else if (revision === undefined) {
      const fix = `Set it to pending and run the loop, or end its commit's message with "${trailerFor(feature, id)}".`;
      findings.push(
        checkFinding("gap", at, `Item ${id} is marked done, but has no commit on this branch.`, fix),
      );
    } else {
      const receipt = await receiptFor(feature, revision);
      if (receipt.covered) continue;
      const issue = `No receipt covers item ${id}, in commit ${revision.slice(0, 7)}. ${receipt.reason}`;
      findings.push(checkFinding("gap", at, issue, `Run ${receipt.remedy}.`));
    }
  }
  return findings;
}

/** A rebase loses each commit's own receipt, and one run over everything since then stands in for it. */
async function receiptFor({ project }: Feature, revision: string): Promise<Verification> {
  const own = await verify({ cwd: project.root, revision });
  const parent = own.covered ? undefined : await findCommit(project.repository, `${revision}^`);
  return parent ? verify({ cwd: project.root, since: parent.id }) : own;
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
  if (item.acceptanceCriteria.length > 0) return findings;
  const fix = "Add the facts that a test could show.";
  return [...findings, checkFinding("gap", at, `Item ${item.id} has no acceptance criteria.`, fix)];
}

function placeOf(
  { id }: BacklogItem,
  { file, text = "" }: StageDocument,
): { file: string; line: number | undefined } {
  return { file, line: linesQuoted(text, `"id": "${id}"`)[0] };
}
