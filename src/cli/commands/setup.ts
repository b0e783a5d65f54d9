import type { Command } from "commander";
import type { DoctorCheckResult } from "../../operations/setup/doctor.ts";
import { addCommand, repeatable } from "../command.ts";
import { type JsonFlag, printRendered } from "../print.ts";
import { canAsk, confirm } from "../prompts.ts";
import { styleFor } from "../terminal.ts";

interface DoctorFlags extends JsonFlag {
  check?: string[];
  fix?: boolean;
}

export function addSetupCommands(program: Command): void {
  addCommand(
    program,
    "init",
    "guard this repository: a settings file, git hooks and, if asked, your agent's hooks",
    ["init", "init --agent claude"],
  )
    .option(
      "--agent <host>",
      "also set up claude, codex, gemini, cursor, opencode or copilot; may be repeated",
      repeatable,
    )
    .action(runInit);
  addCommand(program, "doctor", "check the set-up, and say how to fix it", [
    "doctor",
    "doctor --check hooks --fix",
  ])
    .option("--check <id>", "only this check; may be repeated", repeatable)
    .option("--fix", "carry out the remedies that write only to this repository")
    .action(runDoctor);
}

async function runInit({ agent, json }: JsonFlag & { agent?: string[] }): Promise<void> {
  const [{ init }, { renderInit }] = await Promise.all([
    import("../../operations/setup/init.ts"),
    import("../../operations/setup/render.ts"),
  ]);
  const result = await init({ agents: agent });
  printRendered(result, () => renderInit(result, styleFor(process.stdout)), { json });
}

async function runDoctor({ check, fix, json }: DoctorFlags): Promise<void> {
  const [{ doctor }, { renderChecks }] = await Promise.all([
    import("../../operations/setup/doctor.ts"),
    import("../../operations/setup/render.ts"),
  ]);
  const mayRepair = async (checks: readonly DoctorCheckResult[]): Promise<boolean> => {
    if (fix || json || !canAsk()) return fix === true;
    const commands = checks.flatMap(({ fixable, remedy }) => (fixable && remedy?.command) || []);
    return confirm(`Repair the set-up with: ${commands.join("; ")}?`);
  };
  const checks = await doctor({ only: check, mayRepair });
  printRendered({ checks }, () => renderChecks(checks, styleFor(process.stdout)), { json });
  process.exitCode = checks.some(({ status, healed }) => status === "fail" || healed === false) ? 1 : 0;
}
