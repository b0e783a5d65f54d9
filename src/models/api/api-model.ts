import { setTimeout as sleep } from "node:timers/promises";
import type { ApiModelSettings } from "../../config/config.ts";
import type { Task } from "../../core/task.ts";
import {
  type Model,
  ModelError,
  type ModelReply,
  type ModelTool,
  type OpenModelOptions,
  timeoutMs,
} from "../model.ts";
import type { ApiProvider, SdkModel, SdkRequest } from "../providers/provider.ts";
import { Conversation } from "./conversation.ts";
import { endpointOf, type ModelEndpoint } from "./endpoint.ts";
import {
  type ApiFault,
  causeOf,
  duration,
  faultOf,
  nextWaitMs,
  rejectsSchema,
  rejectsStream,
  rejectsTools,
  remedyFor,
} from "./fault.ts";
import { fetchFor } from "./fetch.ts";
import { replyIn, type SdkResult } from "./reply.ts";
import { generateByStream } from "./stream.ts";

/** A model behind an HTTP API. */
export class ApiModel implements Model {
  readonly label: string;
  readonly #endpoint: ModelEndpoint;
  readonly #provider: ApiProvider;
  readonly #connect: (send: typeof fetch) => SdkModel;
  readonly #send: typeof fetch;
  readonly #everyRequest: Partial<SdkRequest>;
  readonly #timeoutMs: number;
  readonly #onRetry: OpenModelOptions["onRetry"];
  readonly #canAfford: OpenModelOptions["canAfford"];
  /** None, once this server has rejected them. */
  #tools: readonly ModelTool[];
  /** The kinds of task whose schema this server has rejected. */
  readonly #schemaless = new Set<Task["kind"]>();
  /** False once this server has rejected a stream, or sent one that cannot be read. */
  #streams = true;

  constructor(
    provider: ApiProvider,
    settings: ApiModelSettings,
    { onRetry, canAfford, tools = [] }: OpenModelOptions,
  ) {
    this.#provider = provider;
    this.#tools = tools;
    this.#canAfford = canAfford;
    this.#endpoint = endpointOf(provider, settings);
    const { label, baseUrl, key } = this.#endpoint;
    this.label = label;
    this.#connect = (send) =>
      provider.connect({ baseURL: baseUrl, apiKey: key?.value, fetch: send }, settings.model);
    this.#send = fetchFor(baseUrl);
    this.#everyRequest = {
      maxOutputTokens: settings.maxOutputTokens,
      providerOptions: provider.options(settings),
    };
    this.#timeoutMs = timeoutMs(settings);
    this.#onRetry = onRetry;
  }

  async answer(task: Task, signal: AbortSignal): Promise<ModelReply> {
    const conversation = new Conversation(task, this.#provider, this.#tools);
    const { tokens } = conversation;
    try {
      for (;;) {
        const result = await this.#step(conversation, task, signal);
        if (!(await conversation.goesOnAfter(result))) {
          return { ...replyIn(result, task.prompt, this.#endpoint), tokens };
        }
        // Every step sends all that went before, so the next costs about as much as the last.
        const next = result.usage.inputTokens.total ?? 0;
        if (this.#canAfford?.(tokens.input + tokens.output + next) === false) conversation.withdrawTools();
      }
    } catch (error) {
      throw error instanceof ModelError ? new ModelError(error.kind, error.message, tokens) : error;
    }
  }

  async #step(conversation: Conversation, { kind }: Task, signal: AbortSignal): Promise<SdkResult> {
    const faults: ApiFault[] = [];
    for (;;) {
      const schemaless = this.#schemaless.has(kind);
      const streamed = this.#streams;
      const outcome = await this.#attempt(conversation.request(schemaless), signal);
      if ("result" in outcome) return outcome.result;
      const { fault } = outcome;
      const askWithout = (what: string): void =>
        this.#onRetry?.(`${causeOf(fault, this.#endpoint)}; asking without ${what}`);
      if (streamed && rejectsStream(fault)) {
        this.#streams = false;
        askWithout("a stream");
      } else if (conversation.hasTools && rejectsTools(fault)) {
        this.#tools = [];
        conversation.withdrawTools();
        askWithout("tools");
      } else if (conversation.hasLookups && fault.kind === "context-length") {
        conversation.startOverWithoutTools();
        askWithout("tools");
      } else if (!schemaless && rejectsSchema(fault)) {
        this.#schemaless.add(kind);
        askWithout("structured output");
      } else {
        await this.#waitOrGiveUp(fault, faults, signal);
        faults.push(fault);
      }
    }
  }

  /** Calls the provider directly: the SDK's generateText would add its own retries, and log warnings. */
  async #attempt(
    request: SdkRequest,
    signal: AbortSignal,
  ): Promise<{ result: SdkResult } | { fault: ApiFault }> {
    signal.throwIfAborted();
    const deadline = AbortSignal.timeout(this.#timeoutMs);
    const abortSignal = AbortSignal.any([signal, deadline]);
    const call = { ...this.#everyRequest, ...request, abortSignal };
    try {
      const result = this.#streams
        ? await generateByStream(this.#connect, this.#send, call)
        : await this.#connect(this.#send).doGenerate(call);
      return { result };
    } catch (error) {
      signal.throwIfAborted();
      if (!deadline.aborted) return { fault: faultOf(error) };
      return { fault: { kind: "timeout", detail: `no reply in ${duration(this.#timeoutMs)}` } };
    }
  }

  async #waitOrGiveUp(fault: ApiFault, earlier: readonly ApiFault[], signal: AbortSignal): Promise<void> {
    const cause = causeOf(fault, this.#endpoint);
    const waitMs = nextWaitMs(fault, earlier);
    if (waitMs === undefined) {
      const attempts = earlier.length > 0 ? ` after ${earlier.length + 1} attempts` : "";
      throw new ModelError(fault.kind, `${cause}${attempts}. ${remedyFor(fault, this.#endpoint)}`);
    }
    this.#onRetry?.(`${cause}; trying again in ${duration(waitMs)}`);
    await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}
