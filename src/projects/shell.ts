import { parse } from "unbash";
import type { ShellWord } from "./shell-words.ts";

interface ScriptSpan {
  pos: number;
  end: number;
}

/** A simple command of a script. Its span takes in its variables and redirections. */
export interface ShellCommand extends ScriptSpan {
  words: (ShellWord & ScriptSpan)[];
  /** Where the pipeline that it feeds ends; `end` if it feeds none. */
  pipelineEnd: number;
}

type ShellNode = ScriptSpan & Record<string, unknown>;

/** Only what a script runs in sequence. A command in a loop or a substitution is left as it is. */
const SEQUENCES = ["Script", "Statement", "AndOr", "Pipeline", "Subshell", "BraceGroup", "CompoundList"];

/** The simple commands of a script, in order. */
export function commandsIn(script: string): ShellCommand[] {
  return collect(parse(script) as unknown as ShellNode);
}

function collect(node: ShellNode, pipelineEnd = node.end): ShellCommand[] {
  if (node.type === "Command") {
    const parts = (node.name ? [node.name, ...(node.args as unknown[])] : []) as ShellNode[];
    return [{ pos: node.pos, end: node.end, pipelineEnd, words: parts.map(toWord) }];
  }
  if (!SEQUENCES.includes(String(node.type))) return [];
  const children = [node.commands ?? node.command ?? node.body ?? []].flat() as ShellNode[];
  return children.flatMap((child) => collect(child, node.type === "Pipeline" ? node.end : child.end));
}

function toWord({ pos, end, text, value }: ShellNode): ShellWord & ScriptSpan {
  return { pos, end, text: String(text), value: String(typeof value === "string" ? value : text) };
}
