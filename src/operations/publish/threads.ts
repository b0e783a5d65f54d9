// Only GitHub's GraphQL API knows whether a line comment's thread is resolved.
import * as z from "zod";
import { type GitHubApi, RejectedError } from "./github-api.ts";
import type { Post } from "./pull-request.ts";

const THREADS = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

const Thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
});
const Page = z.object({
  nodes: z.array(Thread),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
});
const Threads = z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads: Page }) }) });

/** What the thread that a comment began should become. */
export interface ThreadChange {
  post: Post;
  isResolved: boolean;
}

/** Resolves to GitHub's reason if it refuses. That takes more permission than a review does, and must not cost one. */
export async function changeThreads(
  api: GitHubApi,
  repository: string,
  number: number,
  changes: readonly ThreadChange[],
): Promise<string | undefined> {
  if (changes.length === 0) return undefined;
  try {
    for (const { id, isResolved, comments } of await listThreads(api, repository, number)) {
      const change = changes.find(({ post }) => comments.nodes.some((first) => first.id === post.node_id));
      if (!change || change.isResolved === isResolved) continue;
      const verb = change.isResolved ? "resolveReviewThread" : "unresolveReviewThread";
      const mutation = `mutation ($id: ID!) { ${verb}(input: { threadId: $id }) { thread { id } } }`;
      await api.graphql(mutation, { id }, z.unknown());
    }
    return undefined;
  } catch (error) {
    if (error instanceof RejectedError) return error.message;
    throw error;
  }
}

async function listThreads(
  api: GitHubApi,
  repository: string,
  number: number,
): Promise<z.infer<typeof Thread>[]> {
  const [owner, name] = repository.split("/");
  const threads: z.infer<typeof Thread>[] = [];
  const cursors = new Set<string | null>([null]);
  for (const after of cursors) {
    const answer = await api.graphql(THREADS, { owner, name, number, after }, Threads);
    const { nodes, pageInfo } = answer.repository.pullRequest.reviewThreads;
    threads.push(...nodes);
    if (pageInfo.hasNextPage) cursors.add(pageInfo.endCursor);
  }
  return threads;
}
