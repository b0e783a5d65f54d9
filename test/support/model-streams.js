// A whole reply of each API, as the events in which that API would stream it.
const halves = (text) => [text.slice(0, 3), text.slice(3)];

function anthropicBlock(block, index) {
  const deltas = {
    text: () => halves(block.text).map((text) => ({ type: "text_delta", text })),
    thinking: () => [
      { type: "thinking_delta", thinking: block.thinking },
      { type: "signature_delta", signature: block.signature },
    ],
    tool_use: () =>
      halves(JSON.stringify(block.input)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
  };
  return [
    { type: "content_block_start", index, content_block: { ...block, text: "", thinking: "", input: {} } },
    ...deltas[block.type]().map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

const anthropic = ({ content, stop_reason, usage, ...message }) => [
  { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
  { type: "ping" },
  ...content.flatMap(anthropicBlock),
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
  { type: "message_stop" },
];

const openai = (response) => [
  { type: "response.created", response },
  ...response.output.flatMap((item, output_index) => [
    { type: "response.output_item.added", output_index, item },
    ...(item.content ?? []).flatMap(({ type, text, refusal }) =>
      halves(text ?? refusal).map((delta) => ({
        type: `response.${type}.delta`,
        item_id: item.id,
        output_index,
        delta,
      })),
    ),
    { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
  ]),
  { type: `response.${response.status}`, response },
];

function google({ candidates: [{ content, finishReason } = {}] = [], ...rest }) {
  const parts = (content?.parts ?? []).flatMap((part) =>
    part.text ? halves(part.text).map((text) => ({ text })) : [part],
  );
  return [
    ...parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
    { ...rest, ...(finishReason && { candidates: [{ finishReason }] }) },
  ];
}

const compatible = ({ choices: [{ message, finish_reason }], usage }, { stream_options }) => [
  ...halves(message.content ?? "").map((content) => ({ choices: [{ delta: { content } }] })),
  ...(message.tool_calls ?? []).map((call, index) => ({
    choices: [{ delta: { tool_calls: [{ ...call, index }] } }],
  })),
  { choices: [{ delta: {}, finish_reason }] },
  ...(stream_options?.include_usage ? [{ choices: [], usage }] : []),
];

/** Undefined if the body is no reply. */
export function eventsOf(body, request = {}) {
  if (body.type === "message") return anthropic(body);
  if (body.object === "response") return openai(body);
  if (body.usageMetadata) return google(body);
  return body.choices && compatible(body, request);
}

export const eventStream = (events) => ({
  status: 200,
  headers: { "content-type": "text/event-stream; charset=utf-8" },
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""),
});
