import { Agent, type Dispatcher, EnvHttpProxyAgent, type RequestInit, fetch as undiciFetch } from "undici";

/** Node's own fetch gives up on a silent server after five minutes, whatever the model's `timeout` says. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** The fetch for calls to one API. By default it follows no redirect, which could take code to a host nobody named. */
export function fetchFor(baseUrl: string, redirect: "manual" | "follow" = "manual"): typeof fetch {
  const dispatcher = dispatcherFor(baseUrl);
  return async (url, init) => {
    const options = { ...(init as RequestInit), dispatcher, redirect };
    // The same Response at run time; Node and undici each declare their own.
    return (await undiciFetch(String(url), options)) as unknown as Response;
  };
}

/** Only https goes through a proxy, which then sees neither code nor key. */
function dispatcherFor(baseUrl: string): Dispatcher {
  const hasProxy = Boolean(process.env.https_proxy || process.env.HTTPS_PROXY);
  return hasProxy && new URL(baseUrl).protocol === "https:"
    ? new EnvHttpProxyAgent(NO_TIMEOUTS)
    : new Agent(NO_TIMEOUTS);
}
