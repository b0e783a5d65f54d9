import type { VerifyToken } from "../stages.ts";
import type { StageClaim, StageFinding } from "./finding.ts";

export interface StageVerification {
  feature: string;
  stage: VerifyToken;
  status: "pass" | "fail" | "error" | "waiting";
  findings: StageFinding[];
  review: {
    status: "done" | "not-run" | "waiting" | "failed";
    /** What was and was not reviewed, and by whom, in a sentence or two. */
    summary: string;
    /** Claims whose quotes are not in their files. They count for nothing. */
    discarded: StageClaim[];
  };
  /** The report's path from the repository's root. Only a pass or a failure has one. */
  report?: string;
  /** Whether the state file holds this result. */
  recorded: boolean;
  warnings: string[];
}
