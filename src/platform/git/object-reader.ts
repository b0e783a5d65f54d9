import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";

/** The process ends after this long with nothing to do. */
const IDLE_MS = 2000;

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

interface Request {
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** One `git cat-file --batch` for many reads, since starting git costs far more than reading a file. */
export class ObjectReader {
  readonly #start: () => ChildProcessWithoutNullStreams;
  #git: ChildProcessWithoutNullStreams | undefined;
  #requests: Request[] = [];
  /** What git has printed and no request has taken, and how much of it the next answer needs. */
  #chunks: Buffer[] = [];
  #missingBytes = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(start: () => ChildProcessWithoutNullStreams) {
    this.#start = start;
  }

  /** The objects of these names. Undefined for a name that has none. */
  read(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    if (names.length === 0) return Promise.resolve([]);
    clearTimeout(this.#idle);
    this.#git ??= this.#launch();
    holdEventLoop(this.#git, "ref");
    this.#git.stdin.write(`${names.join("\n")}\n`);
    return Promise.all(
      names.map(
        () =>
          new Promise<GitObject | undefined>((resolve, reject) => this.#requests.push({ resolve, reject })),
      ),
    );
  }

  #launch(): ChildProcessWithoutNullStreams {
    const git = this.#start();
    let complaint = "";
    const fail = (cause: string): void => {
      if (this.#git !== git) return;
      for (const { reject } of this.#requests) reject(new Error(`git cat-file failed: ${cause}`));
      [this.#git, this.#requests, this.#chunks, this.#missingBytes] = [undefined, [], [], 0];
    };
    git.stdin.on("error", () => undefined);
    git.stderr.on("data", (text: Buffer) => {
      complaint += text;
    });
    git.stdout.on("data", (chunk: Buffer) => this.#take(chunk, git));
    git.on("error", ({ message }) => fail(message));
    git.on("close", (code) => fail(complaint.trim() || `exit code ${code}`));
    return git;
  }

  /** An answer is a line "ID TYPE SIZE", the content and a line break, or else a line that says what is wrong. */
  #take(chunk: Buffer, git: ChildProcessWithoutNullStreams): void {
    this.#chunks.push(chunk);
    this.#missingBytes -= chunk.length;
    if (this.#missingBytes > 0) return;
    let output = Buffer.concat(this.#chunks);
    let answered = 0;
    for (let start = output.indexOf("\n") + 1; start > 0; start = output.indexOf("\n") + 1) {
      const [, id, type, size] = /^([0-9a-f]+) (\w+) (\d+)\n/.exec(output.toString("utf8", 0, start)) ?? [];
      const end = size === undefined ? start : start + Number(size) + 1;
      this.#missingBytes = end - output.length;
      if (this.#missingBytes > 0) break;
      const content = output.subarray(start, end - 1);
      this.#requests[answered++]?.resolve(id && type ? { id, type, content } : undefined);
      output = output.subarray(end);
    }
    this.#chunks = [output];
    this.#requests.splice(0, answered);
    if (this.#requests.length > 0) return;
    holdEventLoop(git, "unref");
    this.#idle = setTimeout(() => {
      this.#git = undefined;
      git.stdin.end();
    }, IDLE_MS).unref();
  }
}

function holdEventLoop(git: ChildProcessWithoutNullStreams, how: "ref" | "unref"): void {
  git[how]();
  for (const pipe of [git.stdin, git.stdout, git.stderr]) (pipe as Socket | undefined)?.[how]();
}
