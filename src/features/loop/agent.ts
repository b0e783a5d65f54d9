// The agent that is already at work can be the builder. It is never started: it is set a task, and hands the item in.
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import type { Finding } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import { bullets, paragraphs } from "../../core/markdown.ts";
import type { Task } from "../../core/task.ts";
import { clip, listSome } from "../../core/text.ts";
import { queueOf } from "../../models/agent-tasks.ts";
import { findAnswer } from "../../models/reply-json.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { judge } from "../../pipeline/judge.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { snapshotWorkingCode } from "../../platform/git/code-tree.ts";
import { featureCommand } from "../commands.ts";
import type { BacklogItem } from "../formats.ts";
import {
  findOffLimits,
  isUntouched,
  judgeOptionsFor,
  outcomeOfHandover,
  outcomeOfVerdict,
} from "./attempt.ts";
import { HANDOVER_SCHEMA, type Handover, handoverFileOf, readHandover } from "./handover.ts";
import { refuseStrayFiles } from "./item-files.ts";
import type { ItemInProgress } from "./journal.ts";
import type { ItemOutcome, LoopContext, LoopPause } from "./loop-context.ts";
import { buildPrompt } from "./prompt.ts";

const MOST_HAND_INS = 5;
const MOST_FINDINGS = 20;
const LONGEST_DETAIL = 1500;

/** Judges what the agent has handed in. Until that passes, or has failed too often, the agent is asked again. */
export async function attemptWithAgent(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<ItemOutcome> {
  await collectReply(session, work);
  const handover = readHandover(session.feature);
  if (!handover) return setTask(session, item, work);
  const outcome = outcomeOfHandover(handover) ?? (await judgeHandIn(session, item, work, handover));
  if (outcome.kind !== "setback") return outcome;

  const handIn = digest(await snapshotWorkingCode(session.repository), handover);
  work.handIns = [...new Set([...(work.handIns ?? []), handIn])];
  if (work.handIns.length >= MOST_HAND_INS) {
    return { kind: "blocked", reason: `It was handed in ${MOST_HAND_INS} times. ${outcome.reason}` };
  }
  work.setback = outcome.reason;
  return setTask(session, item, work);
}

/** A reply to the task is another way to write the handover. */
async function collectReply({ feature, repository }: LoopContext, work: ItemInProgress): Promise<void> {
  const queue = queueOf(repository);
  const reply = queue.replyTo(taskIdOf(work.key));
  const answer = reply === undefined ? undefined : findAnswer(reply, "files");
  if (answer?.kind === "usable")
    await writeAtomically(handoverFileOf(feature), JSON.stringify(answer.value, null, 2));
  await queue.clearForBuilding();
}

async function setTask(
  { feature, repository }: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<LoopPause> {
  const id = taskIdOf(work.key);
  const ending = paragraphs(
    `Instead of writing that file, you may give the same JSON to \`proofmark task submit ${id}\`.`,
    `Then run \`${featureCommand("next", feature)}\`. It runs the gates, and either commits the item and gives the ` +
      "next brief, or says what to fix.",
  );
  const prompt = buildPrompt(feature, item, work.setback, ending);
  const task: Task = { id, kind: "build", pass: work.key, cycle: 1, prompt, schema: HANDOVER_SCHEMA };
  await queueOf(repository).post(task);
  return { kind: "paused", status: "waiting", reason: "your agent is to build it", task };
}

async function judgeHandIn(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
  handover: Handover,
): Promise<ItemOutcome> {
  const setback = (reason: string): ItemOutcome => ({ kind: "setback", reason });
  // The user may waive a finding while the item is in hand.
  const forbidden = (await findOffLimits(session, work)).filter((file) => file !== WAIVERS_FILE);
  if (forbidden.length > 0) {
    return setback(
      `An item may not change ${listSome(forbidden)}. Undo that, or have the user commit it apart.`,
    );
  }
  if (await isUntouched(session, work)) {
    return setback(
      'Nothing has changed since HEAD. If you committed the work, take that back with "git reset --soft".',
    );
  }
  await refuseStrayFiles(session, work);
  session.say(`${item.id} ${item.title}: judging.`);
  const verdict = await judge({ ...judgeOptionsFor(session, item, work), inFixLoop: true });
  if (verdict.status !== "fail") return outcomeOfVerdict(session, item, verdict, handover);
  const blocking = verdict.findings.filter((finding) => finding.blocking);
  return setback(
    paragraphs("The gates blocked it.", bullets(blocking.slice(0, MOST_FINDINGS).map(describe))),
  );
}

function describe({ id, gate, file, line, issue, suggestion, detail }: Finding): string {
  const said = `${file}${line > 0 ? `:${line}` : ""} (${gate}, ${id}): ${issue} ${suggestion}`;
  return detail ? `${said}\n${clip(detail, LONGEST_DETAIL)}` : said;
}
