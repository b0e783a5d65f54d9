import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import type { Socket } from "node:net";
import { pathToFileURL } from "node:url";
import type { RunnerDriver } from "./driver.ts";
import { isEsModule } from "./modules.ts";
import { NO_TEST, testId } from "./protocol.ts";

/**
 * Node has one root test for each process, and top-level hooks stick to it. So a warm worker loads each file
 * inside a suite of its own. Any failure sets the exit code.
 */
export function nodeTestDriver(targets: string[]): RunnerDriver {
  const runner: typeof import("node:test") = require("node:test");
  const closeIdleConnections = watchConnections();
  let isRunning = false;
  return {
    targets,
    warmUp: () => void runner.test("start"),
    isStuck: () => isRunning,
    start({ unit, cold }, observer) {
      observer.enter(testId(NO_TEST, unit));
      process.argv = [process.execPath, unit];
      if (cold) return void load(unit);
      isRunning = true;
      runner.describe(unit, () => load(unit));
      runner.test("end", () => {
        runner.mock.reset();
        closeIdleConnections();
        isRunning = false;
      });
    },
  };
}

async function load(file: string): Promise<void> {
  const needsLoader = process.execArgv.some((flag) => /^--(import|(experimental-)?loader)/.test(flag));
  // A file that runs its tests only as the main script would pass here with none run.
  if (/require\.main\b|import\.meta\.main\b|module\.parent\b/.test(fs.readFileSync(file, "utf8"))) {
    throw new Error(`${file} must be the main script.`);
  }
  if (needsLoader || isEsModule(file)) await import(pathToFileURL(file).href);
  else require(file);
}

const { setTimeout } = globalThis;

type Connection = Socket & { _handle?: { hasRef?(): boolean } };

/**
 * `fetch` keeps a connection open for seconds after its last request, and a test's server waits for it. This gives
 * a function that closes the idle ones, as their timeout would. Those are the ones that `fetch` has unref'd.
 */
function watchConnections(): () => void {
  const open = new Set<Connection>();
  subscribe("undici:client:connected", (message) => {
    const { socket } = message as { socket: Connection };
    open.add(socket.once("close", () => open.delete(socket)));
  });
  const close = (): void => {
    for (const socket of open) if (socket._handle?.hasRef?.() === false) socket.destroy();
  };
  // The last one is let go only a turn or two of the event loop after its response.
  return () => void (open.size > 0 && setTimeout(close, 5));
}
