// The two ways to review a case: Proofmark's own, and the plain request that it has to beat.
import * as z from "zod";
import type { Finding } from "../../core/finding.ts";
import { maskerFor, textsOf } from "../../core/secrets/mask.ts";
import { isAtLeast, SEVERITIES } from "../../core/severity.ts";
import type { Task } from "../../core/task.ts";
import type { Verdict } from "../../core/verdict.ts";
import { withModelClient } from "../../models/client.ts";
import type { TokenCounts } from "../../models/model.ts";
import { parseReply } from "../../models/replies.ts";
import { fenced, taskIdOf } from "../../models/task-prompt.ts";
import { judge } from "../../pipeline/judge.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { prepare } from "../../pipeline/prepare.ts";
import { contextFor, type PipelineRun } from "../../pipeline/run-gate.ts";
import type { EvalFinding } from "./score.ts";

export type CaseOutcome =
  { kind: "reviewed"; findings: EvalFinding[] } | { kind: "waiting" } | { kind: "failed"; cause: string };

/** `cost` is that of this run alone. */
interface Attempt {
  outcome: CaseOutcome;
  cost?: { calls: number; tokens: TokenCounts };
}

export const ARMS = { review: runReview, baseline: askPlainly };
export type Arm = keyof typeof ARMS;

async function runReview(options: JudgeOptions): Promise<Attempt> {
  const verdict = await judge({ ...options, only: ["review"] });
  return { outcome: outcomeOf(verdict), cost: verdict.review };
}

function outcomeOf({ gates, findings, review }: Verdict): CaseOutcome {
  const row = gates.find(({ gate }) => gate === "review");
  if (row?.result === "WAITING") return { kind: "waiting" };
  if (!review || row?.faults?.length || row?.result === "ERROR") {
    return { kind: "failed", cause: row?.faults?.join(" ") || row?.reason || "The review did not run." };
  }
  return { kind: "reviewed", findings: findings.filter(({ gate }) => gate === "review").map(remarkOf) };
}

function remarkOf({ file, line, severity, issue, blocking, claims = [], places = [] }: Finding): EvalFinding {
  const also = [...claims.map((claim) => ({ file, ...claim })), ...places]
    .filter((place) => place.file !== file || place.line !== line)
    .map((place) => ({ file: place.file, line: place.line }));
  return { file, line, also, severity, issue, blocking };
}

const REQUEST = "Review this change. You may read the repository, which has the change applied.";

const FORMAT = `Reply with one JSON object: {"findings": [{"file", "line", "severity", "issue"}]}. "file" is a path from the
repository's root, and "line" a line of its new version. A finding may list further places in "also": [{"file", "line"}].
"severity" runs from P0, the gravest, to P3. P0 and P1 block the change.`;

const place = { file: z.string(), line: z.number() };
const plainReply = z.object({
  findings: z.array(
    z.object({
      ...place,
      also: z.array(z.object(place)).optional(),
      severity: z.enum(SEVERITIES),
      issue: z.string(),
    }),
  ),
});
const { $schema: _dialect, ...schema } = z.toJSONSchema(plainReply);

/** One request with no advice on how to review. Nothing in the reply is verified, merged or dropped. */
async function askPlainly(options: JudgeOptions): Promise<Attempt> {
  const { run } = await prepare(options);
  const task = await plainTask(run);
  const context = contextFor(run, { gate: "review", after: [] }, run.change, new Set());
  return withModelClient(run.change, context, async (client) => {
    const answer = await client.ask(task, (reply) => parseReply(plainReply, reply, "findings"));
    if (answer.kind !== "answered") return { outcome: answer, cost: client.usage };
    const findings = answer.value.findings.map((finding) => ({
      ...finding,
      blocking: isAtLeast(finding.severity, "P1"),
    }));
    return { outcome: { kind: "reviewed", findings }, cost: client.usage };
  });
}

async function plainTask({ repository, change }: PipelineRun): Promise<Task> {
  const paths = change.files.flatMap(({ path, before }) => [path, before?.path ?? path]);
  const flags = ["--no-ext-diff", "--no-textconv", "--no-color", "--unified=3"];
  const diff = await repository.gitText(["diff", ...flags, change.base, change.tree, "--", ...paths], {
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  const intent = change.intent ? [fenced("The author's description", change.intent)] : [];
  const masked = maskerFor(textsOf(change))(diff);
  const prompt = [REQUEST, ...intent, fenced("The diff", masked), FORMAT].join("\n\n");
  return { id: taskIdOf(prompt), kind: "baseline", pass: "baseline", cycle: 1, prompt, schema };
}
