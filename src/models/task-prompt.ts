// What every caller needs to write a task for a model.
import { digest } from "../core/hash.ts";
import type { Task } from "../core/task.ts";

/** Marks untrusted text as data. The tag holds the text's own hash, so the text cannot contain the closing tag. */
export function fenced(title: string, text: string): string {
  const tag = `data-${digest(text).slice(0, 20)}`;
  return `# ${title}\n<${tag}>\n${text}\n</${tag}>`;
}

/** Replies are remembered under a task's id, so `parts` must hold all that should bring a fresh one. */
export function taskIdOf(...parts: unknown[]): string {
  return digest(...parts).slice(0, 24);
}

/** For a backend that cannot be given a schema in any other way. */
export function promptWithSchema({ prompt, schema }: Task): string {
  return `${prompt}\n\nReply with one JSON object that fits this JSON Schema:\n${JSON.stringify(schema)}`;
}
