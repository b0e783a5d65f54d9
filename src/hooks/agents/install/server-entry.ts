// Registers the MCP server in a host's settings, and brings up to date an entry that Proofmark wrote.
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml, stringify } from "smol-toml";
import type { McpServerFormat } from "../host.ts";
import { valueAt, withValue } from "./json-text.ts";
import { serverCommand } from "./launcher.ts";

type Server = Record<string, unknown>;

const JSON_PLACE = ["mcpServers", "proofmark"];
/** The lines under the table's header, without the comments and blank lines that lead to the next table. */
const TOML_TABLE = /(?<=^\[mcp_servers\.proofmark\].*\n)(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#[].*\n?)*/m;

/** An entry with a command of a person's own stays as it is. In any other, only the command and what is missing change. */
export function withServer(original: string, format: McpServerFormat, variables: readonly string[]): string {
  const isToml = format.file.endsWith(".toml");
  const launch = serverCommand(format);
  const options = format.options?.(variables) ?? {};
  const found = serverIn(original, format);
  if (found === undefined) {
    const server = { ...launch, ...options };
    return isToml ? withTomlTable(original, server) : withValue(original, JSON_PLACE, server);
  }
  const isCurrent = isDeepStrictEqual({ command: found.command, args: found.args }, launch);
  if (!isCurrent && !isReleased(found)) return original;

  const wanted: Server = { ...launch };
  for (const [key, value] of Object.entries(options)) wanted[key] = merged(found[key], value);
  const changes = Object.entries(wanted).filter(([key, value]) => !isSame(found[key], value));
  if (isToml) return withTomlValues(original, changes);
  return changes.reduce((text, [key, value]) => withValue(text, [...JSON_PLACE, key], value), original);
}

export function serverIn(text: string, { file }: McpServerFormat): Server | undefined {
  const server = file.endsWith(".toml") ? tomlServer(text) : valueAt(text, JSON_PLACE);
  return server === undefined ? undefined : Object(server);
}

/** Release 0.1.0 started the project's copy, the one on the PATH or its own. */
function isReleased({ command, args }: Server): boolean {
  if (command === "proofmark") return isDeepStrictEqual(args, ["mcp"]);
  const [script, ...rest] = Array.isArray(args) ? args : [];
  const isOurs = /^(node_modules\/proofmark|\/.*)\/dist\/proofmark\.js$/.test(script);
  return isOurs && /^(\/.*\/)?node$/.test(String(command)) && isDeepStrictEqual(rest, ["mcp"]);
}

/** The person's value, with what it lacks of ours if it is a list or a map. */
function merged(theirs: unknown, ours: unknown): unknown {
  if (Array.isArray(theirs) && Array.isArray(ours)) return [...new Set([...theirs, ...ours])];
  if (typeof theirs === "object" && typeof ours === "object") return { ...theirs, ...ours, ...theirs };
  return theirs ?? ours;
}

/** Parsers make objects without a prototype, which a strict comparison would tell from ours. */
function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function tomlServer(text: string): unknown {
  return Object(parseToml(text).mcp_servers).proofmark;
}

function withTomlTable(text: string, server: Server): string {
  const table = stringify({ mcp_servers: { proofmark: server } }).trim();
  const extended = `${text.trim() === "" ? "" : `${text.trimEnd()}\n\n`}${table}\n`;
  // An inline `mcp_servers = {...}` cannot be extended, and the parser says so.
  tomlServer(extended);
  return extended;
}

/** An entry that is not a table of its own was laid out by a person, and stays. */
function withTomlValues(text: string, changes: [string, unknown][]): string {
  const edited = text.replace(TOML_TABLE, (body) =>
    changes.reduce((lines, [key, value]) => {
      const line = stringify({ [key]: value }).trim();
      const assignment = new RegExp(String.raw`(?<=^[ \t]*)${key}\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*')`, "m");
      return assignment.test(lines) ? lines.replace(assignment, () => line) : `${lines.trimEnd()}\n${line}\n`;
    }, body),
  );
  tomlServer(edited);
  return edited;
}
