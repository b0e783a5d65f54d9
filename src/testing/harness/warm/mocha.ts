import type { EventEmitter } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { RunnerDriver, TestObserver } from "./driver.ts";
import { isEsModule } from "./modules.ts";
import { NO_TEST, testId, type WorkerTestId } from "./protocol.ts";

interface Item {
  title: string;
  file?: string;
  parent?: Suite;
}

interface Suite extends Item {
  tests: Item[];
  suites: Suite[];
  getHooks(kind: string): Item[];
}

const HOOK_KINDS = ["beforeAll", "beforeEach", "afterEach", "afterAll"];

type Runner = EventEmitter & { suite: Suite };

/** Runs mocha's own command line each time, so its configuration, plugins and root hooks all apply. */
export function mochaDriver(home: string): RunnerDriver {
  const { main } = require(path.join(home, "lib/cli/cli.js"));
  const runner = require(path.join(home, "lib/runner.js")).prototype;
  const mocha = require(path.join(home, "lib/mocha.js")).prototype;
  const [{ run }, { loadFilesAsync }] = [runner, mocha];
  // Loading the files is most of a short run, so one that an earlier run showed to hold only unwanted tests is left out.
  const selfContained = new Set<string | undefined>();
  return {
    warmUp: () => preferImport(require(path.join(home, "lib/nodejs/esm-utils.js"))),
    start(_task, observer) {
      mocha.loadFilesAsync = function (this: { files: string[] }, ...args: unknown[]): unknown {
        const isNeeded = (file: string): boolean =>
          !selfContained.has(file) || observer.wants(testId(NO_TEST, file));
        this.files = this.files.filter(isNeeded);
        return loadFilesAsync.apply(this, args);
      };
      runner.run = function (this: Runner, ...args: unknown[]): unknown {
        const { suites, tests } = this.suite;
        // A hook at the root serves every file's tests, and does not say which file it is from.
        if (HOOK_KINDS.some((kind) => this.suite.getHooks(kind).length > 0)) selfContained.clear();
        else for (const { file } of [...suites, ...tests]) selfContained.add(file);
        follow(this, observer);
        return run.apply(this, args);
      };
      main([...process.argv.slice(2), "--bail", "--no-parallel"]);
    },
  };
}

/** Mocha uses `require` for ES modules where Node allows it, and those could not be loaded afresh. */
function preferImport(loader: { requireOrImport(file: string, ...rest: unknown[]): unknown }): void {
  const { requireOrImport } = loader;
  loader.requireOrImport = (file, ...rest) =>
    path.isAbsolute(file) && /\.m?js$/.test(file) && isEsModule(file)
      ? import(pathToFileURL(file).href)
      : requireOrImport(file, ...rest);
}

function follow(runner: Runner, observer: TestObserver): void {
  prune(runner.suite, observer);
  for (const event of ["suite", "test"]) runner.on(event, (item: Item) => observer.enter(idOf(item)));
  runner.on("suite end", (suite: Suite) => observer.enter(idOf(suite.parent)));
  runner.on("fail", (item: Item & { type?: string }) =>
    observer.fail(idOf(item.type === "test" ? item : item.parent)),
  );
}

function prune(suite: Suite, observer: TestObserver): void {
  suite.tests = suite.tests.filter((test) => observer.wants(idOf(test)));
  for (const child of suite.suites) prune(child, observer);
}

function idOf(item: Item | undefined): WorkerTestId {
  if (!item?.parent) return NO_TEST;
  return testId(idOf(item.parent) || testId(NO_TEST, item.file ?? "?"), item.title);
}
