import { setTimeout } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { composePaginateRest } from "@octokit/plugin-paginate-rest";
import { RequestError } from "@octokit/request-error";
import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { clip, squeeze } from "../../core/text.ts";
import { fetchFor } from "../../models/api/fetch.ts";

const TIMEOUT_MS = 30_000;
const MOST_RETRIES = 8;
/** A write that a gateway gave up on may still be under way, and must show before we look again. */
const FAILURE_SECONDS = 5;
/** GitHub's advice for a limit that names no time. */
const UNTIMED_LIMIT_SECONDS = 60;

/** GraphQL refuses with status 200. */
const GraphqlAnswer = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).optional(),
});

export interface RetryOptions {
  /** The most seconds to spend, in all, on waiting out rate limits and failures. */
  maxWait: number;
  onWait?: (sentence: string) => void;
  sleep?: (seconds: number) => Promise<void>;
}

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
  /** The request's method and path. */
  readonly call: string;
  /** How long to wait, if this is the call's first failure. */
  readonly seconds: number;

  constructor(message: string, call: string, seconds: number) {
    super(message);
    this.call = call;
    this.seconds = seconds;
  }
}

export function isRejected(error: unknown, status: number): error is RejectedError {
  return error instanceof RejectedError && error.status === status;
}

/**
 * GitHub's API. The token goes to its origin alone, and into no message. Octokit's own retries are not used,
 * since they repeat a write without looking at whether it took effect, and know no bound on their total wait.
 */
export class GitHubApi {
  readonly #octokit: Octokit;
  readonly #token: string;
  readonly #graphqlUrl: string;
  readonly #onWait: RetryOptions["onWait"];
  readonly #sleep: (seconds: number) => Promise<void>;
  readonly #failedCalls: string[] = [];
  #secondsLeft: number;
  #hasWritten = false;

  constructor(root: string, token: string, { maxWait, onWait, sleep }: RetryOptions) {
    this.#token = token;
    // GitHub Enterprise Server has REST at /api/v3, and GraphQL at /api/graphql.
    this.#graphqlUrl = `${root.replace(/\/v3$/, "")}/graphql`;
    this.#secondsLeft = maxWait;
    this.#onWait = onWait;
    this.#sleep = sleep ?? ((seconds) => setTimeout(seconds * 1000));
    const request = { fetch: withDeadline(fetchFor(root, "follow")) };
    this.#octokit = new Octokit({ baseUrl: root, userAgent: "proofmark", request });
    this.#octokit.hook.wrap("request", async (send, options) => {
      const url = new URL(this.#octokit.request.endpoint.parse(options).url, root);
      // Fetch drops the token on a redirect to another origin, but a next page there would get it.
      if (url.origin !== new URL(root).origin) throw new Error("the next page of a list is on another host");
      options.headers.authorization = `Bearer ${token}`;
      options.headers["x-github-api-version"] = "2022-11-28";
      const attempt = async (): Promise<Awaited<ReturnType<typeof send>>> => {
        try {
          return await send(options);
        } catch (error) {
          throw error instanceof RequestError
            ? this.#classify(error, `${options.method} ${url.pathname}`)
            : error;
        }
      };
      const response = await (options.method === "GET" ? this.withRetries(attempt) : attempt());
      shaped(response.data, z.custom(isObject), url.pathname);
      return response;
    });
  }

  async get<Shape>(path: string, shape: z.ZodType<Shape>): Promise<Shape> {
    return shaped((await this.#octokit.request(`GET ${path}`)).data, shape, path);
  }

  /** Every page of a list. */
  async list<Item>(path: string, item: z.ZodType<Item>, query: Record<string, string> = {}): Promise<Item[]> {
    const seen = new Set<string>();
    const items: Item[] = [];
    const pages = composePaginateRest.iterator(this.#octokit, `GET ${path}`, { ...query, per_page: 100 });
    for await (const { url, data } of pages) {
      if (seen.has(url)) throw new Error(`the next page of ${path} was read already`);
      seen.add(url);
      items.push(...shaped(data, z.array(item), path));
    }
    return items;
  }

  /** Sends a write once. If that fails, the caller must look at what is there before it writes again. */
  async write<Shape>(
    method: "POST" | "PUT" | "PATCH",
    path: string,
    body: object,
    shape: z.ZodType<Shape>,
  ): Promise<Shape> {
    // GitHub asks for a second between writes.
    if (this.#hasWritten) await this.#sleep(1);
    this.#hasWritten = true;
    const data = JSON.parse(this.#hide(JSON.stringify(body)));
    return shaped((await this.#octokit.request(`${method} ${path}`, { data })).data, shape, path);
  }

  /** Sent once, as a write is. */
  async graphql<Shape>(query: string, variables: object, shape: z.ZodType<Shape>): Promise<Shape> {
    const { data, errors } = await this.write("POST", this.#graphqlUrl, { query, variables }, GraphqlAnswer);
    if (errors?.[0]) throw new RejectedError(200, clip(squeeze(this.#hide(errors[0].message)), 300));
    return shaped(data, shape, this.#graphqlUrl);
  }

  /** Starts `work` afresh after each failure that time may mend. The wait doubles whenever a call fails again. */
  async withRetries<Result>(work: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof RetryableError)) throw error;
        await this.#waitOut(error);
      }
    }
  }

  /** Throws at once if the wait would pass a bound. */
  async #waitOut({ message, call, seconds: first }: RetryableError): Promise<void> {
    const seconds = first * 2 ** this.#failedCalls.filter((failed) => failed === call).length;
    const tries = this.#failedCalls.push(call);
    if (tries > MOST_RETRIES) throw new Error(`${message} (tried ${tries} times)`);
    if (seconds > this.#secondsLeft)
      throw new Error(`${message} (waiting ${seconds} s would pass --max-wait)`);
    this.#secondsLeft -= seconds;
    this.#onWait?.(`${message}. Trying again in ${seconds} s.`);
    await this.#sleep(seconds);
  }

  #classify(error: RequestError, call: string): RetryableError | RejectedError {
    const { status, response } = error;
    // A gateway's page of HTML says nothing that its status does not.
    const said = response && !isObject(response.data) ? "" : clip(squeeze(this.#hide(error.message)), 300);
    const message = `${call} ${response ? `was answered with ${status}` : "got no answer"}${said && `: ${said}`}`;
    const seconds = rateLimitSeconds(error) ?? (status >= 500 ? FAILURE_SECONDS : undefined);
    return seconds === undefined
      ? new RejectedError(status, message)
      : new RetryableError(message, call, seconds);
  }

  #hide(text: string): string {
    return text.replaceAll(this.#token, "***");
  }
}

/** Octokit takes a body that breaks off for an empty one, so it is read here, where that is a failed request. */
function withDeadline(send: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await send(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
    await response.clone().arrayBuffer();
    return response;
  };
}

/** The seconds to wait, if this is a rate limit. Those share their status with a lack of permission. */
function rateLimitSeconds({ status, message, response }: RequestError): number | undefined {
  const headers = response?.headers ?? {};
  const asked = Number(headers["retry-after"]);
  if (asked >= 0) return asked;
  if (status !== 403 && status !== 429 && status !== 422) return undefined;
  if (status !== 422 && headers["x-ratelimit-remaining"] === "0") {
    // The reset is by the server's clock, which ours may not match.
    const now = Date.parse(headers.date ?? "") || Date.now();
    const left = Number(headers["x-ratelimit-reset"]) - now / 1000;
    if (!Number.isNaN(left)) return Math.max(Math.ceil(left), 0) + 1;
  }
  return status === 429 || /rate limit|submitted too quickly/i.test(message)
    ? UNTIMED_LIMIT_SECONDS
    : undefined;
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}

function shaped<Shape>(body: unknown, shape: z.ZodType<Shape>, path: string): Shape {
  const parsed = shape.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new UsageError(
    `The answer for ${path} is not one that GitHub gives.`,
    "Check that GITHUB_API_URL or --api-url names the root of the REST API.",
  );
}
