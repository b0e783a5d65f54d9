import type { ModelSettings } from "../config/config.ts";
import { chainOf, modelNamed, reviewerName } from "../config/models.ts";
import type { Change } from "../core/change.ts";
import type { Task } from "../core/task.ts";
import { openAgent } from "./agent-tasks.ts";
import { CalledModelBackend, failure, type ModelBackend, TokenBudget } from "./backend.ts";
import { type ModelAnswer, type ModelContext, ModelError } from "./model.ts";
import { openModel } from "./open-model.ts";
import type { ParsedReply } from "./reply-json.ts";
import { ModelWorkdirs } from "./workdirs.ts";

interface AskOptions {
  /** A name under `models`. By default, the reviewer. */
  model?: string;
  /** The model gets the prompt and nothing else: no tools, and no copy of the repository. */
  isolated?: boolean;
}

type NamedModel = [name: string, settings: ModelSettings];

/** That a fallback took a task, and why. */
interface Substitution {
  name: string;
  cause: string;
}

/** No other model mends these: the budget is shared, and the caller shortens a prompt that is too long. */
const ENDS_THE_CHAIN = ["budget", "context-length"];

/** Lends a client for one change. Models are opened when first asked, and closed afterwards. */
export async function withModelClient<T>(
  change: Change,
  context: ModelContext,
  use: (client: ModelClient) => Promise<T>,
): Promise<T> {
  const client = new ModelClient(change, context);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

/**
 * Puts tasks to models. Secrets are masked on the way out, usable replies are cached by task and model, unusable
 * ones are retried, a reviewer that fails gives way to its fallbacks, and every call is counted against `review.budget`.
 */
export class ModelClient {
  /** The labels of the models that have answered. */
  readonly models = new Set<string>();
  /** The fallbacks that have answered in a reviewer's place. */
  readonly standIns = new Set<ModelSettings>();
  /** What the user should know about how a model was run. */
  readonly warnings = new Set<string>();
  /** Whether any answer came from the agent that is also at work on the change. */
  selfReviewed = false;
  readonly #change: Change;
  readonly #context: ModelContext;
  readonly #tokenBudget: TokenBudget;
  readonly #backends = new Map<string, Promise<ModelBackend>>();
  readonly #places: ModelWorkdirs;

  constructor(change: Change, context: ModelContext) {
    this.#change = change;
    this.#context = context;
    this.#places = new ModelWorkdirs(change, context);
    this.#tokenBudget = new TokenBudget(context.config.review.budget);
  }

  /** The calls of this run. A cached reply costs none. */
  get usage(): TokenBudget["usage"] {
    return this.#tokenBudget.usage;
  }

  async ask<T>(
    task: Task,
    read: (reply: string) => ParsedReply<T>,
    options: AskOptions = {},
  ): Promise<ModelAnswer<T>> {
    const { config, onTask } = this.#context;
    onTask?.(task);
    const { model: name = reviewerName(config), isolated = false } = options;
    const settings = modelNamed(config, name);
    if (!settings) return failure("not-found", `There is no model "${name}" under \`models\`. Add it there.`);

    const fallbacks = isolated ? [] : this.#fallbacksFor(name);
    return fallbacks.length === 0
      ? this.#askOne([name, settings], task, read, isolated)
      : this.#askInTurn([name, settings], fallbacks, task, read);
  }

  /** Only a reviewer has any. An overseer, a shadow or a judge is chosen for being that very model. */
  #fallbacksFor(name: string): NamedModel[] {
    const { config } = this.#context;
    const { passes = {}, required } = config.review;
    if (![reviewerName(config), ...Object.values(passes)].includes(name)) return [];
    return chainOf(config, name)
      .slice(1)
      .flatMap((fallback): NamedModel[] => {
        const settings = modelNamed(config, fallback);
        const isRefused = settings?.provider === "agent" && required === "independent";
        if (settings && !isRefused) return [[fallback, settings]];
        const why = isRefused
          ? "`review.required: independent` refuses a self-review"
          : "it is not under `models`";
        this.warnings.add(`"${fallback}" is no fallback for "${name}": ${why}.`);
        return [];
      });
  }

  /** Whoever took a task before is asked first, so that running again brings the same reply, and at no cost. */
  async #askInTurn<T>(
    reviewer: NamedModel,
    fallbacks: NamedModel[],
    task: Task,
    read: (reply: string) => ParsedReply<T>,
  ): Promise<ModelAnswer<T>> {
    const { cache } = this.#context;
    const key = ["review-substitution", reviewer, task.id];
    const earlier = await cache.get<Substitution>(key);
    const chain = new Set([...fallbacks.filter(([name]) => name === earlier?.name), reviewer, ...fallbacks]);
    let failed = failure("unavailable", "");
    for (const link of chain) {
      const answer = await this.#askOne(link, task, read, false);
      if (answer.kind === "failed") {
        failed = failure(answer.why, `${failed.cause} ${answer.cause}`.trim());
        if (ENDS_THE_CHAIN.includes(answer.why)) break;
        continue;
      }
      if (link === reviewer) return answer;
      const [name, settings] = link;
      const cause = failed.cause || earlier?.cause;
      await cache.set(key, { name, cause });
      // One cause is enough, though each task may have its own.
      if (!this.standIns.has(settings))
        this.warnings.add(`"${name}" stood in for "${reviewer[0]}". ${cause}`);
      this.standIns.add(settings);
      return answer;
    }
    return failed;
  }

  async #askOne<T>(
    [name, settings]: NamedModel,
    task: Task,
    read: (reply: string) => ParsedReply<T>,
    isolated: boolean,
  ): Promise<ModelAnswer<T>> {
    const key = `${isolated}:${name}`;
    const backend = this.#backends.get(key) ?? this.#open(settings, isolated);
    this.#backends.set(key, backend);
    try {
      const answer = await (await backend).ask(task, read);
      if (answer.kind === "answered") this.models.add(answer.model);
      this.selfReviewed ||= answer.kind === "answered" && settings.provider === "agent";
      return answer;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      return failure(error.kind, error.message);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#backends.values());
    await this.#places.close();
  }

  async #open(settings: ModelSettings, isolated: boolean): Promise<ModelBackend> {
    const { cache, repository, signal } = this.#context;
    if (settings.provider === "agent") return openAgent(this.#change, repository);
    const { scripts = [], warning, ...place } = await this.#places.find(settings, isolated);
    if (warning) this.warnings.add(warning);
    if ("billing" in settings && settings.billing === "api") {
      this.warnings.add(
        `${settings.provider} is billed by the token, and not to your login, as "billing: api" is set.`,
      );
    }
    const onRetry = (why: string): void => this.#context.progress(why);
    const canAfford = (tokens: number): boolean => this.#tokenBudget.canAfford(tokens);
    const model = await openModel(settings, { ...place, onRetry, canAfford });
    const identity = [
      { ...settings, timeout: undefined, price: undefined, fallback: undefined },
      scripts,
      isolated,
    ];
    return new CalledModelBackend(model, identity, { cache, signal, tokenBudget: this.#tokenBudget });
  }
}
