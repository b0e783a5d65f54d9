// Decisions that are the user's alone. The agent may propose one; the host puts it to the user.
import {
  acceptedContent,
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { messageOf } from "../core/errors.ts";
import { rejectFinding, showFinding } from "../operations/findings/findings.ts";
import { unblock } from "../operations/unblock.ts";
import { REJECTION_REASONS } from "../state/ledger/entry.ts";
import { cwd, toolError, toolResult } from "./tool-result.ts";

const why = z.string().min(1).describe("The explanation, which the user reads and which is recorded.");
const consent = z.object({ agree: z.boolean() });

export function addConsentTools(server: McpServer): void {
  server.registerTool(
    "reject_finding",
    {
      description: "Asks the user to waive a finding that you believe is wrong.",
      inputSchema: z.strictObject({ cwd, id: z.string(), reason: z.enum(REJECTION_REASONS), why }),
    },
    async (rejection, context) => {
      const finding = await showFinding(rejection).catch(messageOf);
      if (typeof finding === "string") return toolError(finding);
      const question = `Waive "${finding.issue}" in ${finding.file} as ${rejection.reason}? The agent says: ${rejection.why}`;
      return withConsent(question, context, () => rejectFinding(rejection));
    },
  );
  server.registerTool(
    "unblock",
    { description: "Asks the user to lift this branch's halt.", inputSchema: z.strictObject({ cwd, why }) },
    (options, context) =>
      withConsent(`Lift Proofmark's halt? The agent says: ${options.why}`, context, () => unblock(options)),
  );
}

/** The tool is called twice: first it returns the question, and then it is given the user's answer. */
export async function withConsent(
  message: string,
  { mcpReq: { inputResponses } }: ServerContext,
  act: () => Promise<object>,
): Promise<CallToolResult | InputRequiredResult> {
  if (!inputResponses?.consent) {
    return inputRequired({
      inputRequests: { consent: inputRequired.elicit({ message, requestedSchema: consent }) },
    });
  }
  const hasAgreed = acceptedContent(inputResponses, "consent", consent)?.agree;
  return hasAgreed ? toolResult(act) : toolError("The user did not agree, so nothing was changed.");
}
