import { loadConfig } from "../../config/load.ts";
import { UsageError } from "../../core/errors.ts";
import { PROVIDERS } from "../../models/open-model.ts";
import type { Tree } from "../../platform/git/tree.ts";

/** The names of the variables that may hold a reviewer's key. Some hosts pass the MCP server only those that are named. */
export async function serverVariables(files: Tree): Promise<string[]> {
  const providers = await Promise.all(Object.values(PROVIDERS).map((load) => load()));
  const usual = providers.flatMap(({ provider }) => provider.keyVariables);
  return [...new Set([...usual, "CODEX_API_KEY", ...(await configuredVariables(files))])];
}

async function configuredVariables(files: Tree): Promise<string[]> {
  try {
    const { config } = await loadConfig(files, files);
    const names = Object.values(config.models).flatMap(
      (model) => ("apiKeyEnv" in model && model.apiKeyEnv) || [],
    );
    // A key pasted into `apiKeyEnv` by mistake must not be copied to another file.
    return names.filter((name) => /^[A-Z_][A-Z\d_]*$/.test(name));
  } catch (error) {
    // Broken settings have a check of their own, which init and doctor both report.
    if (error instanceof UsageError) return [];
    throw error;
  }
}
