// A scripted model behind all three protocols. It keeps no state: a request's own history says which step is next.
import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { GEMINI_ROUTER, PROTOCOLS } from "./protocols.js";

/** Each run has a network namespace to itself, so the port is always free. */
const PORT = 8787;
export const MOCK_URL = `http://127.0.0.1:${PORT}`;

/**
 * Starts the mock, and returns the list that it logs to: `{url, headers, text, protocol, turn}` for each request.
 *
 * A script is a list of steps, one for each turn of the model; past its end, the last is repeated. A step is
 * `{text}`, a call `{tool, input}`, or an HTTP error `{status, body}`. For several conversations, give a list
 * of `{when, steps}`: the first whose `when` (a text, or several) is in the request, or that has none, answers.
 */
export async function startMock(script) {
  const conversations = script[0]?.steps ? script : [{ steps: script }];
  const log = [];
  const server = http.createServer(async (request, response) => {
    const { url, headers, method } = request;
    const entry = { url, headers, text: await readText(request) };
    const id = log.push(entry);
    const sendJson = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

    if (GEMINI_ROUTER.path.test(url)) return sendJson(200, GEMINI_ROUTER.body);
    const protocol = method === "POST" && PROTOCOLS.find(({ path }) => path.test(url));
    const { steps } =
      conversations.find(({ when = "" }) => [when].flat().every((part) => entry.text.includes(part))) ?? {};
    if (!protocol || !steps?.length) return sendJson(404, { error: { message: "Not in the script." } });

    const body = JSON.parse(entry.text);
    Object.assign(entry, { protocol: protocol.name, turn: protocol.turns(body) });
    const step = steps[entry.turn] ?? steps.at(-1);
    if (step.status) return sendJson(step.status, step.body ?? {});
    response.writeHead(200, { "content-type": "text/event-stream" }).end(protocol.reply(step, id, body));
  });
  // Codex tries a WebSocket first, and takes this status to mean that it should post instead.
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"),
  );
  await once(server.listen(PORT, "127.0.0.1"), "listening");
  return log;
}
