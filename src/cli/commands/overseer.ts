import { buffer } from "node:stream/consumers";
import { type Command, InvalidArgumentError } from "commander";
import { UsageError } from "../../core/errors.ts";
import type { BundleChoice } from "../../operations/overseer.ts";
import { withoutControls } from "../../reports/sanitize.ts";
import { type ChangeFlags, changeOptions, readSelection } from "../change-options.ts";
import { addCommand, addGroup, withOptions } from "../command.ts";
import { type JsonFlag, print, printJson } from "../print.ts";

interface Flags extends ChangeFlags, JsonFlag {
  intent?: string;
}

type Digest = string | undefined;

const load = (): Promise<typeof import("../../operations/overseer.ts")> =>
  import("../../operations/overseer.ts");

export function addOverseerCommands(program: Command): void {
  const overseer = addGroup(
    program,
    "overseer",
    "read, allow, answer or waive an outside model's look at a change",
    ["overseer bundle --staged"],
  );
  const add = (usage: string, summary: string, example: string): Command =>
    addCommand(overseer, usage, summary, [`overseer ${example}`]);
  const addForChange = (name: string, summary: string, example: string): Command =>
    withOptions(add(`${name} [digest]`, summary, example), changeOptions()).option(
      "--intent <text>",
      "what the change is meant to do",
    );

  addForChange("bundle", "print all that the overseer would be given", "bundle --staged").action(printBundle);

  add("consent <digest>", "allow exactly this bundle to be sent", "consent DIGEST").action(
    async (digest: string, flags: Flags) =>
      confirm("consent", await (await load()).consent({ digest }), flags),
  );

  addForChange(
    "submit",
    "record a reply, from stdin, that you fetched by hand",
    "submit --model gemini-2.5-pro < reply.txt",
  )
    .requiredOption("--model <id>", "the model that answered", nonEmpty)
    .action(async (digest: Digest, flags: Flags & { model: string }) => {
      const choice = await readBundleChoice(digest, flags);
      confirm("reply", await (await load()).submit(choice, await readReply(), flags.model), flags);
    });

  addForChange("waive", "record that this bundle goes without an overseer", 'waive --why "Under embargo"')
    .requiredOption("--why <reason>", "the reason, for the verdict", nonEmpty)
    .action(async (digest: Digest, flags: Flags & { why: string }) =>
      confirm("waiver", await (await load()).waive(await readBundleChoice(digest, flags), flags.why), flags),
    );
}

async function printBundle(digest: Digest, flags: Flags): Promise<void> {
  const bundle = await (await load()).readBundle(await readBundleChoice(digest, flags));
  if (flags.json) return printJson(bundle);
  // A terminal would obey the control characters in a diff, and could hide part of what is being agreed to.
  process.stdout.write(`${process.stdout.isTTY ? withoutControls(bundle.text) : bundle.text}\n`);
  process.stderr.write(`\nTo allow sending this: proofmark overseer consent ${bundle.digest}\n`);
}

async function readBundleChoice(digest: Digest, flags: Flags): Promise<BundleChoice> {
  return { digest, change: await readSelection(flags), intent: flags.intent };
}

async function readReply(): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write("Paste the reply, then press Ctrl-D.\n");
  const { decodeText } = await import("../../platform/encoding.ts");
  const reply = decodeText(await buffer(process.stdin));
  if (reply === undefined) throw new UsageError("The reply is not text.", "Give it as the model wrote it.");
  return reply;
}

function confirm(recorded: string, digest: string, flags: Flags): void {
  const line = `Recorded the ${recorded} for bundle ${digest}. Run the review again to use it.`;
  print({ recorded, digest }, line, flags);
}

function nonEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return value.trim();
}
