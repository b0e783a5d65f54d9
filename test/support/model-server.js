// A loopback server that answers as the model APIs do. The bodies follow each provider's real ones.
import { once } from "node:events";
import http from "node:http";
import { onTestFinished } from "vitest";
import { eventStream, eventsOf } from "./model-streams.js";

const ok = (body) => ({ status: 200, body });

const anthropicError = (status, type, message) => ({
  status,
  body: { type: "error", error: { type, message }, request_id: "req_1" },
});

const anthropicMessage = (content, stop) =>
  ok({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "m",
    content,
    stop_reason: stop,
    stop_sequence: null,
    usage: {
      input_tokens: 100,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 20,
      output_tokens: 30,
    },
  });

const anthropic = {
  reply: (text) => anthropicMessage([{ type: "text", text }], "end_turn"),
  toolCall: (name, input) => anthropicMessage([{ type: "tool_use", id: "toolu_1", name, input }], "tool_use"),
  toolReply: (input) =>
    anthropicMessage([{ type: "tool_use", id: "toolu_1", name: "json", input }], "tool_use"),
  cutOff: anthropicMessage([{ type: "text", text: '{"findings": [' }], "max_tokens"),
  refusal: anthropicMessage([], "refusal"),
  badKey: anthropicError(401, "authentication_error", "invalid x-api-key"),
  noCredit: anthropicError(
    400,
    "invalid_request_error",
    "Your credit balance is too low to access the Anthropic API.",
  ),
  unknownModel: anthropicError(404, "not_found_error", "model: m"),
  tooLong: anthropicError(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
  rateLimit: anthropicError(
    429,
    "rate_limit_error",
    "This request would exceed the rate limit for your organization",
  ),
  overloaded: anthropicError(529, "overloaded_error", "Overloaded"),
  noSchema: anthropicError(400, "invalid_request_error", "Schema is too complex for compilation."),
};

const openaiError = (status, type, code, message) => ({
  status,
  body: { error: { message, type, param: null, code } },
});

const openaiResponse = (part, incomplete) =>
  ok({
    id: "resp_1",
    object: "response",
    created_at: 1,
    status: incomplete ? "incomplete" : "completed",
    error: null,
    incomplete_details: incomplete ? { reason: incomplete } : null,
    model: "m",
    output: [
      { id: "rs_1", type: "reasoning", summary: [] },
      { id: "msg_1", type: "message", role: "assistant", status: "completed", content: [part] },
    ],
    usage: {
      input_tokens: 120,
      output_tokens: 30,
      output_tokens_details: { reasoning_tokens: 10 },
      total_tokens: 150,
    },
  });

const invalid = "invalid_request_error";

const openai = {
  toolCall: (name, input) => {
    const call = { id: "fc_1", type: "function_call", call_id: "c1", name, arguments: JSON.stringify(input) };
    return ok({ ...openaiResponse().body, output: [call] });
  },
  reply: (text) => openaiResponse({ type: "output_text", text, annotations: [] }),
  cutOff: openaiResponse(
    { type: "output_text", text: '{"findings": [', annotations: [] },
    "max_output_tokens",
  ),
  refusal: openaiResponse({ type: "refusal", refusal: "I cannot help with that." }),
  badKey: openaiError(401, invalid, "invalid_api_key", "Incorrect API key provided: sk-te***cret."),
  noCredit: openaiError(429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
  unknownModel: openaiError(400, invalid, "model_not_found", "The requested model 'm' does not exist."),
  tooLong: openaiError(
    400,
    invalid,
    "context_length_exceeded",
    "Your input exceeds the context window of this model.",
  ),
  overTier: openaiError(
    429,
    "tokens",
    "rate_limit_exceeded",
    "Request too large for m: Limit 30000, Requested 40571.",
  ),
  rateLimit: openaiError(
    429,
    "tokens",
    "rate_limit_exceeded",
    "Rate limit reached for m on tokens per min (TPM).",
  ),
  overloaded: openaiError(
    500,
    "server_error",
    null,
    "The server had an error while processing your request.",
  ),
  noSchema: openaiError(
    400,
    invalid,
    null,
    "'text.format' of type 'json_schema' is not supported with this model.",
  ),
};

const googleError = (code, status, message, details = {}) => ({
  status: code,
  body: {
    error: {
      code,
      message,
      status,
      details: Object.entries(details).map(([type, fields]) => ({
        "@type": `type.googleapis.com/google.rpc.${type}`,
        ...fields,
      })),
    },
  },
});

/** Google words a minute's limit and a day's alike, and gives both a short retryDelay. */
const googleLimit = (period) =>
  googleError(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan.", {
    QuotaFailure: { violations: [{ quotaId: `GenerateRequestsPer${period}PerProjectPerModel-FreeTier` }] },
    RetryInfo: { retryDelay: "36s" },
  });

const usageMetadata = {
  promptTokenCount: 120,
  candidatesTokenCount: 20,
  thoughtsTokenCount: 10,
  totalTokenCount: 150,
};

const googleCandidate = (text, finishReason) =>
  ok({
    candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason, index: 0 }],
    usageMetadata,
  });

const google = {
  toolCall: (name, args) => {
    const parts = [{ functionCall: { name, args }, thoughtSignature: "signed" }];
    return ok({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata });
  },
  reply: (text) => googleCandidate(text, "STOP"),
  malformed: googleCandidate('{"findings": []}', "MALFORMED_RESPONSE"),
  strayCall: ok({ candidates: [{ finishReason: "UNEXPECTED_TOOL_CALL" }], usageMetadata }),
  cutOff: googleCandidate('{"findings": [', "MAX_TOKENS"),
  refusal: ok({ candidates: [{ finishReason: "SAFETY", index: 0 }], usageMetadata }),
  blockedPrompt: ok({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" }, usageMetadata }),
  badKey: googleError(400, "INVALID_ARGUMENT", "API key not valid.", {
    ErrorInfo: { reason: "API_KEY_INVALID" },
  }),
  noCredit: googleLimit("Day"),
  unknownModel: googleError(404, "NOT_FOUND", "models/m is not found for API version v1beta."),
  tooLong: googleError(
    400,
    "INVALID_ARGUMENT",
    "The input token count exceeds the maximum number of tokens allowed.",
  ),
  rateLimit: googleLimit("Minute"),
  overloaded: googleError(503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
  noSchema: googleError(
    400,
    "INVALID_ARGUMENT",
    "response_schema.properties: should be non-empty for OBJECT type",
  ),
};

const llamaError = (code, type, message) => ({ status: code, body: { error: { code, message, type } } });

const completion = (content, finish, promptTokens = 120) =>
  ok({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: "m",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: finish }],
    usage: { prompt_tokens: promptTokens, completion_tokens: 30, total_tokens: promptTokens + 30 },
  });

/** A mix of llama.cpp, Ollama and hosted gateways. */
const compatible = {
  toolCall: (name, input) => {
    const response = completion(null, "tool_calls");
    const call = { id: "c1", type: "function", function: { name, arguments: JSON.stringify(input) } };
    response.body.choices[0].message.tool_calls = [call];
    return response;
  },
  noTools: openaiError(400, "api_error", null, "library/m does not support tools"),
  reply: (text, promptTokens) => completion(text, "stop", promptTokens),
  cutOff: completion('{"findings": [', "length"),
  aborted: completion('{"findings": []}', "abort"),
  refusal: completion(null, "content_filter"),
  badKey: llamaError(401, "authentication_error", "Invalid API Key"),
  noCredit: { status: 402, body: { error: { code: 402, message: "Insufficient credits." } } },
  unknownModel: openaiError(404, "api_error", null, 'model "m" not found, try pulling it first'),
  tooLong: llamaError(
    400,
    "exceed_context_size_error",
    "request (900 tokens) exceeds the available context size",
  ),
  rateLimit: openai.rateLimit,
  overloaded: llamaError(503, "unavailable_error", "Loading model"),
  noSchema: openaiError(400, invalid, invalid, "This response_format type is unavailable now"),
};

export const responses = { anthropic, openai, google, "openai-compatible": compatible };

export const withHeaders = (response, headers) => ({ ...response, headers });

/**
 * Answers requests with the script's steps in turn, repeating the last. A step is `{status, body, headers}`, or a
 * function that is given Node's response, to hang or break as it likes. A reply is streamed if the request asks
 * for that, unless its body is a string. Closes when the test ends.
 */
export async function modelServer(...script) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const planned = script[requests.length] ?? script.at(-1);
    const isStreamed = body.stream === true || request.url.endsWith("alt=sse");
    requests.push({ url: request.url, headers: request.headers, body, isStreamed });
    if (typeof planned === "function") return planned(response);
    const events = isStreamed && eventsOf(planned.body, body);
    const step = events ? eventStream(events) : planned;
    response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
    response.end(typeof step.body === "string" ? step.body : JSON.stringify(step.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, server, close };
}
