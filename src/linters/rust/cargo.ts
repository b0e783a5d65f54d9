import path from "node:path";
import { findCargoManifest } from "../../projects/build-tools.ts";
import { mention, table } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { DOES_NOT_COMPILE } from "../unready.ts";
import { readCargo } from "./messages.ts";

const EVERYTHING = ["--workspace", "--all-targets", "--keep-going", "--message-format=json"];
const CLIPPY = "clippy::";

export const cargoCheck: Linter = {
  name: "cargo-check",
  covers: ["*.rs"],
  usedWhen: [{ file: "Cargo.toml" }],
  settings: [{ file: "Cargo.lock" }, { file: "rust-toolchain{,.toml}" }, { file: ".cargo/config.toml" }],
  scope: "project",
  findProject: findCargoManifest,
  program: "cargo",
  install: "rustup default stable",
  versionArgs: ["--version"],
  command: ({ program }) => [program, "check", ...EVERYTHING],
  env: ({ cache }) => ({ CARGO_TARGET_DIR: path.join(cache, "cargo") }),
  ranWith: [0, 101],
  read: readCargo,
};

const packageLints = table("lints.clippy");
const workspaceLints = table("workspace.lints.clippy");
const asCommand = mention(/\bcargo( \+\S+)? clippy\b|\bid: *clippy\b/);

export const clippy: Linter = {
  ...cargoCheck,
  name: "clippy",
  usedWhen: [
    { file: "{,.}clippy.toml" },
    { file: "Cargo.toml", section: (text) => workspaceLints(text) ?? packageLints(text) },
    { file: "{Makefile,justfile,Justfile,.gitlab-ci.yml,.pre-commit-config.yaml}", section: asCommand },
    { file: ".github/workflows/*.{yml,yaml}", section: asCommand },
  ],
  install: "rustup component add clippy",
  versionArgs: ["clippy", "--version"],
  missingWhen: /no such (sub)?command: `clippy`|'cargo-clippy' is not installed/,
  command: ({ program }) => [program, "clippy", ...EVERYTHING],
  read: (output) => readCargo(output).flatMap(clippysOwn),
};

/** Clippy repeats all that the compiler says. */
function clippysOwn(said: LintDiagnostic): LintDiagnostic[] {
  if (said.rule.startsWith(CLIPPY)) return [{ ...said, rule: said.rule.slice(CLIPPY.length) }];
  if (said.level === "error") return [DOES_NOT_COMPILE];
  return said.kind ? [said] : [];
}
