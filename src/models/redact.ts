import { describeEnd, type RunResult } from "../platform/process/run.ts";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;

/** Local servers take placeholders such as "x" or "ollama". Hiding those would only garble a message. */
const SHORTEST_KEY = 8;

export function keysInEnvironment(): string[] {
  return Object.entries(process.env)
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value]) => value?.trim() ?? "");
}

/** Servers and programs echo keys in their errors, and errors end up in reports and CI logs. */
export function redact(text: string, keys: readonly string[]): string {
  return keys
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((hidden, key) => hidden.replaceAll(key, "[key]"), text);
}

/** How a program ended. Keys go first, as shortening its output could leave half of one. */
export function describeEndWithoutKeys(result: RunResult): string {
  const keys = keysInEnvironment();
  return describeEnd({ ...result, stdout: redact(result.stdout, keys), stderr: redact(result.stderr, keys) });
}
