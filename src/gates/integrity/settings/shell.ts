// Which commands a script runs, and whether the script fails when they do.
import { type AndOr, type PipelineNode, parse, type Statement } from "unbash";
import type { ScriptTask } from "./model.ts";

export interface ShellInvocation {
  words: string[];
  /** What keeps its failure from failing the script. */
  maskedBy?: string;
}

interface ShellState {
  text: string;
  stopsOnError: boolean;
  hasPipefail: boolean;
}

/** Code that passes a failure on, or keeps it for later. */
const PROPAGATES_FAILURE =
  /\b(exit|return)\b(?! 0)|\$\?|PIPESTATUS|\b(false|die|fail\w*|abort|fatal|error)\b(?!["':])|\w=/;

function propagatesFailure(code: string): boolean {
  // What is only printed, such as the word "failed", passes nothing on.
  return PROPAGATES_FAILURE.test(code.replace(/\b(echo|printf) [^;&|>\n]*(?![^;&|\n]*>>)/g, ""));
}

export function invocationsOf({
  script,
  stopsOnError,
  hasPipefail = false,
  maskedBy,
}: ScriptTask): ShellInvocation[] {
  return inList(parse(script).commands, { text: script, stopsOnError, hasPipefail }, maskedBy);
}

export function wordsOf(line: string): string[] {
  return invocationsOf({ name: "", script: `run ${line}`, stopsOnError: false })[0]?.words.slice(1) ?? [];
}

function inList(
  statements: readonly Statement[],
  shell: ShellState,
  outer: string | undefined,
): ShellInvocation[] {
  let maskedBy = outer;
  return statements.flatMap((statement, index) => {
    const text = textOf(statement, shell);
    if (/^set\s/.test(text)) applyOptions(text, shell);
    if (/^exit( 0)?\s*;?$/.test(text)) maskedBy ??= 'an earlier "exit"';
    const next = statements[index + 1];
    const isMasked = next && !shell.stopsOnError && !propagatesFailure(textOf(next, shell));
    const masked = isMasked ? 'a later command, with no "set -e"' : undefined;
    return inNode(statement.command, shell, maskedBy ?? (statement.background ? '"&"' : masked));
  });
}

function applyOptions(set: string, shell: ShellState): void {
  const errors = /\s([-+])([a-z]*e|o errexit)/.exec(set)?.[1];
  if (errors) shell.stopsOnError = errors === "-";
  if (set.includes("pipefail")) shell.hasPipefail = !/\+o pipefail/.test(set);
}

function inNode(
  node: PipelineNode | AndOr,
  shell: ShellState,
  maskedBy: string | undefined,
): ShellInvocation[] {
  switch (node.type) {
    case "Command":
      return node.name ? [{ words: [node.name.value, ...node.args.map(wordOf)], maskedBy }] : [];
    case "AndOr": {
      const last = node.commands.at(-1);
      const fallback = last && textOf(last, shell);
      const rescued = fallback && !propagatesFailure(fallback) ? node.operators.lastIndexOf("||") : -1;
      const opening = /^((true|:|exit 0)\s*\|\||exit 0\s*&&)/.exec(textOf(node, shell))?.[0];
      const shortCut = opening && `"${opening}"`;
      return node.commands.flatMap((command, index) =>
        inNode(command, shell, maskedBy ?? shortCut ?? (index <= rescued ? `"|| ${fallback}"` : undefined)),
      );
    }
    case "Pipeline":
      return node.commands.flatMap((command, index) => {
        const isLost =
          index < node.commands.length - 1 && !shell.hasPipefail && !shell.text.includes("PIPESTATUS");
        return inNode(command, shell, maskedBy ?? (isLost ? 'a pipe, with no "pipefail"' : undefined));
      });
    case "If": {
      const isIgnored = propagatesFailure(shell.text.slice(node.clause.end, node.end))
        ? undefined
        : 'an "if"';
      const isDead = /^false\b/.test(textOf(node.clause, shell)) ? '"if false"' : undefined;
      const others = [...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
      return [
        ...inList(node.clause.commands, shell, maskedBy ?? isIgnored),
        ...inList(node.then.commands, shell, maskedBy ?? isDead),
        ...others.flatMap(({ commands }) => inList(commands, shell, maskedBy)),
      ];
    }
    case "Case":
      return node.items.flatMap(({ body }) => inList(body.commands, shell, maskedBy));
    case "Redirected":
      return inNode(node.command, shell, maskedBy);
    case "TestCommand":
    case "ArithmeticCommand":
      return [];
    default:
      return node.body.type === "CompoundList"
        ? inList(node.body.commands, shell, maskedBy)
        : inNode(node.body, shell, maskedBy);
  }
}

function wordOf({ value, text }: { value: unknown; text: string }): string {
  return typeof value === "string" ? value : text;
}

function textOf({ pos, end }: { pos: number; end: number }, { text }: ShellState): string {
  return text.slice(pos, end).trim();
}
