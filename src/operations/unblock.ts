import { UsageError } from "../core/errors.ts";
import { Repository } from "../platform/git/repository.ts";
import { haltFile, liftHalt } from "../state/halt.ts";

/** Lets the current branch's halted review go on. Open findings stay open. `lifted` is false if it was not halted. */
export async function unblock({
  cwd = ".",
  why,
}: {
  cwd?: string;
  why: string;
}): Promise<{ lifted: boolean }> {
  // A caller in plain JavaScript may leave it out.
  const reason = why?.trim();
  if (!reason) throw new UsageError("Lifting a halt needs a reason.", "Say what was decided, with --why.");
  const file = haltFile(await Repository.open(cwd));
  if (!file.read().halted) return { lifted: false };
  await file.update((halt) => liftHalt(halt, reason, new Date().toISOString()));
  return { lifted: true };
}
