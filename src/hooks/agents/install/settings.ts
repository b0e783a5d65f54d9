// Edits of a host's settings, as text, so that comments, order and layout stay.
import {
  applyEdits,
  getNodeValue,
  type JSONPath,
  modify,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { parse as parseToml, stringify } from "smol-toml";
import { type AgentHost, secondsFor } from "../host.ts";

export interface McpServerCommand {
  command: string;
  args: string[];
}

/** The host waits this much longer than the hook takes, so that the hook always gets to answer. */
const MARGIN_SECONDS = 10;

const PRETTIER_WIDTH = 80;
/** A key whose value is a list with one string on each line. */
const TALL_LIST = /^(.*": )\[\n((?:[ \t]*"(?:[^"\\\n]|\\.)*",?\n)+)[ \t]*\]/gm;

/** An event that already calls Proofmark is left as it is: someone may have tuned it. */
export function withHooks(original: string, host: AgentHost, command: string): string {
  let text = original;
  for (const [key, value] of Object.entries(host.preamble ?? {})) text = withDefault(text, [key], value);
  const ours = new RegExp(`proofmark.* hook ${host.name}\\b`);
  for (const [event, { phase, matcher }] of Object.entries(host.events)) {
    text = withDefault(text, ["hooks", event], []);
    const entries = valueAt(text, ["hooks", event]);
    if (!Array.isArray(entries)) throw new Error(`"hooks.${event}" is not a list`);
    if (entries.some((entry) => ours.test(JSON.stringify(entry)))) continue;
    text = withValue(
      text,
      ["hooks", event, -1],
      host.entry(command, secondsFor(phase) + MARGIN_SECONDS, matcher),
    );
  }
  return text;
}

export function withJsonServer(text: string, server: McpServerCommand): string {
  return withDefault(text, ["mcpServers", "proofmark"], server);
}

export function withTomlServer(text: string, server: McpServerCommand): string {
  const serverIn = (toml: string): unknown => Object(parseToml(toml).mcp_servers).proofmark;
  if (serverIn(text) !== undefined) return text;
  const table = stringify({ mcp_servers: { proofmark: server } }).trim();
  const extended = `${text.trim() === "" ? "" : `${text.trimEnd()}\n\n`}${table}\n`;
  // An inline `mcp_servers = {...}` cannot be extended, and the parser says so.
  serverIn(extended);
  return extended;
}

function withDefault(text: string, keys: string[], value: unknown): string {
  return valueAt(text, keys) === undefined ? withValue(text, keys, value) : text;
}

function withValue(text: string, keys: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  const source = treeOf(text) ? text : `${text.trim() === "" ? "" : `${text.trimEnd()}\n`}{}\n`;
  return withShortLists(applyEdits(source, modify(source, keys, value, { formattingOptions })), source);
}

/** Prettier puts a list on one line if it fits. A list that was tall before the edit stays so. */
function withShortLists(edited: string, original: string): string {
  return edited.replace(TALL_LIST, (tall, key: string, items: string, offset: number) => {
    const line = `${key}[${items.trim().replace(/\n\s*/g, " ")}]`;
    const comma = edited[offset + tall.length] === "," ? 1 : 0;
    return line.length + comma <= PRETTIER_WIDTH && !original.includes(tall) ? line : tall;
  });
}

function valueAt(text: string, keys: string[]): unknown {
  const tree = treeOf(text);
  let value = tree && getNodeValue(tree);
  for (const [depth, key] of keys.entries()) {
    if (value === undefined) break;
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw new Error(`${depth === 0 ? "the file" : `"${keys.slice(0, depth).join(".")}"`} is not an object`);
    }
    value = value[key];
  }
  return value;
}

function treeOf(text: string): ReturnType<typeof parseTree> {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`line ${line} is not JSON (${printParseErrorCode(first.error)})`);
}
