import { quote } from "../core/shell.ts";
import type { Command } from "./process/run.ts";

/** Fills `{files}` and `{report}` in a user's command. No file name is ever read by the shell. */
export function withPlaceholders(
  command: Command,
  { files, report }: { files: string[]; report: string },
): Command {
  if (typeof command === "string") {
    return command.replace(/\{(files|report)\}/g, (_, name) =>
      (name === "files" ? files : [report]).map(quote).join(" "),
    );
  }
  return command.flatMap((word) => (word === "{files}" ? files : word.replaceAll("{report}", () => report)));
}
