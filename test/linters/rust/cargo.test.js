import { cargoCheck, clippy } from "../../../src/linters/rust/cargo.ts";
import { testLinter } from "../../support/linters.js";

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
