// The streaming protocols that the clients speak. Each counts the model's turns in a request, and words a step.

const events = (list) =>
  list.map((data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`).join("");

const anthropic = {
  name: "anthropic",
  path: /\/v1\/messages(\?|$)/,
  turns: ({ messages }) => messages.filter(({ role }) => role === "assistant").length,
  reply({ text, tool, input = {} }, id, { model }) {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const [block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const message = { id: `msg_${id}`, type: "message", model, role: "assistant", content: [], usage };
    return events([
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

const openai = {
  name: "openai",
  path: /\/responses$/,
  turns: ({ input }) => input.filter(({ role, type }) => role === "assistant" || /_call$/.test(type)).length,
  reply({ text, tool, input = {} }, id) {
    const call =
      typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) };
    const item = tool
      ? { ...call, call_id: `call_${id}`, name: tool }
      : { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return events([
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ]);
  },
};

const google = {
  name: "google",
  path: /:streamGenerateContent/,
  turns: ({ contents }) => contents.filter(({ role }) => role === "model").length,
  reply({ text, tool, input = {} }) {
    const part = tool ? { functionCall: { name: tool, args: input }, thoughtSignature: "x" } : { text };
    return `data: ${JSON.stringify(candidate(part))}\n\n`;
  },
};

function candidate(part) {
  return {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
  };
}

export const PROTOCOLS = [anthropic, openai, google];

/** Unless it is given a model, Gemini CLI first asks a router which one to use. */
export const GEMINI_ROUTER = {
  path: /:generateContent/,
  body: candidate({
    text: JSON.stringify({
      complexity_reasoning: "x",
      complexity_score: 10,
      reasoning: "x",
      model_choice: "flash",
    }),
  }),
};
