// A gateway drops a connection that stays silent for a minute or two, so replies are asked for as streams.
import type { SdkModel, SdkRequest } from "../providers/provider.ts";
import type { SdkResult } from "./reply.ts";

type SdkStream = Awaited<ReturnType<SdkModel["doStream"]>>["stream"];
type Passage = Extract<SdkResult["content"][number], { type: "text" | "reasoning" }>;

/** Asks for a stream, and gives all of it. If the server sends its reply in one piece, that is read instead. */
export async function generateByStream(
  connect: (send: typeof fetch) => SdkModel,
  send: typeof fetch,
  request: SdkRequest,
): Promise<SdkResult> {
  let unstreamed: Response | undefined;
  const streamsOnly: typeof fetch = async (url, init) => {
    const response = await send(url, init);
    if (!response.ok || /^text\/event-stream/i.test(response.headers.get("content-type") ?? ""))
      return response;
    unstreamed = response;
    throw new Error("The reply is no stream.");
  };
  try {
    return await gather((await connect(streamsOnly).doStream(request)).stream);
  } catch (error) {
    const response = unstreamed;
    if (!response) throw error;
    return connect(async () => response).doGenerate(request);
  }
}

/** Throws what the server reports on the way, and if the stream ends before the model does. */
async function gather(stream: SdkStream): Promise<SdkResult> {
  const content: SdkResult["content"] = [];
  const passages = new Map<string, Passage>();
  let warnings: SdkResult["warnings"] = [];
  for await (const part of stream) {
    switch (part.type) {
      case "stream-start":
        warnings = part.warnings;
        break;
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const passage: Passage = passages.get(type + part.id) ?? { type, text: "" };
        if (!content.includes(passage)) content.push(passage);
        passages.set(type + part.id, passage);
        if ("delta" in part) passage.text += part.delta;
        // A signature, which the provider will want back, may come with any piece.
        passage.providerMetadata = part.providerMetadata ?? passage.providerMetadata;
        break;
      }
      case "tool-call":
        content.push(part);
        break;
      case "error":
        throw part.error;
      case "finish": {
        // Some SDKs finish whenever the stream does, and then have no reason to give.
        const { finishReason, usage } = part;
        if (finishReason.unified !== "other" || finishReason.raw)
          return { content, finishReason, usage, warnings };
      }
    }
  }
  throw new Error("the stream ended before the reply did");
}
