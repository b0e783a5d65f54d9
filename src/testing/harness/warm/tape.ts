import type { EventEmitter } from "node:events";
import path from "node:path";
import type { RunnerDriver, TestObserver } from "./driver.ts";
import { NO_TEST, testId, type WorkerTestId } from "./protocol.ts";

interface Test extends EventEmitter {
  name: string;
  _skip: boolean;
}

/** Runs tape's own command line each time. Any of its own modules may hold the state of a run, so they load afresh. */
export function tapeDriver(bin: string, root: string): RunnerDriver {
  const inTape = (file: string): string => path.join(bin, "../..", file);
  const [testClass, stream] = [inTape("lib/test.js"), inTape("lib/default_stream.js")];
  const isForgotten = (file: string): boolean =>
    file === bin || (path.dirname(file) === inTape("lib") && file !== testClass && file !== stream);
  let hasRun = false;
  return {
    stateful: inTape("index.js"),
    warmUp() {
      loadWithReplacements(testClass);
      silence(stream);
    },
    start(_task, observer) {
      // A preload may have loaded tape for the first run.
      if (hasRun)
        for (const file of Object.keys(require.cache).filter(isForgotten)) delete require.cache[file];
      hasRun = true;
      const results = require(inTape("lib/results.js")).prototype;
      const { push } = results;
      results.push = function (test: Test): void {
        follow(test, testId(NO_TEST, declaringFile(root)), NO_TEST, observer);
        push.call(this, test);
      };
      require(bin);
    },
  };
}

function follow(test: Test, parent: WorkerTestId, afterwards: WorkerTestId, observer: TestObserver): void {
  const id = testId(parent, String(test.name));
  test.once("prerun", () => {
    // Its own body goes by a nameless child's id, so that it can be run again without its subtests.
    if (observer.wants(id)) observer.enter(testId(id, ""));
    else test._skip = true;
  });
  test.on("test", (child: Test) => follow(child, id, id, observer));
  test.on("result", (result: { ok?: boolean; todo?: unknown }) => {
    if (typeof result === "object" && !result.ok && !result.todo) observer.fail();
  });
  test.prependOnceListener("end", () => observer.enter(afterwards));
}

/** The outermost of the project's files on the stack. */
function declaringFile(root: string): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const frames = String(new Error().stack).split("\n");
  Error.stackTraceLimit = stackTraceLimit;
  const frame = frames.findLast((line) => line.includes(root) && !line.includes("/node_modules/"));
  return frame?.slice(frame.indexOf(root)).replace(/(\?.*)?:\d+:\d+\)?$/, "") ?? root;
}

type Callable = (...args: unknown[]) => unknown;

const { bind, call } = Function.prototype;

/** Most of a short run goes to tape's support for old engines. These do the same as the packages that they name. */
const REPLACEMENTS: Record<string, (real: Callable) => Callable> = {
  // Tape binds some sixty methods for each test, even a skipped one.
  "call-bind":
    () =>
    (...args) =>
      Reflect.apply(bind, call, args),
  // It tells types apart by catching errors, whose stacks nobody reads.
  "deep-equal":
    (real) =>
    (...args) => {
      const { stackTraceLimit } = Error;
      Reflect.set(Error, "stackTraceLimit", 0);
      try {
        return real(...args);
      } finally {
        Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
      }
    },
};

/** Loads tape's `Test` class with the replacements. Every other module gets the real packages. */
function loadWithReplacements(file: string): void {
  if (require.cache[file]) return;
  require(file);
  const originals = Object.entries(REPLACEMENTS).flatMap(([name, replace]) => {
    const loaded = loadedBy(file).find(({ filename }) => filename.endsWith(`/${name}/index.js`));
    if (!loaded) return [];
    const real = loaded.exports;
    loaded.exports = replace(real);
    return { loaded, real };
  });
  delete require.cache[file];
  require(file);
  for (const { loaded, real } of originals) loaded.exports = real;
}

/** A worker's output is thrown away, so tape's default stream need not print it. */
function silence(file: string): void {
  const create = require(file);
  const loaded = require.cache[file];
  if (loaded) loaded.exports = () => Object.assign(create(), { write: () => true });
}

function loadedBy(file: string): NodeJS.Module[] {
  return require.cache[file]?.children ?? [];
}
