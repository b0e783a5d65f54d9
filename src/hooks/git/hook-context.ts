import type { Verdict } from "../../core/verdict.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { StagedRun } from "./staged-run.ts";

/** What a hook is given by the command that starts it. */
export interface HookContext {
  repository: Repository;
  /** Judges, and shows progress meanwhile. */
  judge(options: JudgeOptions): Promise<Verdict>;
  /** As `judge` on the staged change, by a run that goes on in the background after `budget` seconds. */
  judgeStaged(budget: number): Promise<StagedRun>;
  report(verdict: Verdict): Promise<void>;
  say(sentence: string): void;
}

/** Takes git's arguments, and returns the exit code. */
export type GitHook = (context: HookContext, args: readonly string[]) => Promise<number>;
