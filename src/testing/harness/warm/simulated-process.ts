type Listener = (...args: unknown[]) => void;

const { setImmediate, setTimeout, clearTimeout } = globalThis;
const emitter: NodeJS.EventEmitter = process;
const emit = emitter.emit.bind(process);
export const reallyExit = process.exit.bind(process);

/** How long timers and servers get to wind down once a run has its exit code. */
const GRACE_MS = 250;
/** How long a run gets to reach its exit code once a test has failed. */
const AFTER_FAILURE_MS = 300;
/** Unwinds the stack in place of `process.exit`. */
const EXIT = new Error("process.exit() was called.");

/**
 * Lets one run of the tests live and end as a process would, and the real process go on. It ends when the event
 * loop is empty, or on `process.exit` or an uncaught error, and its own listeners for those events are heard.
 */
export class SimulatedProcess {
  readonly #inherited = new Set(emitter.eventNames().flatMap((event) => emitter.rawListeners(event)));
  readonly #onEnd: (code: number, isQuiet: boolean) => void;
  #code?: number;
  #isExiting = false;
  #isWindingDown = false;
  #grace?: NodeJS.Timeout;
  #overdue?: NodeJS.Timeout;

  /** `isQuiet` tells whether the run left the event loop empty. */
  constructor(onEnd: (code: number, isQuiet: boolean) => void) {
    this.#onEnd = onEnd;
    process.exitCode = undefined;
    emitter.emit = (event, ...args) => this.#hear(event, args);
    process.exit = (code) => {
      this.#exit(Number(code ?? process.exitCode ?? 0));
      throw EXIT;
    };
  }

  /** Settles the exit code, whatever happens next. */
  settle(code: number): void {
    this.#code ??= code;
    this.#grace ??= setTimeout(() => this.#onEnd(this.#code ?? code, false), GRACE_MS).unref();
  }

  /** A failed test often leaves a server open, and then the run would never end by itself. */
  expectEnd(): void {
    if (this.#code === undefined)
      this.#overdue ??= setTimeout(() => this.settle(1), AFTER_FAILURE_MS).unref();
  }

  #hear(event: string | symbol, args: unknown[]): boolean {
    const isError = event === "uncaughtException" || event === "unhandledRejection";
    if (event === "beforeExit") this.#idle();
    else if (isError && this.#code !== undefined) return true;
    else if (event === "uncaughtException") this.#uncaught(args);
    else return emit(event, ...args);
    return true;
  }

  #uncaught(args: unknown[]): void {
    try {
      if (!emit("uncaughtException", ...args)) this.settle(1);
    } catch {
      this.settle(1);
    }
  }

  #idle(): void {
    if (this.#code === undefined && !this.#isWindingDown) {
      this.#isWindingDown = true;
      // Listeners may start more work, so the loop must empty once more.
      setImmediate(() => this.#tell("beforeExit"));
      return;
    }
    if (this.#code === undefined) this.#exit(Number(process.exitCode ?? 0));
    clearTimeout(this.#grace);
    clearTimeout(this.#overdue);
    for (const event of emitter.eventNames()) {
      for (const listener of this.#own(event)) emitter.removeListener(event, listener);
    }
    this.#onEnd(this.#code ?? 1, true);
  }

  #exit(code: number): void {
    process.exitCode = code;
    if (!this.#isExiting) {
      this.#isExiting = true;
      this.#tell("exit");
    }
    this.settle(Number(process.exitCode));
  }

  #tell(event: "beforeExit" | "exit"): void {
    try {
      for (const listener of this.#own(event)) listener.call(process, process.exitCode ?? 0);
    } catch {
      this.settle(1);
    }
  }

  #own(event: string | symbol): Listener[] {
    return emitter.rawListeners(event).filter((listener) => !this.#inherited.has(listener)) as Listener[];
  }
}
