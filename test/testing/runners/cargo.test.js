import { cargoTest } from "../../../src/testing/runners/cargo.ts";
import { testRunner } from "../../support/runners.js";

const sums = (body) => ({
  "calc/src/sums.rs": `/// \`\`\`
/// assert_eq!(calc::sums::add(1, 0), 1);
/// \`\`\`
pub fn add(a: i32, b: i32) -> i32 { ${body} }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(super::add(1, 2), 3);
    }
    #[test]
    #[ignore]
    fn later() {}
}
`,
});

testRunner(cargoTest, {
  needs: ["cargo"],
  files: {
    "Cargo.toml": '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
    "calc/Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    "calc/src/lib.rs": "pub mod sums;\n",
    "calc/tests/other.rs": "#[test]\n#[should_panic]\nfn other() { panic!() }\n",
    ...sums("a + b"),
  },
  fault: sums("a - b"),
  finds: "calc/src/sums.rs:10",
  results: [
    "failed sums > tests > adds",
    "skipped sums > tests > later",
    "passed other",
    "passed sums::add (doc test)",
  ],
  selects: [
    [{ files: ["calc/tests/other.rs"] }, ["other"]],
    [{ names: ["other"] }, ["other"]],
    [{ bail: true }, ["sums > tests > adds"]],
  ],
  unbuildable: sums('"3"'),
});
