import type { Command } from "commander";
import { addEpicVerbs } from "./epic-verbs.ts";
import { addGuideVerbs } from "./guide-verbs.ts";
import { addLoopVerb } from "./loop.ts";
import { addBranchVerbs, addNewVerb, addPauseVerbs } from "./start-verbs.ts";
import { addStateVerbs } from "./state-verbs.ts";
import { addConfirmVerb, addVerifyVerb } from "./verify.ts";

export function addFeatureCommands(program: Command): void {
  const feature = program
    .command("feature")
    .description("take a feature from an idea to gated code")
    .addHelpText(
      "after",
      `
Examples:
  proofmark feature new "CSV export"    start one
  proofmark feature next csv-export     check and commit what is ready, and get the next brief
  proofmark feature status csv-export   the evidence for each requirement`,
    );
  for (const addVerbs of VERBS) addVerbs(feature);
}

const VERBS: ((feature: Command) => void)[] = [
  addNewVerb,
  addGuideVerbs,
  addEpicVerbs,
  addLoopVerb,
  addVerifyVerb,
  addConfirmVerb,
  addPauseVerbs,
  addStateVerbs,
  addBranchVerbs,
];
