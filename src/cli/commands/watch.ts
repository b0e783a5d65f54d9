import type { Command } from "commander";
import { explanationOf } from "../../core/errors.ts";
import { withoutPostponed } from "../../core/policy.ts";
import type { WatchEvent } from "../../operations/watch.ts";
import { lowerPriority } from "../../platform/process/detached.ts";
import { addGroup } from "../command.ts";
import { InterruptedError, untilInterrupted } from "../interrupt.ts";
import { writeVerdict } from "../output.ts";
import { type JsonFlag, say } from "../print.ts";

export function addWatchCommand(program: Command): void {
  addGroup(program, "watch", "judge the uncommitted work whenever it settles, with no model", [
    "watch",
    "watch --json",
  ])
    .option("--json", "print each verdict as one line of JSON")
    .action(async (flags: JsonFlag) => {
      const { watch } = await import("../../operations/watch.ts");
      lowerPriority();
      say("Watching for edits. Ctrl-C ends this.");
      await untilInterrupted((signal) =>
        watch({ signal, onEvent: (event) => signal.aborted || show(event, flags) }),
      ).catch((error: unknown) => error instanceof InterruptedError || Promise.reject(error));
    });
}

function show(event: WatchEvent, { json }: JsonFlag): void {
  if (event.kind === "started") say(`Judging the work as of ${new Date().toLocaleTimeString()}.`);
  else if (event.kind === "outdated") say("An edit has outdated that run, so it was dropped.");
  else if (event.kind === "refused") say(explanationOf(event.error));
  else if (json) process.stdout.write(`${JSON.stringify(event.verdict)}\n`);
  else void writeVerdict(withoutPostponed(event.verdict), {});
}
