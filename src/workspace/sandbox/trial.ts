import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { remove } from "../../platform/files.ts";
import { describeEnd, run } from "../../platform/process/run.ts";
import { findSandbox } from "./index.ts";

/** Starts the sandbox on an empty folder. Says why it does not work, if it does not. */
export async function trySandbox(): Promise<string | undefined> {
  const found = findSandbox();
  if (typeof found === "string") return found;
  const { sandbox, program } = found;
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-sandbox-")));
  try {
    const confinement = { root, copy: root, home: root, system: sandbox.system, hidden: [], readable: [] };
    const command = [program, ...sandbox.argumentsFor(confinement), "/bin/sh", "-c", "true"];
    const result = await run(command, { cwd: root, timeoutMs: 30_000 });
    return result.code === 0
      ? undefined
      : `${sandbox.program} ${describeEnd(result)}. ${sandbox.remedies.failing}`;
  } finally {
    remove(root);
  }
}
