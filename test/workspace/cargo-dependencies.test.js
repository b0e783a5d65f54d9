import { execFileSync } from "node:child_process";
import { expect, onTestFinished, vi } from "vitest";
import { cargoTargetOf } from "../../src/workspace/builds/build-cache.ts";
import { probeContext } from "../support/probes.js";
import { project, tempDir } from "../support/project.js";
import { testWith } from "../support/tools.js";

const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
const printing = (word) => ({ "src/main.rs": `fn main() { print!("${word} {}", rates::RATE) }\n` });

testWith("cargo")(
  "copies take compiled dependencies from the user and each other, and never the project's own code",
  async () => {
    vi.stubEnv("CARGO_HOME", tempDir());
    onTestFinished(() => vi.unstubAllEnvs());
    const rates = project({
      "Cargo.toml": manifest("rates"),
      "build.rs":
        'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/rate.rs", "7").unwrap() }\n',
      "src/lib.rs": 'pub const RATE: u8 = include!(concat!(env!("OUT_DIR"), "/rate.rs"));\n',
    });
    const repo = project({
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": `${manifest("shop")}[dependencies]\nrates = { git = "file://${rates.root}" }\n`,
      ...printing("judged"),
    });
    const { workspaces, head } = await probeContext(repo, []);
    const runIn = async (workspace) => {
      await workspace.checkout(head.id);
      const env = { CARGO_TARGET_DIR: cargoTargetOf(workspace, ".") };
      const { stdout, stderr } = await workspace.run(["cargo", "run"], { env, timeoutMs: 60_000 });
      return [stdout, ...stderr.match(/(?<=Compiling )\w+|Locking/g)];
    };
    // The copies' files are older than the user's build, so Cargo would take that for theirs.
    await using first = await workspaces.acquire({ tree: head.id });
    await using second = await workspaces.acquire({ tree: head.id });
    execFileSync("cargo", ["build", "--quiet"], { cwd: repo.write(printing("stale")).root });

    expect(await runIn(first)).toEqual(["judged 7", "shop"]);
    execFileSync("cargo", ["clean", "--quiet"], { cwd: repo.root });
    expect(await runIn(second)).toEqual(["judged 7", "shop"]);
  },
);
