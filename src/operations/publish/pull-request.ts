import * as z from "zod";
import type { TreeId } from "../../core/change.ts";
import type { PublishDestination } from "./destination.ts";
import { type GitHubApi, isRejected } from "./github-api.ts";
import type { LineRange } from "./suggestion.ts";

const ACTIONS_BOT = "github-actions[bot]";

const User = z.object({ login: z.string() });
const Pull = z.object({ number: z.number(), head: z.object({ sha: z.string() }) });
const Commit = z.object({ tree: z.object({ sha: z.string() }) });
/** A binary file, or one whose diff is large, has no patch. */
const File = z.object({ filename: z.string(), patch: z.string().optional() });
/** A review or a comment. Its user is null once the account is deleted. */
const Post = z.object({
  id: z.number(),
  user: User.nullish(),
  body: z
    .string()
    .nullish()
    .transform((body) => body ?? ""),
  html_url: z.string().optional(),
  node_id: z.string().optional(),
  // Where a line comment is now. Its lines are null once the code under it has changed.
  path: z.string().optional(),
  start_line: z.number().nullish(),
  line: z.number().nullish(),
});

export type Post = z.infer<typeof Post>;

export interface LineComment extends LineRange {
  path: string;
  body: string;
}

/** Whose posts the token makes. A token of Actions or of an app may not ask. */
export async function fetchOwnLogin(api: GitHubApi): Promise<string> {
  try {
    return (await api.get("/user", User)).login;
  } catch (error) {
    if (isRejected(error, 403)) return ACTIONS_BOT;
    throw error;
  }
}

/** The calls that a review needs, on one pull request. */
export class PullRequest {
  readonly number: number;
  readonly #api: GitHubApi;
  readonly #repository: string;
  readonly #path: string;

  private constructor(api: GitHubApi, repository: string, number: number) {
    this.number = number;
    this.#api = api;
    this.#repository = `/repos/${repository}`;
    this.#path = `${this.#repository}/pulls/${number}`;
  }

  /** Undefined unless a branch is the head of exactly one open pull request: a verdict holds for one base. */
  static async find(
    api: GitHubApi,
    { repository, pull }: PublishDestination,
  ): Promise<PullRequest | undefined> {
    if (typeof pull === "number") return new PullRequest(api, repository, pull);
    const [only, ...others] = await api.list(`/repos/${repository}/pulls`, Pull, { ...pull, state: "open" });
    return only && others.length === 0 ? new PullRequest(api, repository, only.number) : undefined;
  }

  async head(): Promise<string> {
    return (await this.#api.get(this.#path, Pull)).head.sha;
  }

  async treeOf(commit: string): Promise<TreeId> {
    return (await this.#api.get(`${this.#repository}/git/commits/${commit}`, Commit)).tree.sha;
  }

  /** Each file's patch, by path. */
  async patches(): Promise<Map<string, string>> {
    const files = await this.#api.list(`${this.#path}/files`, File);
    return new Map(files.map(({ filename, patch = "" }) => [filename, patch]));
  }

  async postsBy(author: string, kind: "reviews" | "comments"): Promise<Post[]> {
    const posts = await this.#api.list(`${this.#path}/${kind}`, Post);
    return posts.filter(({ user }) => user?.login.toLowerCase() === author.toLowerCase());
  }

  /** It neither approves nor requests changes, since that could not be updated. The job's status is what blocks. */
  addReview(commit: string, body: string, comments: readonly LineComment[]): Promise<Post> {
    const review = { commit_id: commit, event: "COMMENT", body, comments: comments.map(onHeadSide) };
    return this.#api.write("POST", `${this.#path}/reviews`, review, Post);
  }

  editReview({ id }: Post, body: string): Promise<Post> {
    return this.#api.write("PUT", `${this.#path}/reviews/${id}`, { body }, Post);
  }

  addComment(commit: string, comment: LineComment): Promise<Post> {
    return this.#api.write(
      "POST",
      `${this.#path}/comments`,
      { commit_id: commit, ...onHeadSide(comment) },
      Post,
    );
  }

  editComment({ id }: Post, body: string): Promise<Post> {
    return this.#api.write("PATCH", `${this.#repository}/pulls/comments/${id}`, { body }, Post);
  }
}

function onHeadSide({ path, start, end, body }: LineComment): object {
  return {
    path,
    ...(start < end && { start_line: start, start_side: "RIGHT" }),
    line: end,
    side: "RIGHT",
    body,
  };
}
