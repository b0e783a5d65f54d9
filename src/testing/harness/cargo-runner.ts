// Cargo starts this in place of each test program, so that the program can later be started just as Cargo would have.
// The arguments are a folder for the notes, and the program's command.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

export interface CargoLaunch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  /** For a doctest, which has been run: the trail that it left, and whether it exited with 0. */
  doctest?: { trail: string; succeeds: boolean };
}

const [folder = "", program = "", ...args] = process.argv.slice(2);
const stem = path.join(folder, randomUUID());
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("PROOFMARK_")),
);

function note(launch: Pick<CargoLaunch, "program" | "doctest">): void {
  fs.writeFileSync(`${stem}.json`, JSON.stringify({ ...launch, args, cwd: process.cwd(), env }));
}

/** The exit code and the trail of the doctest, which the shell that starts this may have run already. */
function endOfDoctest(): { status: number; trail: string } {
  const [, code, left] = /^(\d+) (.*)$/s.exec(process.env.PROOFMARK_ENDED ?? "") ?? [];
  if (left) return { status: Number(code), trail: left };
  const trail = `${stem}.trail`;
  const { status } = spawnSync(program, args, {
    stdio: "inherit",
    // With this, doctests that were compiled together still get a process each.
    env: { ...process.env, PROOFMARK_TRAIL: trail, RUSTDOC_DOCTEST_BIN_PATH: program },
  });
  return { status: status ?? 1, trail };
}

/** Rustdoc judges a doctest by how it exits, and then deletes it. It is worth keeping only if it passes a switch. */
function runDoctest(): number {
  const { status, trail } = endOfDoctest();
  if (fs.existsSync(trail)) {
    fs.copyFileSync(program, stem, fs.constants.COPYFILE_FICLONE);
    note({ program: stem, doctest: { trail, succeeds: status === 0 } });
  }
  return status;
}

if (path.basename(program) === "rust_out") process.exitCode = runDoctest();
else note({ program });
