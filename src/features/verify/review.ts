import { z } from "zod";
import { reviewerOf } from "../../config/models.ts";
import { codeTreesOf } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import { digest } from "../../core/hash.ts";
import { takeWithin } from "../../core/lists.ts";
import { paragraphs } from "../../core/markdown.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { count, listSome } from "../../core/text.ts";
import { candidatePaths, linesQuoted } from "../../models/anchor.ts";
import { withModelClient } from "../../models/client.ts";
import type { ModelContext } from "../../models/model.ts";
import { findAnswer, type ParsedReply, unusable } from "../../models/reply-json.ts";
import { fenced } from "../../models/task-prompt.ts";
import { splitNul } from "../../platform/git/command.ts";
import { readEpicOf } from "../epic/manifest.ts";
import { findItemCommits } from "../item-commits.ts";
import type { Feature } from "../locate.ts";
import type { VerifyToken } from "../stages.ts";
import { readTemplate } from "../templates.ts";
import type { StageDocument } from "./documents.ts";
import { FINDING_KINDS, type StageClaim, type StageFinding } from "./finding.ts";
import { openReviewContext, type StageReviewOptions } from "./model-context.ts";
import type { StageVerification } from "./result.ts";

const filled = z.string().regex(/\S/);
const claim = z.object({
  file: filled,
  quote: filled,
  issue: filled,
  kind: z.string().trim().toLowerCase().pipe(z.enum(FINDING_KINDS)),
  fix: z.string().catch(""),
});
const reply = z.looseObject({ findings: z.array(claim) });

const text = { type: "string" };
const properties = {
  file: text,
  quote: text,
  issue: text,
  kind: { ...text, enum: FINDING_KINDS },
  fix: text,
};
const items = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
const CLAIMS_SCHEMA = {
  type: "object",
  properties: { findings: { type: "array", items } },
  required: ["findings"],
  additionalProperties: false,
};

const MOST_CHARACTERS = 200_000;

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

  return withModelClient(change, context, async (client) => {
    const answer = await client.ask(task, readClaims);
    if (answer.kind === "failed") return unreviewed("failed", `The review failed. ${answer.cause}`);
    if (answer.kind === "waiting") {
      const steps = 'Run "proofmark task next", answer with "proofmark task submit", then run this again.';
      return unreviewed("waiting", `The review awaits your agent. ${steps}`);
    }
    const read = (file: string): Promise<string | undefined> => context.head.read(file);
    const anchored = await Promise.all(answer.value.map((claim) => anchorClaim(claim, shown, read)));
    const reviewer = client.selfReviewed ? "the agent at work on it, which is a self-review" : answer.model;
    const unseen = ` It was given only the names of ${count(leftOut.length, "long file")}: ${listSome(leftOut)}.`;
    return {
      status: "done",
      summary: `Reviewed by ${reviewer}.${leftOut.length > 0 ? unseen : ""}`,
      findings: anchored.filter((finding) => finding !== undefined),
      discarded: answer.value.filter((_, index) => !anchored[index]),
      warnings: [...notes, ...client.warnings],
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

function readClaims(source: string): ParsedReply<StageClaim[]> {
  const answer = findAnswer(source, "findings");
  if (answer.kind === "unusable") return answer;
  const { data, error } = reply.safeParse(answer.value);
  if (!data) return unusable(`had no valid ${error.issues[0]?.path.join(".")}`);
  if (data.error || data.refusal) return unusable("said that no review was done");
  return { kind: "usable", value: data.findings };
}

/** Puts a claim on the line that it quotes. Undefined if those words are not in the file. */
async function anchorClaim(
  { kind, file: named, quote, issue, fix }: StageClaim,
  shown: ReadonlyMap<string, string>,
  read: (file: string) => Promise<string | undefined>,
): Promise<StageFinding | undefined> {
  const meant = candidatePaths(named);
  const endingSo = [...shown.keys()].filter((file) => meant.some((name) => file.endsWith(`/${name}`)));
  for (const file of [...meant, ...endingSo]) {
    const source = shown.get(file) ?? (await read(file)) ?? "";
    // Models quote prose as it reads: without its emphasis, its escapes or its curly quotes.
    const [line] = [...linesQuoted(source, quote), ...linesQuoted(unmarked(source), unmarked(quote))];
    if (line !== undefined) return { kind, source: "model", file, line, quote, issue, fix };
  }
  return undefined;
}

function unmarked(prose: string): string {
  return prose.replace(/[*_`\\"'‘’“”]/g, "");
}

/** The present text of the files that the items' commits touched, smallest first, and those with no room. */
async function readBuiltFiles(
  feature: Feature,
  { repository, head, config }: ModelContext,
): Promise<{ texts: [string, string][]; leftOut: string[] }> {
  const input = [...(await findItemCommits(feature)).values()].map((commit) => `${commit}\n`).join("");
  const listing = ["diff-tree", "--stdin", "--root", "--no-commit-id", "--name-only", "-r", "-z"];
  const isIgnored = matcher(config.ignore);
  const touched = [...new Set(splitNul(await repository.git(listing, { input })))];
  const all = [...(await head.readAll(touched.filter((name) => !isIgnored(name))))];
  all.sort(([, a], [, b]) => a.length - b.length);
  const texts = takeWithin(all, MOST_CHARACTERS, ([, text]) => text.length);
  return { texts, leftOut: all.slice(texts.length).map(([file]) => file) };
}
