import { type Command, Option } from "commander";
import { count } from "../../../core/text.ts";
import type { FindingDecisionResult, RejectFindingOptions } from "../../../operations/findings/findings.ts";
import {
  type FindingOutcome,
  type LedgerEntryKind,
  OUTCOMES,
  REJECTION_REASONS,
} from "../../../state/ledger/entry.ts";
import { addCommand, addGroup } from "../../command.ts";
import { type JsonFlag, printJson } from "../../print.ts";
import { canAsk } from "../../prompts.ts";
import { styleFor } from "../../terminal.ts";
import { addExchangeCommands } from "../ledger/index.ts";

interface ListFlags extends JsonFlag {
  outcome?: FindingOutcome;
  kind?: LedgerEntryKind;
  gate?: string;
}

type Triage = typeof import("../../../operations/findings/findings.ts");
type Texts = typeof import("./text.ts");

const load = (): Promise<Triage> => import("../../../operations/findings/findings.ts");

export function addFindingsCommands(program: Command): void {
  const findings = addGroup(program, "findings", "list what runs have found, and decide on it", [
    "findings list",
    "findings show F12",
  ]);
  const add = (usage: string, summary: string, example: string): Command =>
    addCommand(findings, usage, summary, [`findings ${example}`]);
  const addList = (name: string, summary: string, example: string): Command =>
    add(name, summary, example)
      .addOption(new Option("--outcome <outcome>", "only those with this outcome").choices(OUTCOMES))
      .addOption(new Option("--kind <kind>", "what to list").choices(["finding", "advisory", "shadow"]))
      .option("--gate <gate>", "only this gate's");

  addList("list", "list the findings, oldest first", "list --outcome pending").action(list);
  addList("tracker", "print the findings as a Markdown table", "tracker > docs/tracker.md").action(tracker);
  add("show <id>", "show one finding in full", "show F12").action(show);
  add("accept <id>", "agree that a finding is right", "accept F12").action(
    decisionAction((triage, choice) => triage.acceptFinding(choice)),
  );
  add(
    "reject <id>",
    "waive a finding for the whole team",
    'reject F12 --reason INTENTIONAL --why "Refunds are off"',
  )
    .requiredOption("--reason <reason>", `one of ${REJECTION_REASONS.join(", ")}`)
    .requiredOption("--why <text>", "the explanation, for your team")
    .option("--constraint", "also give the explanation to reviewers, as a standing rule")
    .action(decisionAction<RejectFindingOptions>((triage, choice) => triage.rejectFinding(choice)));
  add(
    "defer <id>",
    "put a finding off until something happens",
    'defer F12 --until "we add a second currency"',
  )
    .requiredOption("--until <trigger>", "what ends the deferral")
    .action(decisionAction<{ until: string }>((triage, choice) => triage.deferFinding(choice)));
  add("task <id>", "keep a finding as work to do", "task F12").action(
    decisionAction((triage, choice) => triage.makeTask(choice)),
  );
  add("promote <id>", "make advice a finding, or lift a finding's cap", "promote F12").action(
    decisionAction((triage, choice) => triage.promoteFinding(choice)),
  );
  add("classify", "decide on each open minor finding in turn", "classify").action(classify);
  addExchangeCommands(findings);
}

async function list({ json, ...filter }: ListFlags): Promise<void> {
  const findings = await (await load()).listFindings(filter);
  await print({ json }, { findings }, (texts) => texts.listText(findings, styleFor(process.stdout)));
}

async function tracker({ json, ...filter }: ListFlags): Promise<void> {
  const { renderTracker } = await import("../../../operations/findings/tracker.ts");
  const { findSavedReports: savedReports } = await import("../../../pipeline/verdicts/saved-reports.ts");
  const markdown = renderTracker(await (await load()).listFindings(filter), await savedReports("."));
  await print({ json }, { markdown }, () => markdown);
}

async function show(id: string, flags: JsonFlag): Promise<void> {
  const finding = await (await load()).showFinding({ id });
  await print(flags, { finding }, (texts) => texts.entryText(finding, styleFor(process.stdout)));
}

function decisionAction<Given>(
  decide: (triage: Triage, choice: Given & { id: string }) => Promise<FindingDecisionResult>,
): (id: string, flags: Given & JsonFlag) => Promise<void> {
  return async (id, flags) => {
    const decided = await decide(await load(), { ...flags, id });
    await print(flags, decided, (texts) => texts.decisionText(decided, styleFor(process.stdout)));
  };
}

async function classify(flags: JsonFlag): Promise<void> {
  const questions = await import("./classify.ts");
  const asked = canAsk();
  if (asked) await questions.classify(await questions.listUnclassified());
  const findings = await questions.listUnclassified();
  const left = `${count(findings.length, "finding")} left to classify.\n`;
  const unasked =
    'Nobody can answer here, so nothing was recorded: use "findings accept", "reject", "task" or "defer".\n';
  await print(flags, { asked, findings }, (texts) =>
    asked || findings.length === 0
      ? left
      : texts.listText(findings, styleFor(process.stdout)) + left + unasked,
  );
}

async function print({ json }: JsonFlag, document: object, text: (texts: Texts) => string): Promise<void> {
  if (json) printJson(document);
  else process.stdout.write(text(await import("./text.ts")));
}
