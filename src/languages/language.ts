import type { SgNode } from "@ast-grep/napi";
import type { ImportReader } from "./imports/reader.ts";
import type { MutationSyntax } from "./mutants/syntax.ts";
import type { TestDialect } from "./tests/dialect.ts";

export type LanguageId =
  | "javascript"
  | "typescript"
  | "python"
  | "go"
  | "rust"
  | "java"
  | "kotlin"
  | "c"
  | "cpp"
  | "kernel-c"
  | "shell"
  | "ruby"
  | "php"
  | "swift";

/** The names that a grammar gives to the nodes that checks look for. */
export interface NodeKinds {
  comments: readonly string[];
  /** Literal text of every form, here-documents included. */
  strings: readonly string[];
  identifiers: readonly string[];
  /** Empty where importing is an ordinary call, as in Ruby. */
  imports: readonly string[];
  /** Definitions of functions and methods, named or not. */
  functions: readonly string[];
  /** Nodes whose children are statements, and so can take one more. */
  statementLists: readonly string[];
  /** Branches, cases and rows of a table: nodes that pair an input with a result. */
  choices: readonly string[];
  /** Attributes and annotations, which can silence a checker as a comment can. */
  attributes: readonly string[];
  /** Definitions and assignments that could give `assert` or `expect` a new meaning. */
  bindings: readonly string[];
}

/** "slashes" are C's line and block comments. A "hash" starts a comment that runs to the end of the line. */
export type CommentSyntax = "slashes" | "hash";

/** The nodes of one kind whose text matches. The search is native, so `regex` is in Rust's syntax. */
export interface NodePattern {
  kind: string;
  regex: string;
}

/** A way to drop an error without a handler. */
export interface ErrorDiscard extends NodePattern {
  /** Found in the text of every file that has one, which spares the others the search. */
  hint: RegExp;
  /** False where only the types could tell whether it is an error that is dropped. */
  isCertain: boolean;
}

/** Matches braces with nothing but comments between them, for use in a `NodePattern`. */
export const EMPTY_BRACES = String.raw`\{\s*((//[^\n]*|/\*[^*]*\*/)\s*)*\}`;

export interface ErrorHandling {
  /** The kind of node of a `catch` clause, or null where errors are values. */
  handler: string | null;
  /** Statements that make a new error, as opposed to passing one on. */
  raises: NodePattern;
  discards: readonly ErrorDiscard[];
}

/** Code that fails on purpose, to show whether the tests get as far as the place where it is put. */
export interface Canary {
  /** As a file's first line, makes it fail as it loads. Null for a compiled language. */
  onLoad: string | null;
  /** Compiles before any statement of a function, even on the same line, and fails when it is reached. */
  statement: string;
}

/** Expressions that ask whether tests are running: the kinds of their nodes, and how their text starts. */
export interface TestRunChecks {
  kinds: readonly string[];
  starts: readonly RegExp[];
}

/** All that Proofmark knows of a programming language. A check stays silent where its field is null or empty. */
export interface Language {
  id: LanguageId;
  /** As people write it: "C++". */
  name: string;
  /** Languages of one family call each other's code, so the tests of one may exercise another. */
  family: LanguageId;
  /** With the dot. */
  extensions: readonly string[];
  fileNames?: readonly string[];
  /** The programs that a `#!` line may name, without their version. */
  interpreters?: readonly string[];
  /** Where languages share an extension, tells whether a file is in this one. */
  claims?(path: string, text: string): boolean;
  /** One that ast-grep has built in, or the end of a package's name: `@ast-grep/lang-<grammar>`. */
  grammar: string;
  kinds: NodeKinds;
  /** Matches the name of a file that holds tests, wherever it lies. */
  testFile: RegExp;
  /** Whether code in other files may call this function. */
  isPublic(definition: SgNode, name: string): boolean;
  commentSyntax: CommentSyntax;
  errorHandling: ErrorHandling | null;
  canary: Canary | null;
  mutationSyntax: MutationSyntax | null;
  testDialect: TestDialect | null;
  testRunChecks: TestRunChecks | null;
  /** Matches code that looks at the call stack. */
  readsCallStack?: RegExp;
  /** Loaded on demand, because a scan reads no imports. */
  loadImportReader: (() => Promise<ImportReader>) | null;
}
