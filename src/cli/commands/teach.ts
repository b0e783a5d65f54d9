import type { Command } from "commander";
import { addCommand, addGroup } from "../command.ts";
import { type JsonFlag, print } from "../print.ts";

const load = (): Promise<typeof import("../../operations/teach.ts")> => import("../../operations/teach.ts");

export function addTeachingCommands(program: Command): void {
  addCommand(program, "learn [fact]", "keep what the last review learned, or a fact, for later reviews", [
    "learn",
    'learn "The gateway validates every amount"',
  ]).action(async (fact: string | undefined, flags: JsonFlag) => {
    const { file, added } = await (await load()).learn(fact);
    const lines = [`Added to ${file}:`, ...added.map((one) => `- ${one}`), "Check it, then commit it."];
    print({ file, added }, added.length > 0 ? lines.join("\n") : "There is nothing new to keep.", flags);
  });

  const example = "lens promote money";
  const lens = addGroup(program, "lens", "promote a lens that has been on trial", [example]);
  addCommand(lens, "promote <name>", "make a shadow lens a real one", [example])
    .option("--force", "even if its record is too short or too poor")
    .action(async (name: string, flags: JsonFlag & { force?: boolean }) => {
      const { file } = await (await load()).promoteLens(name, flags);
      print({ file }, `Promoted in ${file}. It counts once that is committed to the base.`, flags);
    });
}
