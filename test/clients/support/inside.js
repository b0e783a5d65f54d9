// Runs inside the namespace: reads a job on stdin, runs its command beside the mock, and prints how it went.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { json, text } from "node:stream/consumers";
import { startMock } from "./mock.js";

const { command, cwd, env, input, script, timeout } = await json(process.stdin);
const requests = await startMock(script);

const stdin = input === undefined ? "ignore" : "pipe";
const options = { cwd, env, timeout, killSignal: "SIGKILL", stdio: [stdin, "pipe", "pipe"] };
const child = spawn(command[0], command.slice(1), options);
child.stdin?.end(input);
// After a timeout, the command's own children may still hold its output open.
child.on("exit", (_, signal) => signal && [child.stdout, child.stderr].map((stream) => stream.push(null)));
const [[code], stdout, stderr] = await Promise.all([
  once(child, "exit"),
  text(child.stdout),
  text(child.stderr),
]);

process.stdout.write(JSON.stringify({ code, stdout, stderr, requests }), () => process.exit(0));
