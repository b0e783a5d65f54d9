import type { Command } from "commander";
import type { FeatureDiscovery } from "../../features/branches.ts";
import { canAsk, confirm } from "../prompts.ts";
import { addVerb, print, report } from "./verb.ts";

const branches = () => import("../../features/branches.ts");

const CHECKS = [
  ["reconcile-branch", "compare the recorded branch with the current one", "reconcileBranch"],
  ["check-epic-base", "check that a member's epic is on this branch", "checkEpicBase"],
] as const;

export function addNewVerb(feature: Command): void {
  addVerb(feature, "new <name...>", "start a feature", 'new "CSV export"', "new reminders --epic billing")
    .option("--epic <name>", "make it a member of this epic")
    .option("--branch", "make a topic branch without asking")
    .option("--no-branch", "stay on this branch without asking")
    .action(async (words: string[], flags) => {
      const { newFeature } = await import("../../features/new-feature.ts");
      const made = await newFeature({
        ...flags,
        name: words.join(" "),
        consent: canAsk() ? confirm : undefined,
      });
      print(
        made,
        flags,
        `Started ${made.path}${made.branch ? ` on ${made.branch}` : ""}.\nNext: ${made.nextCommand}`,
      );
    });
}

export function addPauseVerbs(feature: Command): void {
  for (const [verb, description] of Object.entries({
    pause: "put a feature aside",
    resume: "take it up again",
  })) {
    addVerb(feature, `${verb} <name>`, description, `${verb} csv-export`)
      .option("--epic <name>", "its epic, where the name is ambiguous")
      .action(async (name: string, flags) => {
        const { setFeaturePaused } = await import("../../features/record/pause.ts");
        report(flags, await setFeaturePaused({ feature: name, epic: flags.epic }, verb === "pause"));
      });
  }
}

export function addBranchVerbs(feature: Command): void {
  addVerb(
    feature,
    "discover-feature <name>",
    "look for a feature on other branches",
    "discover-feature csv-export",
  )
    .helpGroup("Branches:")
    .option("--epic <name>", "look only in this epic")
    .action(async (name: string, flags) => {
      const consent = canAsk() && !flags.json ? confirm : undefined;
      const found = await (await branches()).discoverFeature({ ...flags, feature: name, consent });
      print(found, flags, describe(name, found));
    });
  for (const [name, description, check] of CHECKS) {
    addVerb(feature, name, description, `${name} --feature invoices`)
      .helpGroup("Branches:")
      .requiredOption("--feature <name>", "the feature")
      .option("--epic <name>", "its epic, where the name is ambiguous")
      .action(async (flags) => {
        const advice = await (await branches())[check](flags);
        print(advice, flags, [advice.message, advice.command].filter(Boolean).join("\nRun: "));
      });
  }
}

function describe(name: string, { isHere, candidates, switchedTo }: FeatureDiscovery): string {
  if (switchedTo) return `Switched to ${switchedTo}.`;
  if (isHere) return `${name} is on this branch.`;
  if (candidates.length === 0)
    return `No branch here has ${name}. If someone pushed it, run "git fetch" first.`;
  return [`${name} is on another branch:`, ...candidates.map(({ command }) => `  ${command}`)].join("\n");
}
