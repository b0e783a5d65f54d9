import { LineCounter, parseAllDocuments } from "yaml";
import type { ParseError, SourceText } from "../parser.ts";

// The readers that most projects use (libyaml, go-yaml, SnakeYAML) overlook some rules of YAML 1.2.
const OVERLOOKED = /Comments must be separated from other tokens|Could not resolve tag/;
const MAX_REINDENTS = 30;

function strictErrors(text: string): ParseError[] {
  const lineCounter = new LineCounter();
  // Whether a key may repeat depends on the reader, so that is a linter's question.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, schema: "failsafe" };
  return parseAllDocuments(text, options)
    .flatMap((document) => document.errors)
    .filter(({ message }) => !OVERLOOKED.test(message))
    .map(({ code, pos, message }) => ({
      line: lineCounter.linePos(pos[0]).line,
      message,
      doubt: code === "RESOURCE_EXHAUSTION" ? "it is nested too deeply to read" : undefined,
    }));
}

/** The line that continues a bracket or a quotation too far to the left, if that is the error. */
function shallowLine({ line, message }: ParseError): number | undefined {
  if (message.includes("sufficiently indented")) return line;
  return /^Missing closing .quote/.test(message) ? line + 1 : undefined;
}

/** Those readers also take any indentation inside brackets and quotes. */
function parsesReindented(text: string, firstError: ParseError): boolean {
  const lines = text.split("\n");
  let error: ParseError | undefined = firstError;
  for (let round = 0; error && round < MAX_REINDENTS; round++) {
    const from = shallowLine(error);
    const index = from ? lines.findIndex((line, at) => at >= from - 1 && line.trim() !== "") : -1;
    if (index === -1) return false;
    lines[index] = `${" ".repeat(80)}${lines[index]}`;
    [error] = strictErrors(lines.join("\n"));
  }
  return error === undefined;
}

export function errorsInYaml({ text }: SourceText): ParseError[] {
  const errors = strictErrors(text);
  return errors[0] && parsesReindented(text, errors[0]) ? [] : errors;
}
