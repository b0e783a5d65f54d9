/** Undefined if the text is not JSON, which has no such value of its own. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
