// pre-commit judges in a second process, so that when its budget ends the tests go on and need not start again.
import { hasPostponedTool } from "../../core/policy.ts";
import type { ProgressEvent, Verdict } from "../../core/verdict.ts";
import { judge } from "../../pipeline/judge.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { Repository } from "../../platform/git/repository.ts";
import { lowerPriority, startDetached } from "../../platform/process/detached.ts";
import { recordBackgroundRun } from "../../state/background-runs.ts";

const change = { kind: "staged" } as const;

type Message = { event: ProgressEvent } | { verdict: Verdict };

export interface StagedRun {
  /** What is decided so far, if the run is still going. */
  verdict: Verdict;
  isGoingOn: boolean;
}

/** Waits `budget` seconds for the run. It then goes on, unless the commit is refused. */
export async function judgeStaged(budget: number, options: JudgeOptions): Promise<StagedRun> {
  const askedAt = Date.now();
  const child = startDetached(["hooks", "run", "pre-commit", "second-process"]);
  try {
    const ending = await listenTo(child, askedAt + budget * 1000, options);
    options.signal?.throwIfAborted();
    if (typeof ending === "object") return { verdict: ending, isGoingOn: false };
    if (ending === "failed") {
      // Whatever stopped the other process, such as a wrong configuration, is met and reported here.
      return { verdict: await judge({ ...options, change, timeLimit: budget }), isGoingOn: false };
    }
    const verdict = await judge({ signal: options.signal, change, askedAt, timeLimit: 0 });
    const isGoingOn = verdict.status === "waiting" && hasPostponedTool(verdict.gates);
    if (isGoingOn) {
      await recordBackgroundRun(await Repository.open("."), verdict.change);
      await new Promise((resolve) => child.send("go on", resolve));
    }
    return { verdict, isGoingOn };
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}

function listenTo(
  child: ReturnType<typeof startDetached>,
  deadline: number,
  { signal, onProgress }: JudgeOptions,
): Promise<Verdict | "late" | "failed"> {
  return new Promise((resolve) => {
    for (const ending of ["error", "disconnect"]) child.on(ending, () => resolve("failed"));
    signal?.addEventListener("abort", () => resolve("failed"));
    child.on("message", (message: Message) => {
      if ("verdict" in message) return resolve(message.verdict);
      onProgress?.(message.event);
      // Only now has it read the index, which git changes as soon as the hook returns.
      if (message.event.kind === "planned")
        setTimeout(resolve, Math.max(0, deadline - Date.now()), "late").unref();
    });
  });
}

/** The second process. It ends with the hook, unless the hook has told it to go on. */
export async function serveStagedRun(interrupted: AbortSignal): Promise<void> {
  const abandoned = new AbortController();
  let isBackground = false;
  const send = (message: Message): Promise<unknown> =>
    new Promise((resolve) => process.send?.(message, resolve));
  process.on("message", () => {
    isBackground = true;
    lowerPriority();
  });
  process.once("disconnect", () => isBackground || abandoned.abort());
  try {
    const verdict = await judge({
      change,
      timeLimit: Number.POSITIVE_INFINITY,
      isBackground: () => isBackground,
      signal: AbortSignal.any([interrupted, abandoned.signal]),
      onProgress: (event) => void send({ event }),
    });
    await send({ verdict });
  } finally {
    if (process.connected) process.disconnect();
  }
}
