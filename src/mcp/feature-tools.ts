import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { newFeature } from "../features/new-feature.ts";
import { featureNext } from "../features/next/next.ts";
import { stageExit } from "../features/next/stage-exit.ts";
import { addNote, recordDecision } from "../features/record/notes.ts";
import { completeStage, enterStage } from "../features/record/progress.ts";
import { featureStatus } from "../features/status/status.ts";
import { verifyStage } from "../features/verify/verify.ts";
import { type Jobs, wait } from "./jobs.ts";
import { cwd, READ_ONLY, toolResult } from "./tool-result.ts";

const epic = z.string().optional().describe("The epic that the feature is in.");
const named = { cwd, epic, feature: z.string() };
const staged = { ...named, stage: z.string().describe("As feature_next gives it.") };

export function addFeatureTools(server: McpServer, jobs: Jobs): void {
  for (const add of [addGuidingTools, addStageTools, addRemarkTools]) add(server, jobs);
}

function addGuidingTools(server: McpServer): void {
  server.registerTool(
    "feature_new",
    {
      description: "Starts a feature, under the name that the user gave it. Then call feature_next.",
      inputSchema: z.strictObject({ cwd, epic, name: z.string() }),
    },
    (options) => toolResult(() => newFeature(options)),
  );
  server.registerTool(
    "feature_next",
    {
      description: "Gives the one next step of a feature or an epic. Do what its brief says, then ask again.",
      inputSchema: z.strictObject(named),
      annotations: READ_ONLY,
    },
    (options) => toolResult(() => featureNext(options)),
  );
  server.registerTool(
    "feature_status",
    {
      description:
        "Lists features and epics. Given a feature, follows each requirement to a commit and a receipt.",
      inputSchema: z.strictObject(named).partial(),
      annotations: READ_ONLY,
    },
    (options) => toolResult(() => featureStatus(options)),
  );
}

function addStageTools(server: McpServer, jobs: Jobs): void {
  server.registerTool(
    "feature_enter",
    { description: "Starts a stage, as state-enter does.", inputSchema: z.strictObject(staged) },
    (options) => toolResult(() => enterStage(options)),
  );
  server.registerTool(
    "feature_complete",
    {
      description: "Completes and commits a stage, once the user has approved its draft. Says what follows.",
      inputSchema: z.strictObject(staged),
    },
    (options) =>
      toolResult(async () => ({ ...(await completeStage(options)), ...(await stageExit(options)) })),
  );
  server.registerTool(
    "feature_verify",
    {
      description:
        'Checks a complete stage and has it reviewed. On "waiting", answer the tasks and call it again.',
      inputSchema: z.strictObject({ ...staged, wait }),
    },
    ({ wait: seconds, ...options }, context) =>
      jobs.start((signal) => verifyStage({ ...options, signal }), seconds, context),
  );
}

function addRemarkTools(server: McpServer): void {
  server.registerTool(
    "feature_note",
    {
      description: "Leaves a note for later stages.",
      inputSchema: z.strictObject({ ...named, note: z.string() }),
    },
    (options) => toolResult(() => addNote(options)),
  );
  server.registerTool(
    "feature_decision",
    {
      description: "Records a question that can wait for a later stage, or settles one.",
      inputSchema: z.strictObject({
        ...named,
        question: z.string(),
        status: z.enum(["open", "addressed", "dismissed"]).default("open"),
      }),
    },
    (options) => toolResult(() => recordDecision(options)),
  );
}
