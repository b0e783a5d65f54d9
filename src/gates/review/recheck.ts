// Decides what has become of the claims that blocked earlier versions of the branch's work.

import fs from "node:fs/promises";
import path from "node:path";
import { type ChangedFile, codeTreesOf } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import { digest } from "../../core/hash.ts";
import type { Claim, QuotedPlace } from "../../core/review/claim.ts";
import {
  claimIdentity,
  type NearbyCodeFingerprint,
  type TrackedClaim,
  trackedStatusOf,
} from "../../core/review/tracking.ts";
import type { Task } from "../../core/task.ts";
import { linesOf } from "../../core/text.ts";
import { findKinds } from "../../languages/nodes.ts";
import { parseText } from "../../languages/parse.ts";
import { linesQuoted } from "../../models/anchor.ts";
import { RECHECK_REPLY, type RecheckReply } from "../../models/replies.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { decodeText } from "../../platform/encoding.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { findForkPoint } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { Tree } from "../../platform/git/tree.ts";
import type { GateContext } from "../gate.ts";
import { gatherClaimMaterial } from "./material.ts";
import { recheckPrompt } from "./prompts.ts";
import { findNeighbours } from "./related.ts";
import { reviewScopeOf } from "./scope.ts";
import { noteUnanswered, type ReviewSession } from "./session.ts";
import { statementOf } from "./verify.ts";

const ROOM_FOR_CODE = 24_000;

export interface RecheckedClaim {
  status: "open" | "accepted" | "undecided" | "elsewhere" | "gone";
  tracked: TrackedClaim;
  /** Its identity in the state, which moving to another file changes. */
  was: string;
}

export async function recheckClaim(earlier: TrackedClaim, session: ReviewSession): Promise<RecheckedClaim> {
  return { was: claimIdentity(earlier.claim), ...(await decide(await relocate(earlier, session), session)) };
}

async function decide(tracked: TrackedClaim, session: ReviewSession): Promise<Omit<RecheckedClaim, "was">> {
  const { context } = session;
  const { file } = tracked.claim;
  const place = matcher(context.config.ignore)(file) ? "gone" : await locateEdits(tracked.work, context);
  if (place !== "here") return { status: place, tracked };

  const vicinity = await fingerprintNearbyCode(tracked.claim, context);
  const standing = trackedStatusOf(tracked, vicinity);
  if (standing === "accepted") return { status: standing, tracked };
  const reopened = { ...tracked, fixed: undefined };
  if (standing === "open") return { status: standing, tracked: reopened };

  const { claim, standsIn } = tracked;
  const check = (await recheckByProbe(claim, session)) ?? (await recheckByModel(claim, session));
  if (!check) return { status: "undecided", tracked };
  if (!check.fixed) return { status: "open", tracked: { ...reopened, standsIn: [...standsIn, vicinity] } };
  return { status: "accepted", tracked: { ...tracked, fixed: { vicinity, evidence: check.evidence } } };
}

/** Follows the quote to its present line and, if its file is gone, to the file that it moved to. */
async function relocate(tracked: TrackedClaim, { change, context }: ReviewSession): Promise<TrackedClaim> {
  const { claim } = tracked;
  const text = await context.head.read(claim.file);
  if (text !== undefined) {
    const texts = await context.head.readAll((claim.also ?? []).map(({ file }) => file));
    const also = claim.also?.map((place) => followed(place, texts.get(place.file) ?? ""));
    return { ...tracked, claim: { ...followed(claim, text), also } };
  }
  for (const { path, status, before, after } of reviewScopeOf(change.files).files) {
    const [line] = linesQuoted(after?.text ?? "", claim.quote);
    const isSuccessor = status === "renamed" ? before?.path === claim.file : status === "added" && line;
    if (!isSuccessor) continue;
    const work = await fingerprintEdits(path, change.files, context);
    return { ...tracked, work, claim: { ...claim, file: path, line: line ?? claim.line } };
  }
  return tracked;
}

function followed<Place extends QuotedPlace>(place: Place, text: string): Place {
  const distance = (line: number): number => Math.abs(line - place.line);
  const [line = place.line] = linesQuoted(text, place.quote).sort((a, b) => distance(a) - distance(b));
  return { ...place, line };
}

/** A probe that passes may not cover a claim's other places. */
async function recheckByProbe(
  { probe, also }: Claim,
  { context }: ReviewSession,
): Promise<RecheckReply | undefined> {
  if (!probe) return undefined;
  const { attemptProbe } = await import("../../testing/probes/attempt.ts");
  const attempt = await attemptProbe(probe, context);
  if (attempt.kind === "passed" && !also)
    return { fixed: true, evidence: "The probe that reproduced it now passes." };
  return attempt.kind === "failed" ? { fixed: false, evidence: attempt.output } : undefined;
}

async function recheckByModel(claim: Claim, session: ReviewSession): Promise<RecheckReply | undefined> {
  const { change, context, client, code } = session;
  context.progress(`rechecking ${claim.file}:${claim.line}`);
  const finding = statementOf(claim);
  const task: Task = {
    id: taskIdOf("recheck", codeTreesOf(change).base, code, claim.pass, finding),
    kind: "recheck",
    pass: claim.pass,
    cycle: claim.cycle ?? 1,
    prompt: recheckPrompt(await gatherClaimMaterial(claim, ROOM_FOR_CODE, session), finding),
    schema: RECHECK_REPLY.schema,
    finding,
  };
  const answer = await client.ask(task, RECHECK_REPLY.read);
  noteUnanswered(session, task.id, answer, "An open finding could not be rechecked. ");
  return answer.kind === "answered" ? answer.value : undefined;
}

type FileEdits = TrackedClaim["work"];
type ReadFile = (path: string) => Promise<string | undefined>;

const fingerprint = (text: string | undefined): string => digest(text ?? null);

/** A claim about a file that did not change is put down to the whole change. */
export function fingerprintEdits(
  file: string,
  files: readonly ChangedFile[],
  context: GateContext,
): Promise<FileEdits> {
  const own = files.filter((changed) => changed.path === file);
  return Promise.all(
    (own.length > 0 ? own : files).map(async ({ path }) => ({
      path,
      before: fingerprint(await context.base.read(path)),
      after: fingerprint(await context.head.read(path)),
    })),
  );
}

/** "elsewhere" is work that the judged tree lacks and the index or the working tree has. */
async function locateEdits(work: FileEdits, context: GateContext): Promise<"here" | "elsewhere" | "gone"> {
  const { repository, head } = context;
  const has = async (side: "before" | "after", read: ReadFile): Promise<boolean> => {
    for (const edit of work) if (fingerprint(await read(edit.path)) !== edit[side]) return false;
    return true;
  };
  const trunk = await findMergedTree(repository);
  if (trunk && (await has("after", (file) => trunk.read(file)))) return "gone";
  if (!(await has("before", (file) => head.read(file)))) return "here";

  const onDisk: ReadFile = (file) =>
    fs.readFile(path.join(repository.root, file)).then(decodeText, () => undefined);
  const inIndex: ReadFile = async (file) => {
    const { code, stdout } = await repository.tryGit(["cat-file", "blob", `:0:${file}`]);
    return code === 0 ? decodeText(stdout) : undefined;
  };
  return (await has("before", onDisk)) && (await has("before", inIndex)) ? "gone" : "elsewhere";
}

/** What the branch shares with the default one. On that branch itself, committing must not close a finding. */
async function findMergedTree(repository: Repository): Promise<Tree | undefined> {
  const fork = await findForkPoint(repository);
  return fork && fork.trunk !== readBranchName(repository) ? new Tree(repository, fork.tree) : undefined;
}

/** Fingerprints of the code that a fix could lie in: the claim's file, those next to it by import, and its other places. */
export async function fingerprintNearbyCode(
  { file, also = [] }: Claim,
  context: GateContext,
): Promise<NearbyCodeFingerprint> {
  const neighbours = [...(await findNeighbours(file, context)), ...also.map((place) => place.file)];
  const texts = await context.head.readAll([file, ...neighbours]);
  const fingerprint = (path: string): string => digest(withoutComments(path, texts.get(path) ?? ""));
  return { own: fingerprint(file), around: digest(neighbours.map(fingerprint)) };
}

/** Indentation stays, because in some languages it is code. */
function withoutComments(path: string, text: string): string[] {
  const parsed = parseText(path, text);
  const comments = parsed ? findKinds(parsed.root, parsed.language.kinds.comments) : [];
  const code = parsed?.root.commitEdits(comments.map((comment) => comment.replace(""))) ?? text;
  return linesOf(code)
    .map((line) => line.trimEnd())
    .filter(Boolean);
}
