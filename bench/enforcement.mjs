// What the gate costs in daily use beside `node -e 0`, with an empty ledger and with a large one.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "../scripts/lib/example.mjs";
import { compareWithNode, PROOFMARK, timed } from "./lib/measure.mjs";
import { repositoryWith } from "./lib/repository.mjs";

const source = (limit) => `exports.isFree = (total) => total >= ${limit};\n`;
const check = (limit) =>
  `require("node:test")("free from ${limit}", () => {
  require("node:assert").deepEqual([${limit - 1}, ${limit}].map(require("./fee.js").isFree), [false, true]);
});\n`;

function casesWith(findings) {
  const cwd = repositoryWith(
    {
      "package.json": '{ "scripts": { "test": "node --test" } }',
      "fee.js": source(50),
      "fee.test.js": check(50),
    },
    { "fee.js": source(60), "fee.test.js": check(60) },
  );
  const proofmark = (...args) => ({ cwd, command: [...PROOFMARK, ...args] });
  if (findings > 0) timed(proofmark("findings", "import", fileOf(findings)));
  timed({ cwd, command: ["git", "add", "--all"] });
  timed(proofmark("run"));
  // With no record of its turn, each stop is a first one, and must find the verdict.
  const stop = () => JSON.stringify({ hook_event_name: "Stop", cwd, session_id: randomUUID() });
  return [
    {
      name: `stop on a judged tree, ${findings} findings`,
      ...proofmark("hook", "claude"),
      get input() {
        return stop();
      },
    },
    { name: `\`verify\`, ${findings} findings`, ...proofmark("verify") },
    { name: `repeated run, ${findings} findings`, ...proofmark("run") },
  ];
}

/** The command that init installs, so the time includes the shell and the launcher. */
function ordinaryCommand() {
  const cwd = repositoryWith({ "fee.js": source(50) });
  fs.mkdirSync(path.join(cwd, "node_modules"));
  fs.symlinkSync(path.resolve(PROOFMARK[1], "../.."), path.join(cwd, "node_modules/proofmark"));
  timed({ cwd, command: [...PROOFMARK, "init", "--agent", "claude"] });
  const [{ hooks }] = JSON.parse(fs.readFileSync(path.join(cwd, ".claude/settings.json"))).hooks.PreToolUse;
  const tool_input = { command: "git status && npm test" };
  return {
    name: "agent hook",
    cwd,
    command: ["sh", "-c", hooks[0].command],
    env: { CLAUDE_PROJECT_DIR: cwd },
    input: JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input }),
  };
}

function fileOf(length) {
  const findings = Array.from({ length }, (_, n) => ({
    id: randomUUID(),
    timestamp: "2026-01-01T00:00:00+00:00",
    file: `src/file${n % 5000}.js`,
    line: n % 300,
    dimension: "correctness",
    pass: 1,
    cycle: 1,
    severity: "P2",
    description: `Finding ${n}`,
    outcome: ["pending", "accepted"][n % 2],
  }));
  const file = path.join(scratchFolder(), "findings.json");
  fs.writeFileSync(file, JSON.stringify({ version: 1, findings, runs: [] }));
  return file;
}

compareWithNode([ordinaryCommand(), ...casesWith(0), ...casesWith(100_000)]);
