import { count } from "../../core/text.ts";
import type { Status, Verdict } from "../../core/verdict.ts";
import { type BacklogItem, nextItem } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import { iterate } from "./iterate.ts";
import type { ItemInProgress } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { readValidBacklog } from "./preconditions.ts";
import { closeStage } from "./stage.ts";

export interface LoopEnd {
  /** "pass" when every item is done, and "fail" when the loop ran its course and some are not. */
  status: Status;
  message: string;
  /** Of the run of the gates that paused the loop. */
  verdict?: Verdict;
}

/** Takes item after item, for at most `limit` iterations. The backlog is read anew before each. */
export async function buildBacklog(
  session: LoopContext,
  resumed: ItemInProgress | undefined,
  limit: number,
): Promise<LoopEnd> {
  const { feature } = session;
  const again = `run "${featureCommand("loop", feature)}" again`;
  const passedOver = new Map<string, string>();
  let work = resumed;
  const pick = (): BacklogItem | undefined => {
    const backlog = readValidBacklog(feature);
    const items = backlog.items.filter(({ id }) => !passedOver.has(id));
    return items.find(({ id }) => id === work?.id) ?? nextItem({ ...backlog, items });
  };

  for (let turns = 0, item = pick(); item && turns < limit; turns++, item = pick()) {
    const turn = await iterate(session, item, work);
    work = turn.kind === "again" ? turn.work : undefined;
    if (turn.kind === "passed-over") passedOver.set(item.id, turn.reason);
    if (turn.kind === "paused") {
      const { status, reason, verdict } = turn;
      const fact = `Item ${item.id} is in the working tree, and ${reason.replace(/\.$/, "")}.`;
      const remedy = status === "waiting" ? 'Answer "proofmark task next"' : "Deal with that";
      return { status, message: `${fact} ${remedy}, then ${again}.`, verdict };
    }
  }

  const { items } = readValidBacklog(feature);
  const done = items.filter(({ status }) => status === "done").length;
  // A commit now would end the work that is still in hand.
  if (!work) await closeStage(session, done === items.length);
  const ending = (status: Status, advice: string): LoopEnd => ({
    status,
    message: `${done} of ${count(items.length, "item")} done. ${advice}`,
  });
  const [breakdown] = passedOver.values();
  if (done === items.length) return ending("pass", `Next: ${featureCommand("next", feature)}`);
  if (breakdown) return ending("error", `${breakdown}. Check the "builder" setting, then ${again}.`);
  if (pick())
    return ending("fail", `The loop reached its limit of ${count(limit, "iteration")}. To go on, ${again}.`);
  const rest = "The rest are blocked, need a person, or depend on one that is.";
  return ending("fail", `${rest} To retry an item, set it to "pending" and ${again}.`);
}
