import { isDeepStrictEqual } from "node:util";
import type { Outcome, Value } from "../../core/behaviour/value.ts";
import { messageOf } from "../../core/errors.ts";
import { clip, squeeze } from "../../core/text.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { confine } from "../../workspace/sandbox/confined-workspace.ts";
import type { FileEdits, TestSession } from "../session.ts";
import type { Replayer } from "./backend.ts";
import type { CallContext, EntryGroup } from "./groups.ts";
import { replay } from "./replay.ts";

/** For each round of calls, on each side. */
const ROUND_MS = 5000;

/** One version of the code, ready to be called. */
export type Version = (calls: readonly Value[]) => Promise<Outcome[]>;

/** A confined copy of one tree. */
export class CallSession implements AsyncDisposable {
  readonly #session: TestSession;
  readonly #group: EntryGroup;
  readonly #tree: Tree;
  readonly #signal: AbortSignal;
  #latest: { edits: FileEdits; version: Version } | undefined;

  private constructor(session: TestSession, group: EntryGroup, tree: Tree, signal: AbortSignal) {
    this.#session = session;
    this.#group = group;
    this.#tree = tree;
    this.#signal = signal;
  }

  /** The group's entries are those of `tree`. */
  static async open(group: EntryGroup, tree: Tree, context: CallContext): Promise<CallSession> {
    const purpose = tree.id === context.head.id ? "calls" : "former-calls";
    const session = await context.tests.open(tree.id, group.suite, purpose);
    const request = { original: context.repository.root, edited: group.entries.map(({ file }) => file) };
    session.workspace = await confine(session.workspace, request).catch(async (error: unknown) => {
      await session[Symbol.asyncDispose]();
      throw error;
    });
    return new CallSession(session, group, tree, context.signal);
  }

  /** The tree under these edits. It takes the place of any earlier version. */
  async version(edits: FileEdits = new Map(), counterpart?: Tree): Promise<Version> {
    if (this.#latest && isDeepStrictEqual(edits, this.#latest.edits)) return this.#latest.version;
    this.#latest = { edits, version: await this.#prepare(edits, counterpart) };
    return this.#latest.version;
  }

  async #prepare(edits: FileEdits, counterpart?: Tree): Promise<Version> {
    const { backend, suite, entries } = this.#group;
    const session = this.#session;
    let replayer: Replayer;
    try {
      replayer = await backend.prepareReplay(
        { session, suite, tree: this.#tree, counterpart, entries },
        edits,
      );
    } catch (error) {
      this.#signal.throwIfAborted();
      const reason = `it could not be built for calling (${clip(squeeze(messageOf(error)), 200)})`;
      return async (calls) => calls.map(() => ({ kind: "skipped", reason }));
    }
    return (calls) => replay(session.workspace, replayer, backend, calls, ROUND_MS);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#session[Symbol.asyncDispose]();
  }
}
