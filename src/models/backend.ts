import { maskAll, maskSecrets } from "../core/secrets/mask.ts";
import type { Task } from "../core/task.ts";
import { clip, squeeze } from "../core/text.ts";
import { type Model, type ModelAnswer, type ModelContext, ModelError, type TokenCounts } from "./model.ts";
import type { ParsedReply } from "./reply-json.ts";

/** The model or agent that answers for one name under `models`. */
export interface ModelBackend {
  ask<T>(task: Task, read: (reply: string) => ParsedReply<T>): Promise<ModelAnswer<T>>;
}

type FailedAnswer = Extract<ModelAnswer<never>, { kind: "failed" }>;
type BackendContext = Pick<ModelContext, "cache" | "signal"> & { tokenBudget: TokenBudget };

const ATTEMPTS = 3;
const LONGEST_OPENING = 160;

/** The model was reached, and another sample may be better. */
const WORTH_RETRYING: readonly FailedAnswer["why"][] = ["empty", "cut-off", "refused"];
/** These may be peculiar to one task. Any other failure would meet every task alike. */
const TASK_SPECIFIC: readonly FailedAnswer["why"][] = [
  ...WORTH_RETRYING,
  "context-length",
  "bad-request",
  "bad-response",
  "crashed",
  "budget",
];

export function failure(why: FailedAnswer["why"], cause: string): FailedAnswer {
  return { kind: "failed", why, cause };
}

/** A model, made dependable: usable replies are remembered, unusable ones retried, and every call counted. */
export class CalledModelBackend implements ModelBackend {
  readonly #model: Model;
  readonly #identity: unknown;
  readonly #context: BackendContext;
  /** Once set, it answers every later task, so that a dead key or server is met only once. */
  #outage: FailedAnswer | undefined;

  /** `identity` is whatever makes this model's replies differ from another's. */
  constructor(model: Model, identity: unknown, context: BackendContext) {
    this.#model = model;
    this.#identity = identity;
    this.#context = context;
  }

  async ask<T>(task: Task, read: (reply: string) => ParsedReply<T>): Promise<ModelAnswer<T>> {
    const model = this.#model.label;
    const key = ["review-reply", this.#identity, task.id];
    const stored = await this.#context.cache.get<string>(key);
    const remembered = stored ? read(stored) : undefined;
    if (remembered?.kind === "usable") return { kind: "answered", value: remembered.value, model };

    let reminder = "";
    const tokens = { input: 0, output: 0 };
    for (let attempt = 1; ; attempt++) {
      if (this.#outage) return this.#outage;
      const reply = await this.#send({ ...task, prompt: task.prompt + reminder }, tokens);
      if (typeof reply !== "string") {
        if (!TASK_SPECIFIC.includes(reply.why)) this.#outage = reply;
        if (WORTH_RETRYING.includes(reply.why) && attempt < ATTEMPTS) continue;
        return reply;
      }
      const reading = read(reply);
      if (reading.kind === "usable") {
        await this.#context.cache.set(key, reply);
        return { kind: "answered", value: reading.value, model, tokens };
      }
      if (attempt === ATTEMPTS) return noUsableReply(model, reply, reading.problem);
      reminder = `\n\nAn earlier reply to this task ${reading.problem}. Reply with the JSON object alone.`;
    }
  }

  /** Everything that is sent to a model leaves through here. */
  async #send(task: Task, spent: TokenCounts): Promise<string | FailedAnswer> {
    const { tokenBudget, signal } = this.#context;
    signal.throwIfAborted();
    if (!tokenBudget.reserve(task.prompt)) {
      return failure(
        "budget",
        `The review needs more than its budget of ${tokenBudget.limit} tokens. Raise review.budget.`,
      );
    }
    try {
      const { text, tokens } = await this.#model.answer(maskAll(task), signal);
      tokenBudget.settle(task.prompt, text, tokens);
      spent.input += tokens.input;
      spent.output += tokens.output;
      return maskSecrets(text);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      tokenBudget.settle(task.prompt, "", error.tokens);
      return failure(error.kind, error.message);
    }
  }
}

/** The last reply is quoted, as a retired model or a spent quota may be announced in place of one. */
function noUsableReply(model: string, reply: string, problem: string): FailedAnswer {
  const opening = JSON.stringify(clip(squeeze(reply), LONGEST_OPENING));
  const cause = `${model} gave no usable reply in ${ATTEMPTS} attempts: the last ${problem}, and began ${opening}.`;
  return failure("unusable", `${cause} Run again, or use another model.`);
}

const CHARACTERS_PER_TOKEN = 4;

function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Counts one run's calls to every model, and holds them to its budget. */
export class TokenBudget {
  /** Tokens as the backends counted them. Estimates count against the budget only. */
  readonly usage = { calls: 0, tokens: { input: 0, output: 0 } };
  readonly limit: number;
  #spent = 0;

  constructor(budget = Number.POSITIVE_INFINITY) {
    this.limit = budget;
  }

  canAfford(tokens: number): boolean {
    return this.#spent + tokens <= this.limit;
  }

  /** Sets a prompt's cost aside, so that calls made side by side cannot each take the last of the budget. */
  reserve(prompt: string): boolean {
    if (!this.canAfford(estimateTokens(prompt))) return false;
    this.#spent += estimateTokens(prompt);
    this.usage.calls++;
    return true;
  }

  /** Replaces what was set aside with what the call cost. */
  settle(prompt: string, reply: string, { input, output }: TokenCounts): void {
    this.usage.tokens.input += input;
    this.usage.tokens.output += output;
    this.#spent += (input > 0 ? input - estimateTokens(prompt) : 0) + (output || estimateTokens(reply));
  }
}
