// Holds the evidence that was kept for each item against the repository as it is now.
import type { Selection } from "../../core/change.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { linesOf } from "../../core/text.ts";
import { prepare } from "../../pipeline/prepare.ts";
import type { PipelineRun } from "../../pipeline/run-gate.ts";
import { literal } from "../../platform/git/command.ts";
import { findCommit } from "../../platform/git/history.ts";
import { type Verification, verify } from "../../state/receipts/verify.ts";
import { isCommitted } from "../backlog.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { type Criterion, criteriaOf, linkTests, type NamedTest } from "./criteria.ts";
import type { CriterionEvidence, ItemEvidence, MutantEvidence } from "./record.ts";
import { findPassingTests, rerunTests, type TestStanding } from "./test-runs.ts";

export interface CheckOptions {
  signal?: AbortSignal;
}

interface BuiltItem {
  item: BacklogItem;
  commit: string | undefined;
  evidence: ItemEvidence | undefined;
  /** It was finished before evidence was kept, so its commit is all there is to go by. */
  isOlder: boolean;
}

export interface CheckedTest extends NamedTest {
  now: TestStanding;
}

export interface CheckedItem extends BuiltItem {
  receipt: Verification | undefined;
  criteria: (CriterionEvidence & Omit<Criterion, "text"> & { tests: CheckedTest[] })[];
  /** Of an older item: the tests that its commit turned green, and that no criterion can be tied to. */
  otherTests: CheckedTest[];
  mutants: MutantEvidence | undefined;
  /** The later commits that edited its tests, and that no receipt covers. */
  ungatedEdits: Verification[];
  /** Why tests could not be run. */
  obstacle: string | undefined;
}

type FoundEvidence = ItemEvidence & { otherTests?: NamedTest[] };
type Prepare = (change: Selection) => Promise<PipelineRun>;

export async function recheckItems(
  feature: Feature,
  items: readonly BuiltItem[],
  { signal }: CheckOptions,
): Promise<CheckedItem[]> {
  const open: Prepare = async (change) => (await prepare({ cwd: feature.project.root, change, signal })).run;
  const found = new Map<BuiltItem, FoundEvidence | undefined>();
  for (const built of items.filter(({ item }) => isCommitted(item))) {
    const { item, commit, evidence, isOlder } = built;
    found.set(
      built,
      isOlder && commit ? await recover(item, await open({ kind: "commit", commit })) : evidence,
    );
  }
  const { standingOf, obstacle } = await rerunOnCurrentTrees([...found.values()].flatMap(testsOf), open);
  const checked = (test: NamedTest): CheckedTest => ({ ...test, now: standingOf(test) });

  const results: CheckedItem[] = [];
  for (const built of items) {
    const { item, commit } = built;
    const evidence = found.get(built);
    const criteria = criteriaOf(item).map(({ number, text, needs }) => {
      const criterion = maskSecrets(text);
      const known = evidence?.criteria.find((one) => one.criterion === criterion);
      return { number, needs, criterion, ...known, tests: known?.tests.map(checked) ?? [] };
    });
    results.push({
      ...built,
      receipt: commit === undefined ? undefined : await receiptFor(feature, commit),
      criteria,
      otherTests: evidence?.otherTests?.map(checked) ?? [],
      mutants: evidence?.mutants,
      ungatedEdits: commit === undefined ? [] : await findUngatedEdits(feature, commit, testsOf(evidence)),
      obstacle,
    });
  }
  return results;
}

function testsOf(evidence: FoundEvidence | undefined): NamedTest[] {
  return evidence ? [...evidence.criteria.flatMap(({ tests }) => tests), ...(evidence.otherTests ?? [])] : [];
}

/** What an item's commit shows by itself. */
async function recover(item: BacklogItem, run: PipelineRun): Promise<FoundEvidence> {
  const { tests: passing } = await findPassingTests(run, []);
  const criteria = linkTests(criteriaOf(item), passing).map(({ text, tests }) => ({
    criterion: text,
    tests,
  }));
  const linked = new Set(criteria.flatMap(({ tests }) => tests.map(({ name }) => name)));
  const otherTests = passing
    .filter(({ name, failedBefore }) => failedBefore && !linked.has(name))
    .map(({ isInChangedFile: _isInChangedFile, ...test }) => test);
  return { criteria, otherTests };
}

/** A test must pass at HEAD, which is what is delivered, and with any uncommitted work too. */
async function rerunOnCurrentTrees(
  tests: readonly NamedTest[],
  open: Prepare,
): ReturnType<typeof rerunTests> {
  if (tests.length === 0) return { standingOf: () => "not-run" };
  const head = await open({ kind: "range", from: "HEAD", to: "HEAD" });
  const working = await open({ kind: "since", base: head.change.tree, baseLabel: "HEAD" });
  const committed = await rerunTests(head, tests);
  if (working.change.files.length === 0) return committed;
  const edited = await rerunTests(working, tests);
  return {
    standingOf: (test) => (committed.standingOf(test) === "passes" ? edited : committed).standingOf(test),
    obstacle: committed.obstacle ?? edited.obstacle,
  };
}

/** A test that was emptied still passes under its name. The gates would have seen that. */
async function findUngatedEdits(
  feature: Feature,
  commit: string,
  tests: readonly NamedTest[],
): Promise<Verification[]> {
  const files = [...new Set(tests.flatMap(({ file }) => file ?? []))].map(literal);
  if (files.length === 0) return [];
  const listing = ["rev-list", "--no-merges", `${commit}..HEAD`, "--", ...files];
  const receipts: Verification[] = [];
  for (const later of linesOf(await feature.project.repository.gitText(listing))) {
    receipts.push(await receiptFor(feature, later));
  }
  return receipts.filter(({ covered }) => !covered);
}

/** A rebase loses each commit's own receipt, and one run over everything since then stands in for it. */
async function receiptFor({ project }: Feature, revision: string): Promise<Verification> {
  const own = await verify({ cwd: project.root, revision });
  const parent = own.covered ? undefined : await findCommit(project.repository, `${revision}^`);
  return parent ? verify({ cwd: project.root, since: parent.id }) : own;
}
