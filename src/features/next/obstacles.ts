// What a feature waits for besides its author: tasks, blocked items and people.
import { bullets, paragraphs, section } from "../../core/markdown.ts";
import type { Task } from "../../core/task.ts";
import { countWaitingTasks, nextTasks } from "../../models/agent-tasks.ts";
import { backlogFileOf, isCommitted, readBacklog } from "../backlog.ts";
import { confirmCommand } from "../commands.ts";
import { criteriaOf } from "../evidence/criteria.ts";
import { repoPath } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";

export interface Obstacles {
  /** Those that await the agent. */
  tasks: Pick<Task, "id" | "kind" | "pass">[];
  /** The items that are blocked, or that wait for a person. */
  blocked: { id: string; title: string; reason: string }[];
}

export async function findObstacles(
  feature: Feature,
  isBuilding: boolean,
): Promise<Obstacles & { text: string }> {
  const { project } = feature;
  const waiting =
    (await countWaitingTasks(project.repository)) > 0
      ? await nextTasks({ cwd: project.root })
      : { tasks: [] };
  const tasks = waiting.tasks.map(({ id, kind, pass }) => ({ id, kind, pass }));
  const blocked = ((isBuilding && readBacklog(feature)?.items) || [])
    .filter(({ status, needsHuman }) => status === "blocked" || (needsHuman && status !== "done"))
    .map((item) => ({ id: item.id, title: item.title, reason: reasonOf(feature, item) }));
  const reviews = tasks
    .filter(({ kind }) => kind !== "build")
    .map(({ id, kind, pass }) => `${id}: ${kind}, ${pass}`);
  const text = paragraphs(
    section(
      "Tasks that wait for an answer",
      bullets(reviews),
      reviews.length > 0 &&
        "`proofmark task next` prints them. Have a fresh reader answer each, hand the reply to " +
          "`proofmark task submit ID`, and edit nothing meanwhile.",
    ),
    section(
      "Items that wait: tell the user",
      bullets(blocked.map(({ id, title, reason }) => `${id} ${title}: ${reason}`)),
    ),
  );
  return { tasks, blocked, text };
}

function reasonOf(feature: Feature, item: BacklogItem): string {
  const confirm = `\`${confirmCommand(feature, item.id)}\``;
  if (isCommitted(item)) {
    const open = criteriaOf(item).flatMap(({ needs, text }) => (needs === "judgement" ? `"${text}"` : []));
    return `It is committed. A person must check ${open.join(" and ")}, and run ${confirm} at a terminal.`;
  }
  const why = item.blockedReason ? `${item.blockedReason} ` : "";
  if (item.needsHuman) return `${why}A person must do it, and run ${confirm} at a terminal.`;
  const backlog = repoPath(feature.project, backlogFileOf(feature));
  return `${why}To have it tried again, deal with the cause and set its status to "pending" in ${backlog}.`;
}
