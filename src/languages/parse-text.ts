import { digest } from "../core/hash.ts";
import { type Parsed, parse } from "./parse.ts";

/** As `parse`, for a text whose blob is not known. */
export function parseText(path: string, text: string): Parsed | undefined {
  return parse({ path, blob: digest(text), kind: "text", text });
}
