import type { CliModelSettings } from "../../config/config.ts";
import { paragraphs } from "../../core/markdown.ts";
import type { Environment } from "../../platform/process/environment.ts";
import { type Model, type OpenModelOptions, timeoutMs } from "../model.ts";
import { type Invocation, TOOL_SERVER } from "./agent-cli.ts";
import { AGENT_CLIS, agentCliEnvironment, launch } from "./launch.ts";
import { failureOf, labelOf, replyIn } from "./outcome.ts";
import { Scratch } from "./scratch.ts";
import { serveTools } from "./tool-server.ts";

const ABOUT_TOOLS = `Your working folder is empty. The MCP server "${TOOL_SERVER}" reads the repository.`;

/**
 * An agent CLI, run headless in an empty folder. It has none of its own tools, and sees only what `tools`
 * show.
 */
export function openCli(settings: CliModelSettings, { tools }: OpenModelOptions): Model {
  return {
    label: labelOf(settings),
    async answer(task, signal) {
      using scratch = new Scratch();
      await using server = tools && (await serveTools(tools));
      const env = withDirectLoopback(agentCliEnvironment(settings));
      const options = { cwd: scratch.empty, env, signal, timeoutMs: timeoutMs(settings) };
      const query = async (invocation: Invocation): Promise<string> => {
        const result = await launch({ provider: settings.provider }, invocation, options);
        if (result.code !== 0) throw failureOf(settings, result);
        return result.stdout;
      };
      const invocation = await AGENT_CLIS[settings.provider].review({
        task: { ...task, prompt: paragraphs(task.prompt, server && ABOUT_TOOLS) },
        model: settings.model,
        effort: settings.effort,
        toolsUrl: server?.url,
        scratch,
        env,
        query,
      });
      return replyIn(settings, await launch(settings, invocation, options));
    },
  };
}

/** A proxy could not reach the tools, and must not learn their address. */
function withDirectLoopback(env: Environment): Environment {
  const listed = env.no_proxy || env.NO_PROXY;
  const hosts = listed === "*" ? listed : [listed, "127.0.0.1"].filter(Boolean).join(",");
  return { ...env, NO_PROXY: hosts, no_proxy: hosts };
}
