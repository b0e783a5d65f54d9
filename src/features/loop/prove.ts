// The gates show that a change is sound. This shows that it is the change that was asked for.
import { bullets } from "../../core/markdown.ts";
import type { Verdict } from "../../core/verdict.ts";
import { prepare } from "../../pipeline/prepare.ts";
import {
  asksForNothingNew,
  type Criterion,
  criteriaOf,
  linkTests,
  type TestClaims,
} from "../evidence/criteria.ts";
import { mutantEvidenceOf, objectionsOfMutants } from "../evidence/mutants.ts";
import { findPassingTests } from "../evidence/test-runs.ts";
import type { BacklogItem } from "../formats.ts";
import { reviewCriteria } from "./citations.ts";
import type { ItemOutcome, LoopContext } from "./loop-context.ts";
import { intentOf } from "./prompt.ts";

/** Gathers the evidence for an item whose work has passed the gates in `verdict`. */
export async function proveItem(
  session: LoopContext,
  item: BacklogItem,
  verdict: Verdict,
  claims: TestClaims = {},
): Promise<ItemOutcome> {
  if (asksForNothingNew(item)) return { kind: "blocked", reason: "Every criterion is marked [unchanged]" };
  const { base, baseLabel, tree } = verdict.change;
  const change = { kind: "since", base, baseLabel } as const;
  // Asked for at time 0, a gate's result is recalled even where a later run would try again.
  const { run } = await prepare({ ...session.judgeOptions, change, intent: intentOf(item), askedAt: 0 });
  if (run.change.tree !== tree)
    return { kind: "paused", status: "error", reason: "it was edited while it was judged" };

  const wanted = criteriaOf(item);
  const isTested = wanted.some(({ needs }) => needs !== "judgement");
  const { tests, obstacle } = isTested
    ? await findPassingTests(run, Object.values(claims).flat())
    : { tests: [] };
  if (obstacle) return { kind: "paused", status: "error", reason: `its tests could not be run. ${obstacle}` };
  const criteria = linkTests(wanted, tests, claims);
  const objections = [
    ...criteria.flatMap((criterion) => unmet(criterion, criterion.objection)),
    ...(isTested ? objectionsOfMutants(verdict) : []),
  ];
  if (objections.length > 0) return { kind: "setback", reason: bullets(objections) };

  const reviewed = await reviewCriteria({ feature: session.feature, item, criteria }, run, verdict);
  if (!Array.isArray(reviewed)) return reviewed;
  const doubts = criteria.flatMap((criterion, index) => unmet(criterion, reviewed[index]?.objection));
  if (doubts.length > 0) return { kind: "setback", reason: bullets(doubts) };

  const named = criteria.flatMap((criterion) => criterion.tests);
  const evidence = {
    criteria: criteria.map(({ text, tests }, index) => ({ criterion: text, tests, ...reviewed[index] })),
    mutants: await mutantEvidenceOf(verdict, run, named),
  };
  return { kind: "passed", tree, evidence };
}

function unmet({ number, text }: Criterion, objection: string | undefined): string[] {
  return objection ? [`Criterion ${number}, "${text}", is not shown to be met. ${objection}`] : [];
}
