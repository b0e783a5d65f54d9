import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { scrubbedEnvironment } from "../../platform/process/environment.ts";
import { describeEnd, run } from "../../platform/process/run.ts";
import { which } from "../../platform/process/which.ts";
import { type ParseError, ParserUnavailableError } from "./parser.ts";

const TIMEOUT_MS = 60_000;

/** What a version manager's stand-in says when the real program is absent. */
const ABSENT = /is not installed|no default is configured|unable to locate a java runtime|no version is set/i;

export interface ParserInvocation {
  program: string;
  args: readonly string[];
  /** The name that the text is saved under, alone in a new folder. It is on stdin too. */
  file: string;
  text: string;
  /** Matches each error in the output, with the groups `line` and `message`. */
  pattern: RegExp;
}

/** Has an outside program parse a copy of a text. The user's file name never reaches its command line. */
export async function runExternalParser(
  question: ParserInvocation,
  signal: AbortSignal,
): Promise<ParseError[]> {
  const { args, file, text, pattern } = question;
  const program = which(question.program);
  if (!program) throw new ParserUnavailableError("missing", "is not installed");

  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), "proofmark-syntax-"));
  try {
    await fs.writeFile(path.join(cwd, file), text);
    // The patterns read English messages.
    const env = { ...scrubbedEnvironment(), LC_ALL: "C" };
    const result = await run([program, ...args], { cwd, env, input: text, timeoutMs: TIMEOUT_MS, signal });
    if (result.code === 0) return [];
    const errors = readErrors(`${result.stderr}\n${result.stdout}`, pattern);
    if (result.end === "exited" && errors.length > 0) return errors;
    if (result.code === 127 || ABSENT.test(result.stderr))
      throw new ParserUnavailableError("missing", "is not installed");
    throw new ParserUnavailableError("failed", describeEnd(result));
  } finally {
    await fs.rm(cwd, { recursive: true, force: true });
  }
}

function readErrors(output: string, pattern: RegExp): ParseError[] {
  return [...output.matchAll(pattern)].map(({ groups = {} }) => ({
    line: Number(groups.line),
    message: (groups.message ?? "").trim(),
  }));
}

/** Doubts the errors on lines that use syntax which only recent releases of a language have. */
export function allowForNewerSyntax(
  errors: ParseError[],
  text: string,
  recent: readonly RegExp[],
): ParseError[] {
  const lines = text.split("\n");
  return errors.map((error) => {
    const evidence = `${lines[error.line - 1]}\n${error.message}`;
    const isRecent = recent.some((pattern) => pattern.test(evidence));
    return isRecent ? { ...error, doubt: "the syntax may be newer than the installed release" } : error;
  });
}
