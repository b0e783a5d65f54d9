// Starts the programs of harness/java/, and talks to them.
import fs from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../../../../core/hash.ts";
import { filesBelow, statOf, textOf } from "../../../../../platform/files.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import type { Environment } from "../../../../../platform/process/environment.ts";
import { describeEnd, type RunResult } from "../../../../../platform/process/run.ts";
import { QUICK_JVM } from "../../../../../projects/build-tools.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { Fork } from "./maven-log.ts";

export const HARNESS_PACKAGE = "proofmark_harness";

export interface JvmRequest {
  java: string;
  options?: readonly string[];
  classPath: readonly string[];
  /** A class of the harness, and its arguments after the mailbox. */
  main: readonly [string, ...string[]];
  cwd?: string;
  env?: Environment;
}

/** A confined JVM that answers one request at a time. */
export class Jvm implements AsyncDisposable {
  /** How it ended, once it has. */
  result: RunResult | undefined;
  readonly #mailbox: string;
  readonly #ended: Promise<void>;

  constructor({ workspace, suite, deadline }: MutantBatch, request: JvmRequest) {
    const { java, options = [], classPath, cwd, env } = request;
    const [main, ...args] = request.main;
    this.#mailbox = fs.mkdtempSync(path.join(workspace.scratch, "jvm-"));
    const command = [
      ...["/bin/sh", "-c", 'exec "$0" "$@" >/dev/null 2>&1', java, QUICK_JVM, ...options],
      ...["-cp", classPath.join(path.delimiter), `${HARNESS_PACKAGE}.${main}`, this.#mailbox, ...args],
    ];
    const timeoutMs = Math.max(1, deadline - performance.now());
    this.#ended = workspace
      .run(command, { cwd, timeoutMs, env: { ...suite.env, ...env } })
      .catch((): RunResult => ({ end: "signalled", code: null, stdout: "", stderr: "", ms: 0 }))
      .then((result) => {
        this.result = result;
      });
  }

  /** Undefined if the JVM ends without a reply. */
  async ask(request: readonly (string | number)[]): Promise<string[] | undefined> {
    this.#send(request);
    const file = path.join(this.#mailbox, "reply");
    for (let waits = 0; !fs.existsSync(file); waits++) {
      if (this.result) return undefined;
      await sleep(Math.min(2 + waits / 10, 50));
    }
    const reply = fs.readFileSync(file, "utf8");
    fs.rmSync(file);
    return reply.split("\n").slice(0, -1);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#send([]);
    await this.#ended;
  }

  #send(lines: readonly (string | number)[]): void {
    const file = path.join(this.#mailbox, "request");
    fs.writeFileSync(`${file}.draft`, lines.map((line) => `${line}\n`).join(""));
    fs.renameSync(`${file}.draft`, file);
  }
}

/** Keeps the JVMs that were used last, since one for each module and core could fill the memory. */
export class IdleJvms implements AsyncDisposable {
  readonly #most = Math.max(4, availableParallelism());
  readonly #idle: { fork: Fork; jvm: Jvm }[] = [];

  take(fork: Fork): Jvm | undefined {
    const at = this.#idle.findLastIndex((idle) => idle.fork === fork);
    return at === -1 ? undefined : this.#idle.splice(at, 1)[0]?.jvm;
  }

  async keep(fork: Fork, jvm: Jvm): Promise<void> {
    if (this.#idle.push({ fork, jvm }) > this.#most) await this.#idle.shift()?.jvm[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#idle.splice(0).map(({ jvm }) => jvm[Symbol.asyncDispose]()));
  }
}

/** The folder of the harness's classes, compiled by the fork's JDK against its JUnit. It is kept for later runs. */
export async function compileHarness({ workspace, deadline }: MutantBatch, fork: Fork): Promise<string> {
  const sources = filesBelow(shippedPath("dist/harness/java")).filter(
    (file) => !path.basename(file).startsWith("JUnit") || path.parse(file).name === fork.framework,
  );
  const junit = fork.classPath.filter((entry) => /\/(junit|apiguardian|opentest4j)[^/]*\.jar$/.test(entry));
  const key = digest(fork.java, statOf(fork.java)?.mtimeMs, junit, sources.map(textOf));
  const folder = path.join(workspace.cache, `java-harness-${key}`);
  if (statOf(folder)) return folder;

  // Java 8 keeps `java` in a JRE inside the JDK.
  const javac = ["../javac", "../../../bin/javac"].map((name) => path.join(fork.java, name)).find(statOf);
  if (!javac) throw new Error(`there is no javac beside ${fork.java}`);
  const draft = fs.mkdtempSync(`${folder}-`);
  const result = await workspace.run(
    [javac, `-J${QUICK_JVM}`, "-proc:none", "-d", draft, "-cp", junit.join(path.delimiter), ...sources],
    { timeoutMs: Math.max(1, deadline - performance.now()) },
  );
  if (result.code !== 0) throw new Error(`javac ${describeEnd(result)}`);
  fs.renameSync(draft, folder);
  return folder;
}
