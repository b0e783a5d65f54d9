import path from "node:path";
import type { Finding } from "../../core/finding.ts";
import { reasonToHalt } from "../../core/repair-risk.ts";
import type { Verdict } from "../../core/verdict.ts";
import { judge } from "../../pipeline/judge.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { Repository } from "../../platform/git/repository.ts";
import { attemptsFile, type FixAttempt, forgetAttempts } from "../../state/fix-attempts.ts";
import { haltFile } from "../../state/halt.ts";
import { attemptFix, editsBetween } from "./attempt.ts";
import { withLoopLock } from "./loop-lock.ts";
import { fixPrompt } from "./prompt.ts";
import { type FixLoopStop, type FixResult, resultOf } from "./result.ts";
import { loadBuilderSettings, resolveFixBase } from "./subject.ts";

export interface FixOptions extends Omit<JudgeOptions, "inFixLoop"> {
  /** Called as the builder starts. `number` counts the branch's attempts since its last pass. */
  onAttempt?: (attempt: { number: number; findings: Finding[] }) => void;
}

/** Has the builder repair the working tree until the change passes or the loop must stop. It never commits. */
export async function fix(options: FixOptions = {}): Promise<FixResult> {
  const repository = await Repository.open(path.resolve(options.cwd ?? "."));
  return withLoopLock(repository, () => repair(repository, options));
}

/** `fix`, for a caller that is the worktree's only loop already. */
export async function repair(repository: Repository, options: FixOptions): Promise<FixResult> {
  const started = performance.now();
  const subject = await resolveFixBase(repository, options.change);
  const { base, baseLabel } = subject;
  const intent = options.intent ?? subject.intent;
  const judgeNow = (): Promise<Verdict> =>
    judge({ ...options, change: { kind: "since", base, baseLabel }, intent, inFixLoop: true });

  const [halts, record] = [haltFile(repository), attemptsFile(repository)];
  const lifts = halts.read().lifted.length;
  const earlier = record.read();
  const attempts: FixAttempt[] = earlier.lifts === lifts ? earlier.attempts : [];
  const save = (): Promise<unknown> => record.update(() => ({ version: 1, attempts, lifts, subject }));

  let verdict = await judgeNow();
  const scope = new Set((await editsBetween(repository, base, verdict.change.tree)).map((edit) => edit.path));
  const finish = (stop?: FixLoopStop): FixResult =>
    resultOf(verdict, attempts, performance.now() - started, stop);
  const halt = async (reason: string): Promise<FixResult> => {
    await halts.update((state) => ({ ...state, halted: state.halted ?? reason }));
    return finish({ status: "halted", reason });
  };

  while (verdict.status === "fail" || verdict.status === "halted") {
    const reason = halts.read().halted ?? reasonToHalt(attempts);
    if (reason) return halt(reason);
    if (verdict.status === "halted") break;

    const builder = await loadBuilderSettings(repository, base, options);
    const findings = verdict.findings.filter((finding) => finding.blocking);
    for (const { file } of findings) scope.add(file);
    options.onAttempt?.({ number: attempts.length + 1, findings });
    const prompt = fixPrompt({ findings, intent, scope: [...scope], attempts });
    const request = { builder, prompt, base, scope, signal: options.signal };
    const { attempt, failure, violation } = await attemptFix(repository, request);

    // A builder that is merely logged out has tried nothing, and must not bring the branch nearer a halt.
    if (!failure || attempt.edits.length > 0) attempts.push(attempt);
    await save();
    if (violation) return halt(`the builder ${violation}`);
    if (failure) return finish({ status: "error", reason: `the builder ${failure}` });

    if (attempt.after !== verdict.change.tree) verdict = await judgeNow();
    attempt.failed = verdict.gates.filter((row) => row.result === "FAIL").map((row) => row.gate);
    await save();
  }
  if (verdict.passed) forgetAttempts(repository);
  return finish();
}
