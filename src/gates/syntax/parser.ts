import type { FileVersion } from "../../core/change.ts";
import type { ParsedFile } from "../../languages/parse.ts";

export interface ParseError {
  line: number;
  message: string;
  /** Why the text may be right all the same: "it may be newer than Python 3.11". */
  doubt?: string;
}

export type SourceText = Pick<FileVersion, "path" | "text">;

/** The parser that has the last word on a language or a format. It never runs the code. */
export interface SyntaxParser {
  /** As users know it: "gofmt", "JSON". */
  name: string;
  /** Present for an outside program, which is started only to confirm what the grammar suspects. */
  external?: {
    install: string;
    /** Lines that the grammar accepts although the language may not. */
    tolerated?(parsed: ParsedFile): number[];
  };
  /** The errors in a text, the first one first. Rejects with `ParserUnavailable` if it gets no answer. */
  errorsIn(source: SourceText, signal: AbortSignal): Promise<ParseError[]>;
}

export class ParserUnavailableError extends Error {
  readonly why: "missing" | "failed";

  constructor(why: "missing" | "failed", message: string) {
    super(message);
    this.why = why;
  }
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
