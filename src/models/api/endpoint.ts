import { type ApiModelSettings, modelLabel } from "../../config/config.ts";
import { ModelError } from "../model.ts";
import type { ApiProvider } from "../providers/provider.ts";

/** Where a model's calls go, and with which key. */
export interface ModelEndpoint {
  label: string;
  baseUrl: string;
  key?: { variable: string; value: string };
}

const PRINTABLE_ASCII = /^[!-~]+$/;

export function endpointOf(provider: ApiProvider, settings: ApiModelSettings): ModelEndpoint {
  const label = modelLabel(settings);
  const baseUrl = checkedUrl(label, settings.baseUrl ?? provider.baseUrl);
  const variables = settings.apiKeyEnv ? [settings.apiKeyEnv] : provider.keyVariables;
  return { label, baseUrl, key: variables.length > 0 ? keyFrom(label, variables) : undefined };
}

function checkedUrl(label: string, address = ""): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new ModelError("bad-request", `${label} needs a \`baseUrl\` such as http://127.0.0.1:11434/v1.`);
  }
  if (url.username || url.password) {
    throw new ModelError(
      "bad-request",
      `${label} has a login in its \`baseUrl\`. Remove it, and name a key's variable in \`apiKeyEnv\`.`,
    );
  }
  return address;
}

function keyFrom(label: string, variables: readonly string[]): ModelEndpoint["key"] {
  for (const variable of variables) {
    const value = process.env[variable]?.trim();
    if (!value) continue;
    if (PRINTABLE_ASCII.test(value)) return { variable, value };
    throw new ModelError(
      "auth",
      `${label} cannot use ${variable}: it holds more than a key. Copy the key again.`,
    );
  }
  // A key pasted into `apiKeyEnv` by mistake must not be printed as the variable's name.
  const [usual = ""] = variables;
  const name = /^[A-Z_][A-Z\d_]*$/.test(usual) ? usual : "the variable that `apiKeyEnv` names";
  throw new ModelError("auth", `${label} has no key. Set ${name} in the environment.`);
}
