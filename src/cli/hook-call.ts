import { hostNamed } from "../hooks/agents/hosts/index.ts";
import { serveHook } from "../hooks/agents/serve.ts";

/** Answers the host's event and ends the process. Returns only if no host has this name. */
export async function serveIfHost(name: string | undefined): Promise<void> {
  const host = hostNamed(name);
  if (host) await serveHook(host);
}
