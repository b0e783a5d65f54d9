import type { ApiModelSettings, CalledModelSettings, CliModelSettings } from "../config/config.ts";
import { openCommand } from "./command.ts";
import type { Model, OpenModelOptions } from "./model.ts";
import type { ApiProvider } from "./providers/provider.ts";

export const PROVIDERS: Record<ApiModelSettings["provider"], () => Promise<{ provider: ApiProvider }>> = {
  anthropic: () => import("./providers/anthropic.ts"),
  openai: () => import("./providers/openai.ts"),
  google: () => import("./providers/google.ts"),
  "openai-compatible": () => import("./providers/openai-compatible.ts"),
};

export function isCli(settings: CalledModelSettings): settings is CliModelSettings {
  return settings.provider !== "command" && !Object.hasOwn(PROVIDERS, settings.provider);
}

/** Loads the backend that the settings name. Sends nothing; rejects with a ModelError if a key is missing. */
export async function openModel(settings: CalledModelSettings, options: OpenModelOptions): Promise<Model> {
  if (settings.provider === "command") return openCommand(settings, options);
  if (isCli(settings)) {
    const { openCli } = await import("./agent-cli/cli-model.ts");
    return openCli(settings, options);
  }
  const { provider } = await PROVIDERS[settings.provider]();
  const { ApiModel } = await import("./api/api-model.ts");
  return new ApiModel(provider, settings, options);
}
