import type { GitHook, HookContext } from "../../../hooks/git/hook-context.ts";
import { reclaimHooks } from "../../../hooks/git/install.ts";
import type { HookName } from "../../../hooks/git/script.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { renderText } from "../../../reports/text.ts";
import { untilInterrupted } from "../../interrupt.ts";
import { say } from "../../print.ts";
import { startProgress } from "../../progress/index.ts";
import { styleFor } from "../../terminal.ts";

const LOADERS: Record<HookName, () => Promise<GitHook>> = {
  "pre-commit": async () => (await import("../../../hooks/git/pre-commit.ts")).preCommit,
  "commit-msg": async () => (await import("../../../hooks/git/commit-msg.ts")).commitMsg,
  "pre-push": async () => (await import("../../../hooks/git/pre-push.ts")).prePush,
};

/** Everything goes to stderr, since the stdout of "git push --porcelain" is read by programs. */
export async function runGitHook(name: HookName, args: readonly string[]): Promise<number> {
  const { stderr } = process;
  if (name === "pre-commit" && args[0] === "second-process" && process.send) {
    await untilInterrupted((await import("../../../hooks/git/staged-run.ts")).serveStagedRun);
    return 0;
  }
  const [repository, hook] = await Promise.all([Repository.open("."), LOADERS[name]()]);
  for (const reclaimed of await reclaimHooks(repository)) {
    say(`Another tool had replaced the ${reclaimed} hook. From now on both run.`);
  }
  return untilInterrupted((signal) => {
    const context: HookContext = {
      repository,
      say,
      async judge(options) {
        const { judge } = await import("../../../pipeline/judge.ts");
        const progress = startProgress(stderr);
        return judge({ ...options, signal, onProgress: progress.onEvent }).finally(progress.stop);
      },
      async judgeStaged(budget) {
        const { judgeStaged } = await import("../../../hooks/git/staged-run.ts");
        const progress = startProgress(stderr);
        return judgeStaged(budget, { signal, onProgress: progress.onEvent }).finally(progress.stop);
      },
      async report(verdict) {
        stderr.write(renderText(verdict, styleFor(stderr)));
      },
    };
    return hook(context, args);
  });
}
