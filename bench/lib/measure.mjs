// Times commands in turn, so that whatever else the machine is doing weighs on all of them alike.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../scripts/lib/example.mjs";

export const PROOFMARK = [
  process.execPath,
  fileURLToPath(new URL("../../dist/proofmark.js", import.meta.url)),
];

const home = scratchFolder();

/** None of the user's keys, git settings or Node options: NODE_EXTRA_CA_CERTS alone can triple Node's start-up. */
export const ENVIRONMENT = {
  PATH: process.env.PATH,
  HOME: home,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Bench",
  GIT_AUTHOR_EMAIL: "bench@example.com",
  GIT_COMMITTER_NAME: "Bench",
  GIT_COMMITTER_EMAIL: "bench@example.com",
};

/** Runs a command once, and throws unless it ends with the expected code. */
export function timed({ command: [program, ...args], cwd, input, code = 0, env }) {
  const started = performance.now();
  const options = { cwd, input, env: { ...ENVIRONMENT, ...env }, encoding: "utf8", maxBuffer: 2 ** 30 };
  const { status, stdout, stderr } = spawnSync(program, args, options);
  if (status !== code)
    throw new Error(`${args.join(" ")} exited with ${status}:\n${stderr}${stdout.slice(-2000)}`);
  return { ms: performance.now() - started, stdout };
}

/** The most memory that a Node command's own process held, in megabytes. */
function peakMegabytes({ command: [node, ...args], ...rest }) {
  if (node !== process.execPath) return "";
  const report = path.join(home, "peak");
  const probe = `${report}.cjs`;
  fs.writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`,
  );
  timed({ ...rest, command: [node, "--require", probe, ...args] });
  return Math.round(Number(fs.readFileSync(report, "utf8")) / 1024);
}

/** Prints each case's median time as a multiple of `node -e 0`, as a Markdown table. */
export function compareWithNode(cases, rounds = 11) {
  const all = [{ name: "`node -e 0`", command: [process.execPath, "-e", "0"] }, ...cases];
  const times = all.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, one] of all.entries()) times[index].push(timed(one).ms);
  }
  const medians = times.map((list) => list.sort((a, b) => a - b)[list.length >> 1]);
  console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores, median of ${rounds}\n`);
  console.log("| Case | ms | Ratio | Peak MB |\n| --- | --- | --- | --- |");
  for (const [index, one] of all.entries()) {
    const ratio = (medians[index] / medians[0]).toFixed(1);
    console.log(`| ${one.name} | ${Math.round(medians[index])} | ${ratio} | ${peakMegabytes(one)} |`);
  }
}
