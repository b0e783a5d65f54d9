// How recorded calls are written down, in the same form for every language. A value is an expression that makes it
// afresh, and never a copy of an object's insides, so the old and the new code each build their own.

export interface Arguments {
  args: Value[];
  /** Python's keyword arguments. */
  named?: [name: string, value: Value][];
}

/** A call of a method in an object's history. */
export interface Use extends Arguments {
  name: string;
  /** The part of the object that it was called on, as a value in which the code `it` stands for the object. */
  on?: Value;
}

/** By their digest, these lines are found again in a version of the file where they have moved. */
interface SourceLines {
  file: string;
  line: number;
  length: number;
  digest: number;
}

/** In each kind, `type` is the language's own word for it, which only that language's backend reads. */
export type Value =
  | { kind: "boolean"; value: boolean }
  /** `text` is in decimal, or is "NaN", "Infinity" or "-Infinity". `isInteger` is of the type, which may have any size. */
  | { kind: "number"; text: string; isInteger: boolean; type?: string }
  | { kind: "string"; value: string; type?: string }
  /** One that `isFixed`, such as a tuple or a struct, keeps its length and its keys in every neighbour. */
  | { kind: "list"; items: Value[]; type?: string; isFixed?: true }
  | { kind: "map"; entries: [key: Value, value: Value][]; type?: string; isFixed?: true }
  /**
   * Source that is never varied: `null`, `datetime.date`, `(x) => x + 1`. It needs nothing of the project's but what
   * its `scope` gives. With a `source`, it is the name of the class or function that those lines of a test define.
   */
  | { kind: "code"; text: string; scope?: [name: string, value: Value][]; source?: SourceLines }
  /**
   * Something at the top level of one of the project's files, by its path from the repository's root.
   * `module` is the name that the tests imported the file by, where the path does not settle it.
   */
  | { kind: "name"; file: string; name: string; module?: string; type?: string }
  | { kind: "member"; object: Value; name: string }
  | ({ kind: "call"; callee: Value; isNew?: true } & Arguments)
  /** An object after some of its methods were called on it. */
  | { kind: "used"; object: Value; calls: Use[] };

export type MapValue = Extract<Value, { kind: "map" }>;

export interface RecordedCall {
  /** The place, in the list that was instrumented, of the function that was called. */
  entry: number;
  /** A call, or the member that a getter stands behind. */
  call: Value;
  /** Who made the call: a test itself, the project's other code, or nobody, if it was made up from the signature. */
  origin: "test" | "source" | "signature";
}

/** The calls that one function received. */
export interface Recording {
  calls: RecordedCall[];
  /** Objects of its class that the tests made, whether or not they called it on them. */
  objects: Value[];
  /** For an indirect entry, some of the tests' calls, whether or not they lead to it. */
  others: Value[];
  /** Why there are none, as in `Outcome`'s `reason`. */
  whyNone: string;
}

/** What one call did. The texts show a value as its callers can see it, with no address, path or private field. */
export type Outcome =
  | {
      kind: "returned" | "threw";
      /** The result, awaited and drained, or the error as "TypeError: its message". */
      text: string;
      /** The arguments and the receiver afterwards, if the call changed any. */
      changed?: string;
      /** It drew a random number, so another result would show nothing. */
      usedChance?: true;
      /** `text` is an expression that equals the result, and so can stand in an assertion. */
      isLiteral?: true;
      /** The call gave a promise, so an assertion must await it. */
      isAwaited?: true;
      /** The call gave an iterator, so an assertion must drain it. */
      isDrained?: true;
      /** The error is the language's or a library's, so its wording is not the project's. */
      isIncidental?: true;
      /** It shows an object with so many attributes that callers are unlikely to rely on each, such as a parser. */
      isWorkingState?: true;
      /** For each probe that the call passed, twice its number, and one more if it saw a true value. */
      branches?: number[];
    }
  /** `reason` completes "It was not compared, because ...": "it writes a file", "it did not end in time". */
  | { kind: "skipped"; reason: string };
