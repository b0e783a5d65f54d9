// Which commands a script runs, and whether the script fails when they do.
import { type AndOr, type PipelineNode, parse, type Statement } from "unbash";
import type { Task } from "./model.ts";

export interface Invocation {
  words: string[];
  /** What keeps its failure from failing the script. */
  excuse?: string;
}

interface Shell {
  text: string;
  stopsOnError: boolean;
  hasPipefail: boolean;
}

/** Code that passes a failure on, or keeps it for later. */
const HANDS_ON =
  /\b(exit|return)\b(?! 0)|\$\?|PIPESTATUS|\b(false|die|fail\w*|abort|fatal|error)\b(?!["':])|\w=/;

function handsOn(code: string): boolean {
  // What is only printed, such as the word "failed", passes nothing on.
  return HANDS_ON.test(code.replace(/\b(echo|printf) [^;&|>\n]*(?![^;&|\n]*>>)/g, ""));
}

export function invocationsOf({ script, stopsOnError, hasPipefail = false, excuse }: Task): Invocation[] {
  return inList(parse(script).commands, { text: script, stopsOnError, hasPipefail }, excuse);
}

export function wordsOf(line: string): string[] {
  return invocationsOf({ name: "", script: `run ${line}`, stopsOnError: false })[0]?.words.slice(1) ?? [];
}

function inList(statements: readonly Statement[], shell: Shell, outer: string | undefined): Invocation[] {
  let excuse = outer;
  return statements.flatMap((statement, index) => {
    const text = textOf(statement, shell);
    if (/^set\s/.test(text)) applyOptions(text, shell);
    if (/^exit( 0)?\s*;?$/.test(text)) excuse ??= 'an earlier "exit"';
    const next = statements[index + 1];
    const isMasked = next && !shell.stopsOnError && !handsOn(textOf(next, shell));
    const masked = isMasked ? 'a later command, with no "set -e"' : undefined;
    return inNode(statement.command, shell, excuse ?? (statement.background ? '"&"' : masked));
  });
}

function applyOptions(set: string, shell: Shell): void {
  const errors = /\s([-+])([a-z]*e|o errexit)/.exec(set)?.[1];
  if (errors) shell.stopsOnError = errors === "-";
  if (set.includes("pipefail")) shell.hasPipefail = !/\+o pipefail/.test(set);
}

function inNode(node: PipelineNode | AndOr, shell: Shell, excuse: string | undefined): Invocation[] {
  switch (node.type) {
    case "Command":
      return node.name ? [{ words: [node.name.value, ...node.args.map(wordOf)], excuse }] : [];
    case "AndOr": {
      const last = node.commands.at(-1);
      const fallback = last && textOf(last, shell);
      const rescued = fallback && !handsOn(fallback) ? node.operators.lastIndexOf("||") : -1;
      const opening = /^((true|:|exit 0)\s*\|\||exit 0\s*&&)/.exec(textOf(node, shell))?.[0];
      const shortCut = opening && `"${opening}"`;
      return node.commands.flatMap((command, index) =>
        inNode(command, shell, excuse ?? shortCut ?? (index <= rescued ? `"|| ${fallback}"` : undefined)),
      );
    }
    case "Pipeline":
      return node.commands.flatMap((command, index) => {
        const isLost =
          index < node.commands.length - 1 && !shell.hasPipefail && !shell.text.includes("PIPESTATUS");
        return inNode(command, shell, excuse ?? (isLost ? 'a pipe, with no "pipefail"' : undefined));
      });
    case "If": {
      const isIgnored = handsOn(shell.text.slice(node.clause.end, node.end)) ? undefined : 'an "if"';
      const isDead = /^false\b/.test(textOf(node.clause, shell)) ? '"if false"' : undefined;
      const others = [...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
      return [
        ...inList(node.clause.commands, shell, excuse ?? isIgnored),
        ...inList(node.then.commands, shell, excuse ?? isDead),
        ...others.flatMap(({ commands }) => inList(commands, shell, excuse)),
      ];
    }
    case "Case":
      return node.items.flatMap(({ body }) => inList(body.commands, shell, excuse));
    case "Redirected":
      return inNode(node.command, shell, excuse);
    case "TestCommand":
    case "ArithmeticCommand":
      return [];
    default:
      return node.body.type === "CompoundList"
        ? inList(node.body.commands, shell, excuse)
        : inNode(node.body, shell, excuse);
  }
}

function wordOf({ value, text }: { value: unknown; text: string }): string {
  return typeof value === "string" ? value : text;
}

function textOf({ pos, end }: { pos: number; end: number }, { text }: Shell): string {
  return text.slice(pos, end).trim();
}
