// What the backend in testing/calls/javascript tells the recorder and the replayer.
import type { Value } from "../../../core/behaviour/value.ts";

/** An instrumented function. */
export interface Site {
  kind: "function" | "getter" | "constructor";
  name: string;
  /** How to reach it, or a constructor's class, without an instance. */
  address?: Value;
  /** How many arguments it can see, if not all. The others, such as those that `map` adds, are left out. */
  arity?: number;
  /** It is a method of instances, or uses `this`. */
  hasReceiver: boolean;
  /** Its body goes on after the call has returned, as that of an async function or a generator does. */
  isDeferred: boolean;
  /** It holds other functions, and so may hand out closures. */
  hasClosures: boolean;
  /** Its place among the entries. Other sites only tell where objects come from. */
  entry?: number;
}

export interface RecorderSettings {
  root: string;
  /** Where the calls are written. */
  folder: string;
  sites: Site[];
  /** The tests and their helpers, from the root. */
  testFiles: string[];
}

export interface ReplayerSettings {
  root: string;
  /**
   * The properties that tests or documents read in both versions. Other fields of an object with methods
   * count as private.
   */
  publicNames: string[];
  /** In files below `dir`, an import of `pattern` may mean `path`. Each holds at most one `*`. */
  aliases: { dir: string; pattern: string; path: string }[];
}

/** The name of a file's exports as a whole. */
export const EXPORTS = "exports";
/** Starts the name of a default export, or of `module.exports`. What follows is only for display. */
export const DEFAULT_AS = "default as ";
/** Takes the place of a callback that cannot be copied. The replayer notes what it is called with. */
export const STAND_IN = "() => {}";
/** Code calls this with a function that evaluates names in its scope. */
export const EXPOSE_SCOPE = "__proofmarkScope((__proofmarkName) => eval(__proofmarkName));";

/** The global function, in JavaScript and in Python, that is given a probe's number and value, and returns the value. */
export const PROBE = "_proofmark_probe";

/** Why a call cannot be recorded or compared. The message completes "It was not compared, because ...". */
export class Skip extends Error {}
