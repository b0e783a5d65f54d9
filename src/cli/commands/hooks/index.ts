import { Argument, type Command, Option } from "commander";
import type { HooksStatus } from "../../../hooks/git/install.ts";
import { HOOKS, type HookName, type HookStrength, STRENGTHS } from "../../../hooks/git/script.ts";
import { addCommand, addGroup } from "../../command.ts";
import { type JsonFlag, print, printJson } from "../../print.ts";

interface Flags extends JsonFlag {
  strength?: HookStrength;
}

const installer = (): Promise<typeof import("../../../hooks/git/install.ts")> =>
  import("../../../hooks/git/install.ts");

export function addHooksCommands(program: Command): void {
  const hooks = addGroup(program, "hooks", "check every commit and push, with git hooks", [
    "hooks install",
    "hooks status",
  ]);
  const add = (name: string, summary: string, example = ""): Command =>
    addCommand(hooks, name, summary, [`hooks ${name}${example}`]);

  add("install", "add pre-commit, commit-msg and pre-push; existing hooks keep running", " --strength warn")
    .addOption(
      new Option("--strength <strength>", "what a failed check does (at first, block)").choices(STRENGTHS),
    )
    .action(async ({ json, strength }: Flags) => {
      const status = await (await installer()).installHooks({ strength });
      print(status, describe(status), { json });
      process.exitCode = status.installed ? 0 : 1;
    });
  add("uninstall", "remove them, and put back what was there").action(async ({ json }: Flags) => {
    print(await (await installer()).uninstallHooks(), "Proofmark's hooks are removed.", { json });
  });
  add("status", "say whether git runs them in this worktree; exits 1 if not").action(
    async ({ json }: Flags) => {
      const status = await (await installer()).hooksStatus();
      print(status, describe(status) + (status.installed ? "" : '\nRun "proofmark hooks install".'), {
        json,
      });
      process.exitCode = status.installed ? 0 : 1;
    },
  );
  add("run", "what the hooks call; for a hook manager's own configuration", ' commit-msg "$1"')
    .addArgument(new Argument("<hook>").choices(HOOKS))
    .argument("[arguments...]", "as git gave them")
    .action(async (name: HookName, args: string[], { json }: Flags) => {
      const code = await (await import("./run.ts")).runGitHook(name, args);
      if (json) printJson({ hook: name, passed: code === 0 });
      process.exitCode = code;
    });
}

function describe({ hooks, folder }: HooksStatus): string {
  const lines = hooks.map(({ name, state, strength, problem }) => {
    const detail = problem ?? strength;
    return `${name.padEnd(12)}${state}${detail ? ` (${detail})` : ""}`;
  });
  return [...lines, `Git runs the hooks in ${folder}.`].join("\n");
}
