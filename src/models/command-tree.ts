import fs from "node:fs";
import path from "node:path";
import type { CommandModelSettings } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import { quote } from "../core/shell.ts";
import { listSome } from "../core/text.ts";
import type { ModelContext } from "./client.ts";

interface CommandTree {
  tree: TreeId;
  /** The content of the files that the command names. */
  scripts: string[];
  warning?: string;
}

/** A command runs in a copy of the base, so that a change cannot rewrite its own reviewer. */
export async function findCommandTree(
  settings: CommandModelSettings,
  { base, head }: ModelContext,
): Promise<CommandTree> {
  const named = filesNamedBy(settings);
  const inBase = await base.readAll(named);
  const inHead = await head.readAll(inBase.size > 0 ? [] : named);
  if (inHead.size === 0) return { tree: base.id, scripts: [...inBase.values()] };
  const warning = `The reviewer, ${listSome([...inHead.keys()])}, comes from the change that it reviewed.`;
  return { tree: head.id, scripts: [...inHead.values()], warning };
}

/** Programs that find what to run in the project around them. */
const LAUNCHER =
  /(^|[\s/])((npm|npx|pnpm|yarn|bunx?|deno|make|just|uv|poetry|bundle|cargo|go)\s|python[\d.]* -m )/;

/** Whether the command would fail in an empty folder. */
export function needsProject({ command }: CommandModelSettings, { scripts }: CommandTree): boolean {
  return scripts.length > 0 || LAUNCHER.test([command].flat().join(" "));
}

const SHELL_WORD = /"[^"]*"|'[^']*'|[^\s;&|<>]+/g;
const OPTION_NAME = /^--?[\w-]+=/;

/** The same command, naming the files of the current folder by their full paths, so that it runs anywhere. */
export function withFullPaths(settings: CommandModelSettings): CommandModelSettings {
  const inFull = (word: string, written = (file: string): string => file): string => {
    const file = fileNamedBy(word);
    if (!file || !fs.existsSync(file) || !fs.statSync(file).isFile()) return word;
    return (OPTION_NAME.exec(word)?.[0] ?? "") + written(path.resolve(file));
  };
  const { command } = settings;
  return {
    ...settings,
    command:
      typeof command === "string"
        ? command.replace(SHELL_WORD, (word) => inFull(word, quote))
        : command.map((word) => inFull(word)),
  };
}

function filesNamedBy({ command }: CommandModelSettings): string[] {
  const words = typeof command === "string" ? (command.match(SHELL_WORD) ?? []) : command;
  return words.flatMap((word) => fileNamedBy(word) ?? []);
}

/** A bare word does not count: adding a file named `review` must not move `npm run review` to the head. */
function fileNamedBy(word: string): string | undefined {
  const name = word.replace(OPTION_NAME, "").replace(/^["']|["']$/g, "");
  return /[./]/.test(name) && !path.isAbsolute(name) ? path.posix.normalize(name) : undefined;
}
