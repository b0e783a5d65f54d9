import { digest } from "../core/hash.ts";
import { type ParsedFile, parse } from "./parse.ts";

/** As `parse`, for a text whose blob is not known. */
export function parseText(path: string, text: string): ParsedFile | undefined {
  return parse({ path, blob: digest(text), kind: "text", text });
}
