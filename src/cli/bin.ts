#!/usr/bin/env node
// Built on its own, in syntax that Node 12 reads, so that an old Node gets as far as the message.

const OLDEST_MAJOR = 20;
const [command, ...rest] = process.argv.slice(2);
// Under another name, the bundler leaves these files to be loaded at run time.
const load = require;

if (Number.parseInt(process.versions.node, 10) < OLDEST_MAJOR) {
  console.error(`proofmark: Node ${process.versions.node} is too old.\nInstall Node 20.20 or later.`);
  // To an agent's host, 2 would mean that every tool call is refused.
  process.exitCode = command === "hook" ? 1 : 2;
} else if (command === "hook" && rest.length === 1) {
  // An agent waits for its hook before every tool call, so that path loads as little as it can.
  load("./hook.cjs");
} else {
  load("./launch.cjs");
}
