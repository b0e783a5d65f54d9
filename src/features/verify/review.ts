import { reviewerOf } from "../../config/models.ts";
import { codeTreesOf } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { paragraphs } from "../../core/markdown.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { count, listSome } from "../../core/text.ts";
import { withModelClient } from "../../models/client.ts";
import type { ModelContext } from "../../models/model.ts";
import { fenced } from "../../models/task-prompt.ts";
import { readEpicOf } from "../epic/manifest.ts";
import type { Feature } from "../locate.ts";
import type { VerifyToken } from "../stages.ts";
import { readTemplate } from "../templates.ts";
import { readBuiltFiles } from "./built-files.ts";
import { anchorClaim, CLAIMS_SCHEMA, readClaims } from "./claims.ts";
import type { StageDocument } from "./documents.ts";
import type { StageVerification } from "./result.ts";
import { openReviewContext, type StageReviewOptions } from "./setting.ts";

type StageReview = StageVerification["review"] & Pick<StageVerification, "findings" | "warnings">;

const CHARTER = "The feature's charter and contracts in its epic, which it must keep to";

export function unreviewed(status: StageReview["status"], summary: string): StageReview {
  return { status, summary, findings: [], discarded: [], warnings: [] };
}

/** Has a model that knows nothing but the files judge a stage. */
export async function reviewStage(
  feature: Feature,
  token: VerifyToken,
  documents: readonly StageDocument[],
  options: StageReviewOptions,
): Promise<StageReview> {
  const { change, context, notes } = await openReviewContext(feature.project.repository, options);
  const obstacle = unavailableReview(context);
  if (obstacle) return { ...obstacle, warnings: notes };

  const { texts, leftOut } =
    token === "impl" ? await readBuiltFiles(feature, context) : { texts: [], leftOut: [] };
  const written = documents.map(({ file, text = "" }): [string, string] => [file, text]);
  const shown = new Map([...written, ...texts].map(([file, text]) => [file, maskSecrets(text)]));
  const prompt = promptFor(feature, token, shown, leftOut);
  const id = digest(prompt, codeTreesOf(change).tree).slice(0, 24);
  const task: Task = { id, kind: "judge", pass: `feature-${token}`, cycle: 1, prompt, schema: CLAIMS_SCHEMA };

  return withModelClient(change, context, async (desk) => {
    const answer = await desk.ask(task, readClaims);
    if (answer.kind === "failed") return unreviewed("failed", `The review failed. ${answer.cause}`);
    if (answer.kind === "waiting") {
      const steps = 'Run "proofmark task next", answer with "proofmark task submit", then run this again.';
      return unreviewed("waiting", `The review awaits your agent. ${steps}`);
    }
    const read = (file: string): Promise<string | undefined> => context.head.read(file);
    const anchored = await Promise.all(answer.value.map((claim) => anchorClaim(claim, shown, read)));
    const reviewer = desk.selfReviewed ? "the agent at work on it, which is a self-review" : answer.model;
    const unseen = ` It was given only the names of ${count(leftOut.length, "long file")}: ${listSome(leftOut)}.`;
    return {
      status: "done",
      summary: `Reviewed by ${reviewer}.${leftOut.length > 0 ? unseen : ""}`,
      findings: anchored.filter((finding) => finding !== undefined),
      discarded: answer.value.filter((_, index) => !anchored[index]),
      warnings: [...notes, ...desk.warnings],
    };
  });
}

function unavailableReview({ config }: ModelContext): StageReview | undefined {
  const { profile, review } = config;
  const provider = reviewerOf(config)?.provider;
  if (provider === "agent" && review.required === "independent") {
    const cause = "`review.required: independent` refuses a review by the agent at work on the feature.";
    return unreviewed("failed", `${cause} Name another model with --model.`);
  }
  if (provider) return undefined;
  if (!review.required && profile !== "strict") {
    return unreviewed(
      "not-run",
      "Only the mechanical checks ran: no model is configured to review the content.",
    );
  }
  const demand = review.required ? "`review.required`" : "The strict profile";
  const remedy = "Add one under `models` in proofmark.yaml.";
  return unreviewed("failed", `${demand} needs a review, and no model is configured. ${remedy}`);
}

function promptFor(
  feature: Feature,
  token: VerifyToken,
  shown: ReadonlyMap<string, string>,
  leftOut: readonly string[],
): string {
  const member = readEpicOf(feature)?.features.find(({ name }) => name === feature.name);
  return paragraphs(
    readTemplate("review/preamble"),
    member && fenced(CHARTER, JSON.stringify(member, null, 2)),
    ...Array.from(shown, ([file, text]) => fenced(`File ${JSON.stringify(file)}`, text)),
    leftOut.length > 0 && fenced("Also changed, and too long to show: read these", leftOut.join("\n")),
    "# Your task",
    readTemplate(`review/${token}`),
    readTemplate("review/reply"),
  );
}
