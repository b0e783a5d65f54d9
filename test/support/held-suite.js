import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { project, tempDir } from "./project.js";

export const fee = (amount) => ({ "fee.js": `exports.fee = () => ${amount};\n` });

/**
 * A project whose one test wants a fee of 5. Each start of the test is logged with the fee that it saw, and while
 * the suite is held, the test does not end.
 */
export function projectWithHeldSuite(settings = {}) {
  const [log, gate] = ["log", "held"].map((name) => path.join(tempDir(), name));
  fs.writeFileSync(log, "");
  const repo = project({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "proofmark.yaml": JSON.stringify({ profile: "quick", ...settings }),
    ...fee(5),
    "fee.test.js": `const fs = require("node:fs");
require("node:test")("the fee is five", async () => {
  const { fee } = require("./fee.js");
  fs.appendFileSync(${JSON.stringify(log)}, fee + " " + process.pid + "\\n");
  while (fs.existsSync(${JSON.stringify(gate)})) await new Promise((resolve) => setTimeout(resolve, 20));
  require("node:assert").equal(fee(), 5);
});\n`,
  });
  const release = () => fs.rmSync(gate, { force: true });
  onTestFinished(release);
  /** The process ids of the runs that saw this fee. */
  const runsOn = (amount) =>
    [...fs.readFileSync(log, "utf8").matchAll(/=> (.*) (\d+)$/gm)].flatMap(([, seen, pid]) =>
      seen === String(amount) ? [Number(pid)] : [],
    );
  return { repo, runsOn, release, hold: () => fs.writeFileSync(gate, "") };
}
