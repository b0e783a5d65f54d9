import { Argument, type Command, Option } from "commander";
import type * as Edits from "../../features/epic/edit.ts";
import type { EpicMember } from "../../features/formats.ts";
import { CONTRACT_KINDS, EPIC_STATUSES, type EpicManifest } from "../../features/formats.ts";
import type { JsonFlag } from "../print.ts";
import { addVerb, print } from "./verb.ts";

type Flags<T = object> = JsonFlag & T;

export function addEpicVerbs(feature: Command): void {
  const parent = feature
    .command("epic")
    .description("create and edit an epic: features with contracts between them")
    .addHelpText("after", "\nExample:\n  proofmark feature epic new billing");
  for (const add of [addManifestVerbs, addMemberVerbs, addContractVerbs]) add(parent);
}

function addManifestVerbs(parent: Command): void {
  addVerb(parent, "new <epic>", "start an epic", 'epic new billing --description "Charge customers."')
    .option("--description <text>", "what it is for")
    .action((epic: string, flags: Flags<{ description?: string }>) =>
      revise(flags, ({ createEpic }) => createEpic({ epic, description: flags.description })),
    );
  addVerb(parent, "set-status <epic>", "pause, resume, abandon or close it", "epic set-status billing paused")
    .addArgument(new Argument("<status>").choices(EPIC_STATUSES))
    .action((epic: string, status: EpicManifest["status"], flags: Flags) =>
      revise(flags, ({ setEpicStatus }) => setEpicStatus({ epic }, status)),
    );
}

function addMemberVerbs(parent: Command): void {
  addVerb(
    parent,
    "add <epic> <member>",
    "add a member",
    'epic add billing invoices --charter "Build invoices." --depends-on ledger',
  )
    .requiredOption("--charter <text>", "what it is responsible for")
    .option("--depends-on <members...>", "those that must be complete first")
    .action((epic: string, feature: string, flags: Flags<{ charter: string; dependsOn?: string[] }>) =>
      revise(flags, ({ addMember }) =>
        addMember({ epic, feature }, { charter: flags.charter, dependsOn: namesIn(flags.dependsOn ?? []) }),
      ),
    );
  addVerb(
    parent,
    "remove <epic> <member>",
    "take a member out, and keep its folder",
    "epic remove billing reminders",
  ).action((epic: string, feature: string, flags: Flags) =>
    revise(flags, ({ removeMember }) => removeMember({ epic, feature })),
  );
  addVerb(
    parent,
    "set-deps <epic> <member> [members...]",
    "replace what a member depends on",
    "epic set-deps billing reminders ledger invoices",
  ).action((epic: string, feature: string, others: string[], flags: Flags) =>
    revise(flags, ({ updateMember }) => updateMember({ epic, feature }, { dependsOn: namesIn(others) })),
  );
  addVerb(
    parent,
    "set-charter <epic> <member> <text>",
    "replace a member's charter",
    'epic set-charter billing ledger "Store charges."',
  ).action((epic: string, feature: string, charter: string, flags: Flags) =>
    revise(flags, ({ updateMember }) => updateMember({ epic, feature }, { charter })),
  );
}

function addContractVerbs(parent: Command): void {
  addVerb(
    parent,
    "expose <epic> <member> <name>",
    "declare what a member offers the others",
    'epic expose billing ledger postEntry --kind function --summary "Append an entry."',
  )
    .addOption(new Option("--kind <kind>", "what it is").choices(CONTRACT_KINDS).makeOptionMandatory())
    .requiredOption("--summary <text>", "what it promises")
    .action(
      (
        epic: string,
        feature: string,
        name: string,
        flags: Flags<Omit<EpicMember["exposes"][number], "name">>,
      ) =>
        revise(flags, ({ exposeContract }) =>
          exposeContract({ epic, feature }, { name, kind: flags.kind, summary: flags.summary }),
        ),
    );
  addVerb(
    parent,
    "consume <epic> <member> <name>",
    "declare what a member uses of another",
    'epic consume billing invoices postEntry --from ledger --summary "Record totals."',
  )
    .requiredOption("--from <member>", "the member that exposes it")
    .requiredOption("--summary <text>", "what it is used for")
    .action((epic: string, feature: string, name: string, flags: Flags<{ from: string; summary: string }>) =>
      revise(flags, ({ consumeContract }) =>
        consumeContract({ epic, feature }, { from: flags.from, name, summary: flags.summary }),
      ),
    );
}

async function revise(flags: JsonFlag, edit: (edits: typeof Edits) => Promise<EpicManifest>): Promise<void> {
  const manifest = await edit(await import("../../features/epic/edit.ts"));
  const { epic, revision } = manifest;
  print(manifest, flags, `${epic} is at revision ${revision}. Next: proofmark feature next ${epic}`);
}

/** Takes `a b` and `a,b` alike. */
function namesIn(given: string[]): string[] {
  return [...new Set(given.flatMap((names) => names.split(/[\s,]+/)).filter(Boolean))];
}
