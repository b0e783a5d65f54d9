import fs from "node:fs";
import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.ts";
import type { Environment } from "../../platform/process/environment.ts";

export interface DestinationFlags {
  apiUrl?: string;
  repository?: string;
  pull?: string;
  commit?: string;
}

/** Where a verdict goes. None of it is taken from the verdict, which a fork may have written. */
export interface PublishDestination {
  apiUrl: string;
  token: string;
  /** "owner/name". */
  repository: string;
  /** A number, or the branch that the pull request comes from, as "owner:branch". */
  pull: number | { head: string };
  /** The pull request's head when it was judged, if known. */
  commit: string | undefined;
  /** The page of the workflow run that judged it. */
  runUrl: string | undefined;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const Event = z.object({
  pull_request: z.object({ number: z.number(), head: z.object({ sha: z.string() }) }).optional(),
  // Its own list of pull requests is empty for a fork.
  workflow_run: z
    .object({
      id: z.number(),
      head_sha: z.string(),
      head_branch: z.string(),
      head_repository: z.object({ owner: z.object({ login: z.string() }) }),
    })
    .optional(),
});

export function readDestination(flags: DestinationFlags, env: Environment): PublishDestination {
  const apiUrl = apiUrlOf(flags.apiUrl || env.GITHUB_API_URL);
  const repository = checked(flags.repository || env.GITHUB_REPOSITORY, /^[\w-]+\/(?!\.+$)[\w.-]+$/, {
    what: "repository",
    remedy: "Set GITHUB_REPOSITORY, or pass --repository OWNER/NAME.",
  });
  const token = checked((env.GITHUB_TOKEN || env.GH_TOKEN)?.trim(), /^[!-~]+$/, {
    what: "token",
    remedy: "Set GITHUB_TOKEN to one that may write to pull requests.",
  });
  const event = flags.pull === undefined ? readEvent(env.GITHUB_EVENT_PATH) : {};
  const { pull_request: request, workflow_run: run } = event;
  const pull = run
    ? { head: `${run.head_repository.owner.login}:${run.head_branch}` }
    : Number(
        checked(flags.pull ?? request?.number.toString(), /^[1-9]\d*$/, {
          what: "pull request",
          remedy: "Run on a pull_request event, or pass --pull NUMBER.",
        }),
      );
  const commit = flags.commit ?? run?.head_sha ?? request?.head.sha;
  if (commit !== undefined)
    checked(commit, /^[0-9a-f]{40,64}$/, { what: "commit", remedy: "Give --commit the head's full id." });

  const runId = run?.id ?? env.GITHUB_RUN_ID;
  const runUrl =
    env.GITHUB_SERVER_URL && runId
      ? `${env.GITHUB_SERVER_URL}/${repository}/actions/runs/${runId}`
      : undefined;
  return { apiUrl, token, repository, pull, commit, runUrl };
}

/** The value stays out of the message, as it may be the token. */
function checked(
  value: string | undefined,
  form: RegExp,
  { what, remedy }: { what: string; remedy: string },
): string {
  if (value && form.test(value)) return value;
  throw new UsageError(value ? `The ${what} is not in the right form.` : `No ${what} is given.`, remedy);
}

function apiUrlOf(given: string | undefined): string {
  const remedy = "Set GITHUB_API_URL, or pass --api-url; for github.com it is https://api.github.com.";
  if (!given) throw new UsageError("No address is given for GitHub's API, and none is assumed.", remedy);
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && LOOPBACK.test(url.hostname)))
    throw new UsageError("The API's address is not an https URL, so the token may not go there.", remedy);
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function readEvent(file: string | undefined): z.infer<typeof Event> {
  if (!file) return {};
  try {
    return Event.parse(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it is not an event of GitHub's" : messageOf(error);
    throw new UsageError(
      `Cannot read ${file}: ${cause}.`,
      "Correct GITHUB_EVENT_PATH, or pass --pull NUMBER.",
    );
  }
}
