/** What came of reading a model's reply. `problem` finishes the sentence "The reply ...". */
export type ParsedReply<T> = { kind: "usable"; value: T } | { kind: "unusable"; problem: string };

export const unusable = (problem: string): ParsedReply<never> => ({ kind: "unusable", problem });

/**
 * Finds the one JSON object with `key` that a reply gives as its answer: bare, fenced or after prose.
 * An object inside another, in mid-sentence or in a reply that breaks off is not an answer.
 */
export function findAnswer(reply: string, key: string): ParsedReply<unknown> {
  const text = reply.replace(/^\s*<think>[\s\S]*?(<\/think>|$)/, "").trim();
  if (text === "") return unusable("was empty");

  const answers = new Map<string, unknown>();
  const opening = new RegExp(String.raw`(\[\s*)?\{\s*("|$|'?${key}\b)`, "g");
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfValue(text, match.index);
    if (end === undefined) return unusable("broke off before its JSON ended");
    opening.lastIndex = end;
    const source = text.slice(match.index, end);
    if (!source.includes(key) || !standsAlone(text.slice(0, match.index), text.slice(end))) continue;
    const value = parseObject(source);
    if (!value) return unusable("was not a valid JSON object");
    if (key in value) answers.set(JSON.stringify(value), value);
  }
  if (answers.size > 1) return unusable("held several different answers");
  const [value] = answers.values();
  return value ? { kind: "usable", value } : unusable(`held no JSON object with "${key}"`);
}

/** The offset just past the bracket that closes the one at `start`. */
function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if ("{[".includes(character)) depth++;
    else if ("}]".includes(character) && --depth === 0) return at + 1;
  }
  return undefined;
}

function standsAlone(before: string, after: string): boolean {
  const lead = before.slice(before.lastIndexOf("\n") + 1).trim();
  const opensClause = /(^|[:.!]|```\w*)$/.test(lead);
  return opensClause && /^[ \t\r]*(\n|```|$)/.test(after);
}

function parseObject(source: string): object | undefined {
  try {
    const value: object = JSON.parse(source);
    return Array.isArray(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
