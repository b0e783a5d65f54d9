import { type Command, Option } from "commander";
import type { CheckResult } from "../../setup/doctor.ts";
import { canAsk, confirm } from "../asking.ts";
import { styleFor } from "../terminal.ts";

const JSON_HELP = "print one JSON document and nothing else";

export function addSetupCommands(program: Command): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(",")];
  program
    .command("init")
    .description("guard this repository: a settings file, git hooks and, if asked, your agent's hooks")
    .addOption(
      new Option("--agent <host>", "also set up claude, codex, gemini or cursor; may be repeated").argParser(
        collect,
      ),
    )
    .option("--json", JSON_HELP)
    .addHelpText("after", "\nExamples:\n  proofmark init\n  proofmark init --agent claude")
    .action(runInit);
  program
    .command("doctor")
    .description("check the set-up, and say how to mend it")
    .addOption(new Option("--check <id>", "only this check; may be repeated").argParser(collect))
    .option("--fix", "carry out the remedies that write only to this repository")
    .option("--json", JSON_HELP)
    .addHelpText("after", "\nExamples:\n  proofmark doctor\n  proofmark doctor --check hooks --fix")
    .action(runDoctor);
}

async function runInit({ agent, json }: { agent?: string[]; json?: boolean }): Promise<void> {
  const [{ init }, { renderInit }] = await Promise.all([
    import("../../setup/init.ts"),
    import("../../setup/render.ts"),
  ]);
  const result = await init({ agents: agent });
  process.stdout.write(
    json ? `${JSON.stringify({ version: 1, ...result })}\n` : renderInit(result, styleFor(process.stdout)),
  );
}

async function runDoctor({
  check,
  fix,
  json,
}: {
  check?: string[];
  fix?: boolean;
  json?: boolean;
}): Promise<void> {
  const [{ doctor }, { renderChecks }] = await Promise.all([
    import("../../setup/doctor.ts"),
    import("../../setup/render.ts"),
  ]);
  const mayRepair = async (checks: readonly CheckResult[]): Promise<boolean> => {
    if (fix || json || !canAsk()) return fix === true;
    const commands = checks.flatMap(({ fixable, remedy }) => (fixable && remedy?.command) || []);
    return confirm(`Repair the set-up with: ${commands.join("; ")}?`);
  };
  const checks = await doctor({ only: check, mayRepair });
  process.stdout.write(
    json ? `${JSON.stringify({ version: 1, checks })}\n` : renderChecks(checks, styleFor(process.stdout)),
  );
  process.exitCode = checks.some(({ status, healed }) => status === "fail" || healed === false) ? 1 : 0;
}
