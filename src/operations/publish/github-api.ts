import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.ts";
import { tryParseJson } from "../../core/json.ts";
import { clip, squeeze } from "../../core/text.ts";
import { fetchFor } from "../../models/api/fetch.ts";
import type { RetryBudget } from "./retry-budget.ts";

const TIMEOUT_MS = 30_000;
/** GitHub's advice for a limit that names no time. */
const UNTIMED_LIMIT_SECONDS = 60;
const NEXT_PAGE = /<([^>]+)>\s*;\s*rel="next"/;

const Complaint = z.object({ message: z.string(), errors: z.array(z.unknown()).optional() });

/** GitHub understood the request and said no. */
export class RejectedError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A failure that time may mend. After one, a write may or may not have taken effect. */
class RetryableError extends Error {
  /** How long GitHub asked us to stay away, if it did. */
  readonly seconds: number | undefined;

  constructor(message: string, seconds?: number) {
    super(message);
    this.seconds = seconds;
  }
}

export function isRejected(error: unknown, status: number): error is RejectedError {
  return error instanceof RejectedError && error.status === status;
}

interface Answer {
  body: unknown;
  next: string | undefined;
}

/** GitHub's REST API. The token goes to its origin alone, and into no message. */
export class GitHubApi {
  readonly #root: string;
  readonly #token: string;
  readonly #patience: RetryBudget;
  readonly #fetch: typeof fetch;

  constructor(root: string, token: string, patience: RetryBudget) {
    this.#root = root;
    this.#token = token;
    this.#patience = patience;
    this.#fetch = fetchFor(root);
  }

  async get<Shape>(path: string, shape: z.ZodType<Shape>): Promise<Shape> {
    return shaped((await this.#read(this.#root + path)).body, shape, path);
  }

  /** Every page of a list. */
  async list<Item>(path: string, item: z.ZodType<Item>, query: Record<string, string> = {}): Promise<Item[]> {
    const items: Item[] = [];
    const seen = new Set<string>();
    let url: string | undefined =
      `${this.#root}${path}?${new URLSearchParams({ ...query, per_page: "100" })}`;
    while (url !== undefined) {
      // Stopping quietly could hide our own review, which would then be posted again.
      if (new URL(url).origin !== new URL(this.#root).origin || seen.has(url))
        throw new Error(`the next page of ${path} is on another host, or was read already`);
      seen.add(url);
      const { body, next }: Answer = await this.#read(url);
      items.push(...shaped(body, z.array(item), path));
      url = next && new URL(next, url).href;
    }
    return items;
  }

  /** Is tried once. After a `Setback`, the caller must look at what is there before it writes again. */
  async write<Shape>(
    method: "POST" | "PUT" | "PATCH",
    path: string,
    body: object,
    shape: z.ZodType<Shape>,
  ): Promise<Shape> {
    await this.#patience.paceWrite();
    const answer = await this.#send(method, this.#root + path, this.#hide(JSON.stringify(body)));
    return shaped(answer.body, shape, path);
  }

  #read(url: string): Promise<Answer> {
    return withRetries(this.#patience, () => this.#send("GET", url));
  }

  async #send(method: string, url: string, body?: string): Promise<Answer> {
    const call = `${method} ${new URL(url).pathname}`;
    const { response, text } = await this.#exchange(method, url, body).catch((error: Error) => {
      throw new RetryableError(this.#hide(`${call} got no answer: ${messageOf(error.cause ?? error)}`));
    });
    const { ok, status, headers } = response;
    if (ok) return { body: tryParseJson(text), next: NEXT_PAGE.exec(headers.get("link") ?? "")?.[1] };

    const complaint = clip(this.#hide(complaintIn(text)), 300);
    const message = `${call} was answered with ${status}${complaint && `: ${complaint}`}`;
    const seconds = limitedFor(response, complaint);
    throw seconds !== undefined || status >= 500
      ? new RetryableError(message, seconds)
      : new RejectedError(status, message);
  }

  async #exchange(method: string, url: string, body?: string): Promise<{ response: Response; text: string }> {
    const headers = {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${this.#token}`,
      "content-type": "application/json",
      "user-agent": "proofmark",
      "x-github-api-version": "2022-11-28",
    };
    const response = await this.#fetch(url, {
      method,
      headers,
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, text: await response.text() };
  }

  #hide(text: string): string {
    return text.replaceAll(this.#token, "***");
  }
}

/** Starts `work` afresh after each setback, for as long as patience lasts. */
export async function withRetries<Result>(
  patience: RetryBudget,
  work: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof RetryableError)) throw error;
      await patience.waitOut(error.message, error.seconds);
    }
  }
}

/** The seconds to wait, if this is a rate limit. Those share their status with a lack of permission. */
function limitedFor({ status, headers }: Response, complaint: string): number | undefined {
  const asked = Number(headers.get("retry-after") ?? Number.NaN);
  if (asked >= 0) return asked;
  if (status !== 403 && status !== 429 && status !== 422) return undefined;
  if (status !== 422 && headers.get("x-ratelimit-remaining") === "0") {
    // The reset is by the server's clock, which ours may not match.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    const left = Number(headers.get("x-ratelimit-reset") ?? Number.NaN) - now / 1000;
    if (!Number.isNaN(left)) return Math.max(Math.ceil(left), 0) + 1;
  }
  return status === 429 || /rate limit|submitted too quickly/i.test(complaint)
    ? UNTIMED_LIMIT_SECONDS
    : undefined;
}

function complaintIn(text: string): string {
  const { data } = Complaint.safeParse(tryParseJson(text));
  return data ? squeeze(`${data.message} ${data.errors ? JSON.stringify(data.errors) : ""}`) : "";
}

function shaped<Shape>(body: unknown, shape: z.ZodType<Shape>, path: string): Shape {
  const parsed = shape.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new UsageError(
    `The answer for ${path} is not one that GitHub gives.`,
    "Check that GITHUB_API_URL or --api-url names the root of the REST API.",
  );
}
