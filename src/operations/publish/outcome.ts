import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { RejectedError } from "./github-api.ts";

export type PublishResult =
  | {
      result: "created" | "updated";
      pull: number;
      url: string | undefined;
      /** How many findings have a line comment, and how many are left to the body. */
      onLines: number;
      inBody: number;
      /** The login that the review appeared under, if the next run would not look for it there. */
      unexpectedAuthor?: string;
      /** GitHub's reason, if it refused to resolve or reopen a thread. */
      threadsLeft?: string;
    }
  | { result: "stale"; head: string }
  | { result: "read-only"; reason: string }
  | { result: "no-pull-request" };

const REMEDIES: Record<number, string> = {
  401: "Set GITHUB_TOKEN to a token that is valid.",
  404: "Check the repository, the pull request's number and the commit, and that the token may see them.",
};

/** A refusal that the caller can mend becomes a wrong call. */
export function withRemedy(error: unknown): unknown {
  if (!(error instanceof RejectedError)) return error;
  const remedy = REMEDIES[error.status];
  return remedy ? new UsageError(`${error.message}.`, remedy) : error;
}

/** The outcome in words. A warning is something that the workflow's owner may want to mend. */
export function describePublishResult(outcome: PublishResult): { text: string; isWarning: boolean } {
  switch (outcome.result) {
    case "stale": {
      const text = `No review was posted: the verdict is not on the pull request's head, ${outcome.head.slice(0, 7)}.`;
      return { text, isWarning: false };
    }
    case "no-pull-request":
      return {
        text: "No review was posted: that branch has no open pull request, or several.",
        isWarning: true,
      };
    case "read-only": {
      const remedy = 'A fork\'s token never may; any other needs the permission "pull-requests: write".';
      return {
        text: `No review was posted: the token may not write to this pull request (${outcome.reason}). ${remedy}`,
        isWarning: true,
      };
    }
    default: {
      const { result, pull, onLines, inBody, unexpectedAuthor: login, threadsLeft } = outcome;
      const done = `The review of pull request ${pull} is ${result === "created" ? "posted" : "up to date"}`;
      const advice = login ? ` Name ${login} as the author, or the next run will post another.` : "";
      // No warning, since a job that runs the project's code does well to lack that permission.
      const threads = threadsLeft
        ? ` Threads were not resolved or reopened (${threadsLeft}). That needs the permission "contents: write".`
        : "";
      const text = `${done}: ${count(onLines, "finding")} in line comments, ${inBody} in its body.${advice}${threads}`;
      return { text, isWarning: login !== undefined };
    }
  }
}
