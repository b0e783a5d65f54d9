import type { LanguageModel } from "ai";
import type { ApiModelSettings } from "../../config/config.ts";

/** An SDK's model object. Never a bare name, which the SDK would send to its maker's gateway. */
export type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;

export type SdkRequest = Parameters<SdkModel["doGenerate"]>[0];

interface Connection {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
}

/** What sets one API apart from the others. To add one, write a file here and list it in ../open-model.ts. */
export interface ApiProvider {
  /** Always passed on: left to themselves, the SDKs read an address from the environment. */
  baseUrl?: string;
  /** Where its key usually is, in order of preference. Empty if it needs none. */
  keyVariables: readonly string[];
  connect(connection: Connection, model: string): SdkModel;
  /** What every request says, in the SDK's terms. */
  options(settings: ApiModelSettings): SdkRequest["providerOptions"];
  /** Marks the end of what is worth caching, for a provider that caches nothing unasked. */
  cacheMarker?: SdkRequest["providerOptions"];
  /** It cannot take both in one request, so beside tools the schema goes in the prompt. */
  schemaExcludesTools?: boolean;
}
