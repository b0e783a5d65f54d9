import type { Finding } from "../../core/finding.ts";
import type { Verdict } from "../../core/verdict.ts";
import { closedComment, openComment, type PostOrigin, reviewBody } from "./bodies.ts";
import type { PublishDestination } from "./destination.ts";
import { GitHubApi, isRejected, type RetryOptions } from "./github-api.ts";
import { reviewMarker } from "./markers.ts";
import { type PublishResult, withRemedy } from "./outcome.ts";
import { type PlacedFinding, planFor, type ReviewPostPlan } from "./plan.ts";
import { fetchOwnLogin, type LineComment, type Post, PullRequest } from "./pull-request.ts";
import { changeThreads } from "./threads.ts";

export interface PublishOptions extends RetryOptions {
  /** Tells this review from those of other jobs. */
  name: string;
  /** The login that the token posts as, where it cannot say. */
  author?: string;
}

interface Posting {
  verdict: Verdict;
  pull: PullRequest;
  origin: PostOrigin;
  plan: ReviewPostPlan;
  /** Resolves to why the threads were left as they are, if they were. */
  moveThreads(): Promise<string | undefined>;
}

/** Makes a pull request's one Proofmark review say what `verdict` says. */
export async function publish(
  verdict: Verdict,
  to: PublishDestination,
  options: PublishOptions,
): Promise<PublishResult> {
  const api = new GitHubApi(to.apiUrl, to.token, options);
  try {
    const pull = await PullRequest.find(api, to);
    if (!pull) return { result: "no-pull-request" };
    const author = options.author || (await fetchOwnLogin(api));
    // No write is repeated blindly. Each attempt looks first, so it finds what a lost response hid, or a newer head.
    return await api.withRetries(() => attempt(verdict, api, pull, to, { name: options.name, author }));
  } catch (error) {
    if (isRejected(error, 403)) return { result: "read-only", reason: error.message };
    throw withRemedy(error);
  }
}

async function attempt(
  verdict: Verdict,
  api: GitHubApi,
  pull: PullRequest,
  to: PublishDestination,
  { name, author }: { name: string; author: string },
): Promise<PublishResult> {
  const commit = to.commit ?? (await pull.head());
  const isHeadJudged = (await pull.treeOf(commit)) === verdict.change.tree;
  const patches = await pull.patches();
  const comments = await pull.postsBy(author, "comments");
  const earlier = (await pull.postsBy(author, "reviews")).find(({ body }) =>
    body.startsWith(reviewMarker(name)),
  );
  // Asked last, since the reads above may have waited.
  const head = await pull.head();
  if (head !== commit || (to.commit === undefined && !isHeadJudged)) return { result: "stale", head };

  const plan = planFor(verdict, { name, comments, patches, isHeadJudged });
  const origin = { name, commit, runUrl: to.runUrl, isRelayed: typeof to.pull !== "number" };
  const moveThreads = (): Promise<string | undefined> =>
    changeThreads(api, to.repository, pull.number, plan.threads);
  const { review, onLines, threadsLeft } = await post({ verdict, pull, origin, plan, moveThreads }, earlier);
  const postedAs = review.user?.login ?? author;
  return {
    result: earlier ? "updated" : "created",
    pull: pull.number,
    url: review.html_url,
    onLines,
    inBody: verdict.findings.length - onLines,
    ...(threadsLeft && { threadsLeft }),
    ...(postedAs.toLowerCase() !== author.toLowerCase() && { unexpectedAuthor: postedAs }),
  };
}

/** The body goes first and holds every finding that has no comment yet, so a run that is cut short loses none. */
async function post(
  posting: Posting,
  earlier: Post | undefined,
): Promise<{ review: Post; onLines: number; threadsLeft?: string }> {
  const { verdict, pull, origin, plan } = posting;
  const onLines = new Set<Finding>(plan.alreadyPosted);
  const body = (): string => reviewBody(verdict, onLines, origin);
  const upToDate = async (review: Post): Promise<Post> =>
    review.body === body() ? review : pull.editReview(review, body());

  const whole = earlier || plan.additions.length === 0 ? undefined : await addAtOnce(posting);
  const review = whole ?? (await (earlier ? upToDate(earlier) : pull.addReview(origin.commit, body(), [])));
  for (const addition of plan.additions) {
    const added = whole ?? (await unless(422, pull.addComment(origin.commit, commentOn(addition, origin))));
    if (added) onLines.add(addition.finding);
  }
  // Threads go before their comments, from which the next run tells what is still to do.
  const threadsLeft = await posting.moveThreads();
  for (const edit of plan.edits) {
    const text =
      edit.kind === "show" ? openComment(edit, origin) : closedComment(edit.post.body, edit.mark, origin);
    // Someone may have deleted it meanwhile.
    const isThere = text === edit.post.body || (await unless(404, pull.editComment(edit.post, text)));
    if (edit.kind === "close") continue;
    if (isThere) onLines.add(edit.finding);
    else onLines.delete(edit.finding);
  }
  return { review: await upToDate(review), onLines: onLines.size, threadsLeft };
}

/** One request, and one notification. GitHub rejects all of it over one line, and does not say which. */
function addAtOnce({ verdict, pull, origin, plan }: Posting): Promise<Post | undefined> {
  const onLines = new Set([...plan.alreadyPosted, ...plan.additions.map(({ finding }) => finding)]);
  const comments = plan.additions.map((addition) => commentOn(addition, origin));
  return unless(422, pull.addReview(origin.commit, reviewBody(verdict, onLines, origin), comments));
}

function commentOn(addition: PlacedFinding, origin: PostOrigin): LineComment {
  const { start = addition.line, end = addition.line } = addition.suggestion ?? {};
  return { path: addition.finding.file, start, end, body: openComment(addition, origin) };
}

async function unless(status: number, writing: Promise<Post>): Promise<Post | undefined> {
  try {
    return await writing;
  } catch (error) {
    if (isRejected(error, status)) return undefined;
    throw error;
  }
}
