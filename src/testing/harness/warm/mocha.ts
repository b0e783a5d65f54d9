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
}

type Runner = EventEmitter & { suite: Suite };

/** Runs mocha's own command line each time, so its configuration, plugins and root hooks all apply. */
export function mochaDriver(home: string): RunnerDriver {
  const { main } = require(path.join(home, "lib/cli/cli.js"));
  const runner = require(path.join(home, "lib/runner.js")).prototype;
  const { run } = runner;
  return {
    warmUp: () => preferImport(require(path.join(home, "lib/nodejs/esm-utils.js"))),
    start(_task, observer) {
      runner.run = function (this: Runner, ...args: unknown[]): unknown {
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
