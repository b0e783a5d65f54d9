import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { VERSION } from "../../platform/package.ts";
import type { ModelTool } from "../model.ts";
import { TOOL_SERVER } from "./agent-cli.ts";

interface ToolServer extends AsyncDisposable {
  url: string;
}

/** Serves tools over MCP, on the loopback interface. The address is the secret that keeps other users out. */
export async function serveTools(tools: readonly ModelTool[]): Promise<ToolServer> {
  const secretPath = `/${randomUUID()}`;
  const mcp = createMcpHandler(() => mcpServerOf(tools));

  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    if (request.url !== secretPath) return void response.writeHead(404).end();
    if (request.method !== "POST") return void response.writeHead(405).end();
    const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
    const init = { method: "POST", headers: Object.fromEntries(headers), body: await buffer(request) };
    const reply = await mcp.fetch(new Request(url, init));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
  }

  const server = http.createServer((request, response) => {
    answer(request, response).catch((error) => response.destroy(error));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`;
  return {
    url,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await mcp.close();
    },
  };
}

function mcpServerOf(tools: readonly ModelTool[]): McpServer {
  const server = new McpServer({ name: TOOL_SERVER, version: VERSION });
  for (const { name, description, schema, use } of tools) {
    const about = { description, inputSchema: fromJsonSchema(schema), annotations: { readOnlyHint: true } };
    server.registerTool(name, about, async (input) => ({
      content: [{ type: "text", text: await use(input) }],
    }));
  }
  return server;
}
