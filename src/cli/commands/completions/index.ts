import { Argument, type Command } from "commander";
import { jsonOption } from "../../command.ts";
import { type JsonFlag, printRendered } from "../../print.ts";

const SHELLS = {
  bash: async () => (await import("./bash.ts")).bash,
  zsh: async () => (await import("./zsh.ts")).zsh,
  fish: async () => (await import("./fish.ts")).fish,
};

export function addCompletionsCommand(program: Command): void {
  program
    .command("completions")
    .description("print a script that makes Tab complete in your shell")
    .addArgument(new Argument("<shell>", "the shell to write for").choices(Object.keys(SHELLS)))
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `
Examples:
  eval "$(proofmark completions bash)"    in ~/.bashrc
  eval "$(proofmark completions zsh)"     in ~/.zshrc, after compinit
  proofmark completions fish | source     in ~/.config/fish/config.fish`,
    )
    .action(async (shell: keyof typeof SHELLS, flags: JsonFlag) => {
      const [{ completionsOf: placesOf }, write] = await Promise.all([import("./tree.ts"), SHELLS[shell]()]);
      const run = program.commands.find((command) => command.name() === "run");
      const script = write(placesOf(program, run));
      printRendered({ shell, script }, () => script, flags);
    });
}
