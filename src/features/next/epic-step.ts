import fs from "node:fs";
import path from "node:path";
import { paragraphs, section } from "../../core/markdown.ts";
import { readManifest } from "../epic/manifest.ts";
import { type EpicProgress, readEpicProgress } from "../epic/progress.ts";
import { repoPath } from "../files.ts";
import { featureAt } from "../locate.ts";
import type { FeatureProject } from "../project.ts";
import { readEpicState } from "../state.ts";
import { APPROVAL, TEMPLATE_NOTE } from "./brief.ts";
import { shellBlock, templateBlock } from "./fences.ts";
import { verificationStatus } from "./step.ts";

interface EpicStep {
  action: "write" | "verify" | "fix";
  command: string;
  brief: string;
}

/** The step that the epic itself needs, if any, and how far its members are. */
export function epicStep(project: FeatureProject, epic: string): { step?: EpicStep; progress: EpicProgress } {
  const manifest = readManifest(project, epic);
  const progress = readEpicProgress(project, epic, manifest);
  if (progress.nextCommand === null || manifest.status === "complete") return { progress };

  const { dir } = featureAt(project, epic);
  const narrative = path.join(dir, "EPIC.md");
  const verify = `proofmark feature verify ${epic} epic`;
  if (manifest.features.length === 0 || !fs.existsSync(narrative)) {
    const brief = writingBrief(epic, manifest.description, repoPath(project, narrative), verify);
    return { progress, step: { action: "write", command: verify, brief } };
  }
  const entry = readEpicState(project, epic)?.stages["forge-verify-epic"];
  const standing = verificationStatus(entry, manifest.revision);
  if (standing === "settled") return { progress };
  const report = repoPath(project, path.join(dir, entry?.findingsFile ?? ".verification"));
  const skip = `proofmark feature state-verify --feature ${epic} --stage epic --status skipped`;
  const hasFindings = standing === "findings";
  const brief = paragraphs(
    `# The epic ${epic}`,
    hasFindings
      ? `Fix each \`error\` and \`gap\` in \`${report}\`. ${APPROVAL}`
      : "This revision has not been checked.",
    shellBlock(verify),
    `Only the user may decide to go without: \`${skip}\`.`,
  );
  return { progress, step: { action: hasFindings ? "fix" : "verify", command: verify, brief } };
}

function writingBrief(epic: string, description: string, file: string, verify: string): string {
  return paragraphs(
    `# Cut the epic ${epic} into features`,
    description,
    section(
      "Steps",
      `Read the code that the epic touches, and write \`${file}\`. ${APPROVAL}`,
      "Record each member after those that it depends on, then the contracts between them:",
      shellBlock(
        `proofmark feature epic add ${epic} MEMBER --charter "..." [--depends-on OTHER]`,
        `proofmark feature epic expose ${epic} MEMBER NAME --kind function --summary "..."`,
        `proofmark feature epic consume ${epic} MEMBER NAME --from OTHER --summary "..."`,
        verify,
      ),
    ),
    section("Template for EPIC.md", TEMPLATE_NOTE, templateBlock("epic")),
  );
}
