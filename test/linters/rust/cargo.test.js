import { expect, test } from "vitest";
import { cargoCheck, clippy } from "../../../src/linters/rust/cargo.ts";
import { linted, testLinter } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
const total = (name) => `pub fn ${name}() -> u32 {\n    1\n}\n`;

testLinter(cargoCheck, {
  setup: {
    "Cargo.toml": '[workspace]\nmembers = ["cart", "shop"]\nresolver = "2"\n',
    "cart/Cargo.toml": manifest("cart"),
    "shop/Cargo.toml": `${manifest("shop")}\n[dependencies]\ncart = { path = "../cart" }\n`,
    "shop/src/lib.rs": "pub use cart::total;\n",
  },
  clean: { "cart/src/lib.rs": total("total") },
  faulty: { "cart/src/lib.rs": total("Sum") },
  finds: ["cart/src/lib.rs:1 warning non_snake_case", "shop/src/lib.rs:1 error E0432"],
});

testLinter(clippy, {
  onDemand: true,
  needs: ["cargo-clippy"],
  setup: { "Cargo.toml": manifest("cart"), "clippy.toml": "\n" },
  clean: { "src/lib.rs": total("total") },
  faulty: { "src/lib.rs": "pub fn Same(a: u32) -> bool {\n    return a == a;\n}\n" },
  finds: ["src/lib.rs:2 error eq_op", "src/lib.rs:2 warning needless_return"],
});

const event = (level, code, message = "") =>
  JSON.stringify({ reason: "compiler-message", message: { level, message, code: { code } } });
const UNUSED = event("warning", "dead_code");

test.each([
  [event("warning", "clippy::needless_return"), ["-W", "clippy::all", "-D", "warnings"], UNUSED],
  [event("warning", "unknown_lints", "unknown lint: `clippy::gone`"), [], UNUSED],
  [event("error", "clippy::eq_op"), [], undefined],
  [event("warning", "unfulfilled_lint_expectations"), [], undefined],
  ["", ["-A", "unused"], undefined],
])(
  "Clippy's run tells what the compiler alone would say, unless it may differ (%#)",
  (line, options, told) => {
    expect(clippy.subsumes.stdoutOf({ stdout: `${line}\n${UNUSED}\n` }, { options })).toBe(told);
  },
);

testWith("cargo", "cargo-clippy")("one run on each side gives the new findings of both tools", async () => {
  const old = total("Old");
  const repo = project({ "Cargo.toml": manifest("cart"), "clippy.toml": "\n", "src/lib.rs": old });
  const { found, lint } = await linted(
    repo.write({ "src/lib.rs": `${old}pub fn New() -> u32 {\n    return 1;\n}\n` }),
  );
  expect(found.sort()).toEqual([
    "src/lib.rs:4 cargo-check/non_snake_case",
    "src/lib.rs:5 clippy/needless_return",
  ]);
  expect(lint.summary).toBe("cargo-check, clippy");
});
