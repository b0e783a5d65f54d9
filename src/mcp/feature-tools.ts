import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { explanationOf } from "../core/errors.ts";
import { confirmationQuestion, confirmItem } from "../features/evidence/confirm.ts";
import { newFeature } from "../features/new-feature.ts";
import { advanceFeature } from "../features/next/advance.ts";
import { featureNext } from "../features/next/next.ts";
import { stageExit } from "../features/next/stage-exit.ts";
import { addNote, recordDecision } from "../features/record/notes.ts";
import { setFeaturePaused } from "../features/record/pause.ts";
import { completeStage, enterStage } from "../features/record/progress.ts";
import { featureStatus } from "../features/status/status.ts";
import { verifyStage } from "../features/verify/verify.ts";
import { withConsent } from "./consent-tools.ts";
import { type Jobs, wait } from "./jobs.ts";
import { cwd, READ_ONLY, toolError, toolResult } from "./tool-result.ts";

const epic = z.string().optional().describe("The epic that the feature is in.");
const named = { cwd, epic, feature: z.string() };
const staged = { ...named, stage: z.string().describe("As feature_next gives it.") };

export function addFeatureTools(server: McpServer, jobs: Jobs): void {
  for (const add of [addGuidingTools, addUserTools, addStageTools, addRemarkTools]) add(server, jobs);
}

function addGuidingTools(server: McpServer, jobs: Jobs): void {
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
      description:
        "Checks and commits what is ready in a feature or an epic, be it a document or an item that you built, and " +
        "gives the one next step. Do what its brief says, and call this again where it says to run `feature next`.",
      inputSchema: z.strictObject({
        ...named,
        dryRun: z.boolean().optional().describe("Change nothing."),
        wait,
      }),
    },
    ({ wait: seconds, dryRun, ...options }, context) =>
      jobs.start(
        (signal, onStep) => (dryRun ? featureNext(options) : advanceFeature({ ...options, signal, onStep })),
        seconds,
        context,
      ),
  );
  server.registerTool(
    "feature_status",
    {
      description:
        "Lists features and epics. Given a feature, runs its tests and gives each requirement's evidence.",
      inputSchema: z.strictObject({ ...named, feature: named.feature.optional(), wait }),
      annotations: READ_ONLY,
    },
    ({ wait: seconds, ...options }, context) =>
      jobs.start((signal) => featureStatus({ ...options, signal }), seconds, context),
  );
}

function addUserTools(server: McpServer): void {
  server.registerTool(
    "feature_pause",
    {
      description: "Pauses a feature, or takes it up again, when the user asks for that.",
      inputSchema: z.strictObject({ ...named, paused: z.boolean() }),
    },
    ({ paused, ...options }) => toolResult(() => setFeaturePaused(options, paused)),
  );
  server.registerTool(
    "feature_confirm",
    {
      description: "Asks the user to confirm the criteria of an item that no test can show.",
      inputSchema: z.strictObject({
        ...named,
        item: z.string(),
        why: z.string().describe("How the user checks them."),
      }),
    },
    async (options, context) => {
      try {
        const question = `${await confirmationQuestion(options)} This will be recorded as how: ${options.why}`;
        return await withConsent(question, context, () => confirmItem(options));
      } catch (error) {
        return toolError(explanationOf(error));
      }
    },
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
