import type { NeighbourRules } from "../../core/behaviour/neighbourhood.ts";
import type { Outcome, RecordedCall, Value } from "../../core/behaviour/value.ts";
import type { FunctionDefinition } from "../../languages/functions.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { FileEdits, TestSession } from "../session.ts";
import type { Suite } from "../suites/suite.ts";

/** A function through which changed code can be called, as one tree has it. */
export interface Entry {
  file: string;
  parsed: ParsedFile;
  definition: FunctionDefinition;
  /** It stands for the tests' calls of other functions that lead to this one, or that use an object which it shaped. */
  isIndirect?: boolean;
}

export interface BackendRequest {
  /** Holds `tree`. */
  session: TestSession;
  suite: Suite;
  tree: Tree;
  /** The tree that it is compared with, unless that is an edit of itself. */
  counterpart?: Tree;
  entries: readonly Entry[];
}

/** How to run the tests so that they record their calls. */
export interface Instrumentation {
  edits: FileEdits;
  env?: Environment;
}

/**
 * A program that makes calls. It is given two more arguments: a file with a call on each line, and a file to which it
 * appends each `Outcome` as a line of JSON, in order and as soon as it is known. If it dies, the call that it was
 * making is counted as skipped, and it is started again on the rest.
 */
export interface Replayer {
  command: readonly string[];
  /** From the repository's root. */
  cwd?: string;
  env?: Environment;
}

export interface GuessRequest {
  entry: Entry;
  /** The changed functions that it leads to, and the lines that the change took out of them or put in. */
  changed: readonly Entry[];
  removed: string;
  added: string;
  /** Functions whose files may define what its calls name. */
  nearby: readonly Entry[];
  /** As in `Recording`, for it and for the changed functions. */
  objects: readonly Value[];
}

/** Makes calls that the code may never have been meant to take. They can show a difference, but never agreement. */
export interface Guesser {
  /** For a function of which neither a test nor its signature tells how to call it. */
  starts(): Value[];
  guess?: NeighbourRules["guess"];
}

/** All that differs between languages in recording calls and making them again. Each is listed in `index.ts`. */
export interface CallBackend {
  /** Why this function cannot be called from outside, as in `Outcome`'s `reason`. Undefined if it may be. */
  whyUncallable(entry: Entry): string | undefined;
  /** The tests must then write `RecordedCall`s as lines of JSON, to any files in `folder`, and otherwise act as before. */
  instrument(request: BackendRequest, folder: string): Promise<Instrumentation>;
  /** Calls that follow from the signature: with an optional argument that no test gives, or from its types alone. */
  callsFromSignature(entry: Entry, recorded: readonly RecordedCall[]): Value[];
  /** Gives a value's neighbours of the kinds that a change of these lines starts or stops to look for, such as `null`. */
  strangersBetween?(removed: string, added: string): NeighbourRules["strangersFor"];
  /** Neighbours that only this language has, such as an iterator in place of a list. */
  variantsOf?(value: Value): Value[];
  guesserFor?(request: GuessRequest): Guesser;
  /** False for a neighbour that the types rule out, such as 256 for a byte. */
  accepts?(value: Value): boolean;
  /** Applies `edits` to the confined session, and builds what is needed. Rejects with the reason if it cannot. */
  prepareReplay(request: BackendRequest, edits: FileEdits): Promise<Replayer>;
  /** One line of the replayer's input. Without this, it is the call as JSON. */
  encode?(call: Value): string;
  /** The call as a person would type it, on one line. */
  render(call: Value): string;
  /** A statement that pins this outcome, in the style of the given test file. */
  assertion(call: Value, outcome: Outcome, testText: string): string | undefined;
}
