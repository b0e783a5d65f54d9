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
  /** The script fails if it does, or if the pipeline that it starts does. */
  isDecisive: boolean;
}

type ShellNode = ScriptSpan & Record<string, unknown>;

/** Only what a script runs in sequence. A command in a loop or a substitution is left as it is. */
const SEQUENCES = ["Script", "Statement", "AndOr", "Pipeline", "Subshell", "BraceGroup", "CompoundList"];

/** The simple commands of a script, in order. */
export function commandsIn(script: string): ShellCommand[] {
  return collect(parse(script) as unknown as ShellNode, true);
}

function collect(node: ShellNode, isDecisive: boolean, pipelineEnd = node.end): ShellCommand[] {
  if (node.type === "Command") {
    const parts = (node.name ? [node.name, ...(node.args as unknown[])] : []) as ShellNode[];
    return [{ pos: node.pos, end: node.end, pipelineEnd, isDecisive, words: parts.map(toWord) }];
  }
  if (!SEQUENCES.includes(String(node.type))) return [];
  const children = [node.commands ?? node.command ?? node.body ?? []].flat() as ShellNode[];
  return children.flatMap((child, index) => {
    const end = node.type === "Pipeline" ? node.end : child.end;
    return collect(child, isDecisive && decides(node, index, children.length), end);
  });
}

/** Whether a node fails when its child at `index` does. */
function decides(node: ShellNode, index: number, count: number): boolean {
  if (node.type === "AndOr") return !(node.operators as string[]).includes("||", index);
  if (node.type === "Pipeline") return index === 0 && ((node.prefixes ?? []) as unknown[]).length === 0;
  return index === count - 1 && !node.background;
}

function toWord({ pos, end, text, value }: ShellNode): ShellWord & ScriptSpan {
  return { pos, end, text: String(text), value: String(typeof value === "string" ? value : text) };
}
