// Preloaded into a project's test command. In the process that would run node:test, tape or mocha, it takes the
// main script's place and serves tasks. In any other it does nothing.
import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import { isMainThread } from "node:worker_threads";
import type { RunnerDriver } from "./warm/driver.ts";
import { mochaDriver } from "./warm/mocha.ts";
import { nodeTestDriver } from "./warm/node-test.ts";
import { FILE_LIST_VARIABLE, MAILBOX_VARIABLE, ROOT_VARIABLE } from "./warm/protocol.ts";
import { serveTasks } from "./warm/serve.ts";
import { tapeDriver } from "./warm/tape.ts";

const { [MAILBOX_VARIABLE]: mailbox, [FILE_LIST_VARIABLE]: fileList, [ROOT_VARIABLE]: root } = process.env;
const [, main = ""] = process.argv;

if (fileList && isMainThread && process.env.NODE_TEST_CONTEXT) {
  fs.appendFileSync(fileList, `${main}\n`);
  process.exit(0);
}
if (mailbox && root && isMainThread) takeOver(mailbox, root);

function takeOver(folder: string, project: string): void {
  const start = (driver: RunnerDriver): void => {
    delete process.env[MAILBOX_VARIABLE];
    serveTasks(driver, folder, project);
  };
  const script = fs.existsSync(main) ? fs.realpathSync(main) : main;
  const [, mocha, entry = ""] = /^(.*\/mocha)\/(bin\/_?mocha(?:\.js)?|lib\/cli\/cli\.js)$/.exec(script) ?? [];

  if (require.main === module) {
    if (mocha) start(mochaDriver(mocha));
    else if (script.endsWith("/tape/bin/tape")) start(tapeDriver(script, project));
    else start(nodeTestDriver(process.argv.slice(1, -1).map((target) => path.resolve(target))));
  } else if (mocha && entry.startsWith("bin/mocha")) {
    // This script either calls `main`, or starts another process with the Node flags that the project asks for.
    const driver = mochaDriver(mocha);
    require(path.join(mocha, "lib/cli/cli.js")).main = () => start(driver);
  } else if (mocha || script.endsWith("/tape/bin/tape") || isNodeTestCall(script)) {
    runAgainAsMain();
  }
}

/** The gate ends the command with this file. A launcher such as tsx only passes it on. */
function isNodeTestCall(script: string): boolean {
  return process.argv.at(-1) === __filename && (script === __filename || !script.includes("/node_modules/"));
}

/** By the time that the main script runs, the project's own preloads and loaders are in place. */
function runAgainAsMain(): void {
  const { runMain } = Module;
  Module.runMain = () => {
    delete require.cache[__filename];
    runMain(__filename);
  };
}
