import { digest } from "../core/hash.ts";

/** Replies are remembered under a task's id, so `parts` must hold all that should bring a fresh one. */
export function taskIdOf(...parts: unknown[]): string {
  return digest(...parts).slice(0, 24);
}
