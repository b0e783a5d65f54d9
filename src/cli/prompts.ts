// Whether a person is there is observed, never assumed. With nobody there, no question waits.
import { whyUnattended } from "../platform/environment.ts";

export function canAsk(): boolean {
  return whyUnattended() === undefined;
}

/** The answer, trimmed. Undefined when nobody is there, or the person leaves with Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string | undefined> {
  if (!canAsk() || process.stdin.readableEnded) return undefined;
  const { createInterface } = await import("node:readline");
  // Questions go to stderr, so that stdout holds only the command's result.
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once("close", () => resolve(undefined));
    terminal.question(`${question} `, resolve);
  });
  terminal.close();
  if (answer === undefined) process.stderr.write("\n");
  return answer?.trim();
}

/** True only when a person says yes. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`)) ?? "");
}
