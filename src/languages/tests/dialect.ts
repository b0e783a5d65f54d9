// A dialect says what is written in a test file. What follows from it (whether a test runs, whether an
// assertion is reached and can fail) is worked out once, for every language, by the files beside this one.
import type { SgNode } from "@ast-grep/napi";
import type { SyntaxTree } from "../nodes.ts";

/** Something that changes whether a test runs or counts: an annotation, a modifier, a call. */
/** The condition of a mark that awaits a panic of the code under test, and not of an assertion. */
export const AWAITS_PANIC = "it_panics";

export interface TestMarker {
  /** "undiscovered" is for what is shaped like a test, but is named or declared so that no runner finds it. */
  kind: "skip" | "focus" | "expected-failure" | "undiscovered";
  node: SgNode;
  /** Code that must be true for the mark to apply; write `!(...)` for "unless". Absent when it always applies. */
  condition?: string;
  /** Present when it applies to one named part of the test, and the rest still runs. */
  subtest?: { title: string; line: number; endLine: number };
}

export interface DeclaredTest {
  name: string;
  /** The suites, classes or modules around it, outermost first. */
  suites: string[];
  /** The whole declaration, with its decorators where the grammar has a node for both. */
  node: SgNode;
  /** Absent for a test that is only announced, as by `it.todo`. */
  body?: SgNode;
  /** Its own, and those of its suites and its file. Calls in the body are for `TestDialect.markersIn`. */
  marks: TestMarker[];
  /** Code outside the body that supplies its cases: the argument of `each`, `parametrize` or `@CsvSource`. */
  tables?: SgNode[];
}

/** What an assertion demands of its subject. */
export type AssertionKind =
  /** `actual` is a boolean expression. Comparisons, `and` and `or` are taken apart later. */
  | "true"
  /** Exactly `expected`. */
  | "equal"
  /** `expected`, give or take `tolerance`. */
  | "close"
  /** Something of the value: contains, matches, has a length, is greater than. */
  | "partial"
  /** Next to nothing: is defined, is not null, is of a type, was called. */
  | "exists"
  /** `actual` throws; `expected` is the type or message, if one is given. */
  | "throws"
  /** Fails when reached, as `t.Errorf` does. What it demands is read from the `if` around it. */
  | "fail"
  /** A matcher or helper of unknown strength. */
  | "other";

/** Operands are text, since the arguments of a Rust macro have no syntax tree. */
export interface WrittenAssertion {
  node: SgNode;
  demand: AssertionKind;
  /** Without any message argument. */
  actual?: string;
  expected?: string;
  negated?: boolean;
  /** The largest difference that "close" allows. */
  tolerance?: number;
  /** Why it has no effect as written, to follow "it": "is never awaited". */
  inert?: string;
}

/** The kinds of node that decide whether a statement is reached, and whether its failure reaches the runner. */
export interface ControlFlowKinds {
  /** Lists of statements. */
  blocks: readonly string[];
  /** Nodes with the fields `condition`, `consequence` and perhaps `alternative`. */
  branches: readonly string[];
  /** For each kind of loop, the field that holds its condition or its collection. */
  loops: Readonly<Record<string, string>>;
  /** `return`, `continue` and `break`. */
  exits: readonly string[];
  /** Literals whose elements may be the rows of a table. */
  lists: readonly string[];
  /** Absent where a failed assertion cannot be caught. */
  catching?: {
    /** Nodes with a `body` field, and with handlers among their children. */
    tries: readonly string[];
    handlers: readonly string[];
    throws: readonly string[];
    /** Whether the handler's type covers a failed assertion. */
    catchesFailure(handler: SgNode): boolean;
  };
  /** Other ways for `outer` to discard a failure in its child `inner`: `suppress`, `catch_unwind`. */
  discards?(outer: SgNode, inner: SgNode): boolean;
}

/** A name that a test replaces with a mock. */
export interface MockedName {
  node: SgNode;
  /** A function's name, or a module's path as it is imported. */
  target: string;
  /** It is declared in the test, and hides whatever else has that name. */
  isLocal?: boolean;
}

/** How the test frameworks of one language are written. Only `tests` is needed to notice skips and deletions. */
export interface TestDialect {
  /** Matches the text of a source file that holds tests of its own, as Rust's do. */
  inSource?: RegExp;
  /** Whether a function of such a file is the product's. Its own assertions guard its input, and are no test's checks. */
  isProduct?(node: SgNode, fileText: string): boolean;
  /** The examples that run as tests from a file's comments, written as ordinary tests on the same lines. */
  examplesAsTests?(text: string): string | undefined;
  /** Whether runners, as usually set up, collect this file. By default, whether its role is "test". */
  collects?(path: string): boolean;
  /** In source order. Subtests that share their parent's variables, as with `t.Run`, are part of the parent. */
  tests(parsed: SyntaxTree): DeclaredTest[];
  /** How many subtests a test is written to start. NaN where that is not spelled out in its file. */
  countSubtests?(test: DeclaredTest): number;
  /** Calls below `scope` that skip or excuse the running test. The conditions around them are added later. */
  markersIn?(scope: SgNode): TestMarker[];
  /** The assertions below `scope`, a test's body or a helper's. Calls to helpers are followed later. */
  assertionsIn?(scope: SgNode): WrittenAssertion[];
  mocksIn?(scope: SgNode): MockedName[];
  flow?: ControlFlowKinds;
}

export interface ParsedTest extends DeclaredTest {
  /** "cart > totals > adds tax". */
  fullName: string;
  line: number;
  endLine: number;
  /** Of the body and tables. Layout, comments and the style of quotes leave it unchanged. */
  readonly fingerprint: string;
}
