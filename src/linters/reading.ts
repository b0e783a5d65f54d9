import { tryParseJson } from "../core/json.ts";
import { clip, squeeze } from "../core/text.ts";

/** Parses a tool's output as a JSON array, and throws if it is anything else. */
export function jsonArray<T>(text: string): T[] {
  // Plug-ins and configuration files may print notices before the report.
  const start = Math.max(0, text.search(/^\[\s*[{\]]/m));
  const parsed = tryParseJson(text.slice(start));
  if (!Array.isArray(parsed)) throw unexpected(text);
  return parsed;
}

/** Parses a tool's output as a JSON object, and throws if it is anything else. */
export function jsonObject<T>(text: string): T {
  const parsed = tryParseJson(text.slice(Math.max(0, text.search(/^\{/m))));
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) throw unexpected(text);
  return parsed as T;
}

/** The error for a reader to throw on output that it does not understand. */
export function unexpected(text: string): Error {
  return new Error(text.trim() ? `unexpected output "${clip(squeeze(text), 200)}"` : "no output");
}
