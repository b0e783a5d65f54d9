import { UsageError } from "../../core/errors.ts";
import type { Environment } from "../process/environment.ts";
import { startGit } from "./start.ts";

export interface GitOptions {
  cwd: string;
  env: Environment;
  input?: string | Buffer;
  /** Stop git once it has printed this many bytes. */
  enough?: number;
}

export interface GitOutput {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs git and collects its output, however long. A non-zero exit is the caller's to judge, and often means "no".
 * So a git that could not start or was killed, as on a machine under load, gives no exit code: it rejects.
 */
export function spawnGit(args: readonly string[], options: GitOptions): Promise<GitOutput> {
  const { cwd, input, enough = Number.POSITIVE_INFINITY } = options;
  return new Promise((resolve, reject) => {
    const child = startGit(args, options);
    child.on("error", (error) => reject(notStarted(cwd, error)));
    if (child.pid === undefined) return;
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let printed = 0;
    child.stdout.on("data", (chunk: Buffer) => {
      stdout.push(chunk);
      printed += chunk.length;
      if (printed >= enough) child.kill();
    });
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may exit without reading its input. Its exit code then says why, so the broken pipe is ignored.
    child.stdin.on("error", () => undefined).end(input);
    child.on("close", (code, signal) => {
      if (signal && printed < enough) {
        reject(
          new Error(
            `Git was ended by ${signal} before it answered. Check the machine's memory, and run again.`,
          ),
        );
      }
      resolve({
        code: code ?? 128,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString().trim(),
      });
    });
  });
}

function notStarted(cwd: string, { code = "", message }: NodeJS.ErrnoException): Error {
  const cause = `Could not start git in ${cwd}: ${message}.`;
  return ["EAGAIN", "EMFILE", "ENFILE"].includes(code)
    ? new Error(`${cause} Too many processes or files are open. Run again when the machine is less busy.`)
    : new UsageError(cause, "Install git and put it on PATH.");
}

/** A pathspec for exactly this path, whatever wildcards its name holds. */
export function literal(path: string): string {
  return `:(literal)${path}`;
}

/** The fields of git's `-z` output. */
export function splitNul(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
