import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const SAMPLE_MS = 500;

/** Times a command, and samples the resident memory of it and its descendants together. */
export async function watched([program, ...args], cwd, env) {
  const started = performance.now();
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let megabytes = 0;
  const timer = setInterval(async () => {
    megabytes = Math.max(megabytes, await residentMegabytes(child.pid));
  }, SAMPLE_MS);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  clearInterval(timer);
  return { ms: performance.now() - started, megabytes, code, stdout, stderr };
}

async function residentMegabytes(root) {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const processes = stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const under = (parent) =>
    processes.reduce(
      (sum, [pid, ppid, rss]) => sum + (pid === parent ? rss : ppid === parent ? under(pid) : 0),
      0,
    );
  return Math.round(under(root) / 1024);
}
