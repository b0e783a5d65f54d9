// Reading and adding to the source of a compiled language.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { functionsOf } from "../../../languages/functions.ts";
import { findKinds, isSameNode } from "../../../languages/nodes.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { Entry } from "../backend.ts";

export interface Insertion {
  offset: number;
  text: string;
}

export function withInsertions(text: string, insertions: readonly Insertion[]): string {
  return insertions
    .toSorted((a, b) => a.offset - b.offset)
    .reduceRight((all, { offset, text: added }) => all.slice(0, offset) + added + all.slice(offset), text);
}

/** The manifest of this name that lies nearest above a file. */
export async function manifestAbove(
  file: string,
  name: string,
  tree: Tree,
): Promise<{ dir: string; text: string }> {
  const dir = posix.dirname(file);
  const text = await tree.read(posix.join(dir, name));
  if (text !== undefined) return { dir, text };
  if (dir === ".") throw new Error(`no ${name} lies above it`);
  return manifestAbove(dir, name, tree);
}

/** Library names, each with what using one says of a function, as in `Outcome`'s `reason`. */
export type Effects = readonly [names: RegExp, reason: string][];

/**
 * The first effect of a function, or of those in its file that it calls. The sandbox is what keeps a call from doing
 * harm; this only spares comparing two versions that would both be refused their files, or differ by chance.
 *
 * @param namesIn gives the library names that a function's own body uses
 */
export function effectOf(
  { parsed, definition }: Entry,
  effects: Effects,
  namesIn: (body: SgNode) => string[],
): string | undefined {
  const reached = [definition];
  for (const { body } of reached) {
    if (!body) continue;
    const names = namesIn(body);
    const effect = effects.find(([pattern]) => names.some((name) => pattern.test(name)));
    if (effect) return effect[1];
    const called = findKinds(body, ["call_expression"]).map(
      (call) => /\w+$/.exec(call.field("function")?.text() ?? "")?.[0],
    );
    const isNew = (other: SgNode): boolean => !reached.some(({ node }) => isSameNode(node, other));
    reached.push(...functionsOf(parsed).filter(({ name, node }) => called.includes(name) && isNew(node)));
  }
  return undefined;
}
