import type { Verdict } from "../../core/verdict.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import type { Repository } from "../../platform/git/repository.ts";

/** What a hook is given by the command that starts it. */
export interface HookContext {
  repository: Repository;
  /** Judges, and shows progress meanwhile. */
  judge(options: JudgeOptions): Promise<Verdict>;
  report(verdict: Verdict): Promise<void>;
  say(sentence: string): void;
}

/** Takes git's arguments, and returns the exit code. */
export type GitHook = (context: HookContext, args: readonly string[]) => Promise<number>;
