import { Argument, type Command, Option } from "commander";
import type { HooksStatus } from "../../../hooks/git/install.ts";
import { HOOKS, type HookName, STRENGTHS, type Strength } from "../../../hooks/git/script.ts";

interface Flags {
  json?: boolean;
  strength?: Strength;
}

const installer = (): Promise<typeof import("../../../hooks/git/install.ts")> =>
  import("../../../hooks/git/install.ts");

export function addHooksCommands(program: Command): void {
  const hooks = program
    .command("hooks")
    .description("check every commit and push, with git hooks")
    .addHelpText("after", "\nExamples:\n  proofmark hooks install\n  proofmark hooks status");
  const add = (name: string, summary: string, example = ""): Command =>
    hooks
      .command(name)
      .description(summary)
      .option("--json", "print one JSON document and nothing else")
      .addHelpText("after", `\nExamples:\n  proofmark hooks ${name}${example}`);

  add("install", "add pre-commit, commit-msg and pre-push; existing hooks keep running", " --strength warn")
    .addOption(
      new Option("--strength <strength>", "what a failed check does (at first, block)").choices(STRENGTHS),
    )
    .action(async ({ json, strength }: Flags) => {
      const status = await (await installer()).installHooks({ strength });
      print(status, json, describe(status));
      process.exitCode = status.installed ? 0 : 1;
    });
  add("uninstall", "remove them, and put back what was there").action(async ({ json }: Flags) => {
    print(await (await installer()).uninstallHooks(), json, "Proofmark's hooks are removed.");
  });
  add("status", "say whether git runs them in this worktree; exits 1 if not").action(
    async ({ json }: Flags) => {
      const status = await (await installer()).hooksStatus();
      print(status, json, describe(status) + (status.installed ? "" : '\nRun "proofmark hooks install".'));
      process.exitCode = status.installed ? 0 : 1;
    },
  );
  hooks
    .command("run")
    .description("what the hooks call; for a hook manager's own configuration")
    .addArgument(new Argument("<hook>").choices(HOOKS))
    .argument("[arguments...]", "as git gave them")
    .option("--json", "also print whether the hook passed, as JSON")
    .addHelpText("after", '\nExamples:\n  proofmark hooks run commit-msg "$1"')
    .action(async (name: HookName, args: string[], { json }: Flags) => {
      const code = await (await import("./run.ts")).runGitHook(name, args);
      if (json) process.stdout.write(`${JSON.stringify({ version: 1, hook: name, passed: code === 0 })}\n`);
      process.exitCode = code;
    });
}

function print(status: HooksStatus, json: boolean | undefined, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(status, null, 2) : text}\n`);
}

function describe({ hooks, folder }: HooksStatus): string {
  const lines = hooks.map(({ name, state, strength, problem }) => {
    const detail = problem ?? strength;
    return `${name.padEnd(12)}${state}${detail ? ` (${detail})` : ""}`;
  });
  return [...lines, `Git runs the hooks in ${folder}.`].join("\n");
}
