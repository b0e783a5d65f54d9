import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { rustCalls } from "../../../src/testing/calls/rust/index.ts";
import { recordAndReplay, refusalsIn } from "../../support/compiled-calls.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const TIMEOUT_MS = 180_000;
const manifest = (edition) =>
  `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "${edition}"\n\n[lib]\ndoctest = false\n`;

const SHOP = `#![deny(warnings, unused_results, trivial_casts, unreachable_pub, unused_qualifications)]
#![forbid(unsafe_code)]
use std::collections::HashMap;
use std::num::ParseIntError;

type Cents = u32;

#[derive(Debug)]
pub enum Size { Small, Large }

#[derive(Debug)]
pub struct Vault(pub u8);

pub fn total(prices: &[Cents], tip: Option<f64>) -> (Cents, bool) {
    (prices.iter().map(|&price| half(price) * 2).sum(), tip.is_some())
}

fn half(price: Cents) -> Cents { price / 2 }

pub fn parse(text: &str) -> Result<i8, ParseIntError> { text.parse() }

pub fn first<'a>(names: &[&'a str], mut mark: char) -> Option<String> {
    mark = mark.to_ascii_uppercase();
    names.first().map(|name| format!("{}{}", name, mark))
}

pub fn count(stock: HashMap<String, u8>, name: &[u8]) -> usize { stock.len() + name.len() }

pub fn sort(numbers: &mut Vec<i64>) { numbers.sort() }

pub const fn size((width, _): (u8, u8)) -> Size { if width > 1 { Size::Large } else { Size::Small } }

pub fn at(bytes: [u8; 2], at: usize) -> u8 { bytes[at] }

pub fn any_key(count: u8) -> Option<u8> {
    (0..count * 10).map(|key| (key, ())).collect::<HashMap<_, _>>().keys().next().copied()
}

pub fn lock(code: u8) -> Vault { Vault(code) }

pub fn hoard(count: usize) -> usize { vec![1u8; count << 38].len() }

#[cfg(target_os = "none")]
pub fn elsewhere() {}

pub mod text {
    pub trait Shout { fn shout(&self) -> String; }
    impl Shout for str {
        fn shout(&self) -> String { self.to_uppercase() }
    }
}

#[cfg(test)]
mod tests {
    use super::{text::Shout, *};

    #[test]
    fn calls() {
        let _ = total(&[10], Some(2.0));
        let _ = (parse("-7"), parse("x"));
        let _ = first(&["é\\n"], 'a');
        let _ = count(HashMap::from([("tea".into(), 1), ("jam".into(), 2)]), b"tea");
        sort(&mut vec![2, 1]);
        let _ = "hi".shout();
        // Pinned
    }
}
`;

testWith("cargo")(
  "Rust calls are recorded and made again under strict lints, and their assertions pass",
  async () => {
    const files = { "Cargo.toml": manifest(2021), "src/lib.rs": SHOP };
    const { run, origins, outcomes, assertions, repo } = await recordAndReplay(rustCalls, files, [
      "src/lib.rs",
    ]);

    expect(run.tests, run.output).toMatchObject([{ name: "tests > calls", status: "passed" }]);
    expect(origins).toMatchObject({ 'parse("x")': "test", "half(10)": "source" });
    expect(outcomes).toEqual({
      "total(&[10], Some(2.0))": "returned (10, true)",
      "half(10)": "returned 5",
      'parse("-7")': "returned Ok(-7)",
      'parse("x")': "threw Err: invalid digit found in string",
      "first(&[\"é\\n\"], 'a')": 'returned Some("é\\nA")',
      'count(HashMap::from([(String::from("jam"), 2), (String::from("tea"), 1)]), "tea".as_bytes())':
        "returned 5",
      "sort(&mut vec![2, 1])": "returned () leaving [1, 2]",
      '"hi".shout()': 'returned "HI"',
      "size((3, 10))": "returned Large",
      "at([3, 10], 10)": "threw panic: index out of bounds: the len is 2 but the index is 10",
      "any_key(3)": "skipped its results do not repeat",
      "lock(3)": "skipped its result is not a plain value, and has no Display",
      "hoard(3)": expect.stringMatching(/^skipped it (uses too much memory|did not end in time)/),
      "elsewhere()": "skipped the build of its tests leaves it out",
    });

    const statements = assertions("");
    expect(statements).toHaveLength(8);
    repo.write({ "src/lib.rs": SHOP.replace("// Pinned", () => statements.join("\n")) });
    const pinned = spawnSync("cargo", ["test", "--lib"], { cwd: repo.root, encoding: "utf8" });
    expect(pinned.status, pinned.stdout + pinned.stderr).toBe(0);
  },
  TIMEOUT_MS,
);

testWith("cargo")(
  "the gate shows a new result at a boundary, in a no_std crate of the oldest edition",
  async () => {
    const source = (comparison) => `#![no_std]
#![deny(warnings)]
mod other;
pub fn shipping(total: u32) -> u32 {
    if total ${comparison} 50 { 0 } else { 5 }
}

#[test]
fn is_free() { assert_eq!(shipping(80), 0); }
`;
    const repo = project({
      "Cargo.toml": manifest(2015),
      "src/lib.rs": source(">="),
      // The program needs a build of the library in which these tests would not compile.
      "src/main.rs": "fn main() {}\n",
      "src/other.rs":
        "#[cfg(test)]\nfn stop() { panic!() }\n#[test]\n#[should_panic]\nfn stops() { stop() }\n#[ignore]\n#[test]\nfn slow() {}\n",
    });
    const verdict = await repo
      .write({ "src/lib.rs": source(">").replace("80", "90") })
      .judge({ only: ["behaviour"] });
    expect(verdict.of("behaviour"), JSON.stringify(verdict.row("behaviour"))).toMatchObject([
      { rule: "changed", witness: { call: "shipping(50)", before: "0", after: "5" } },
    ]);
    // The edited test is no function to compare.
    expect(JSON.stringify(verdict)).not.toContain("is_free");
  },
  TIMEOUT_MS,
);

test("a Rust function that takes more than plain values, or touches the world, is not called", () => {
  const text = `use std::collections::BTreeMap;
use hashbrown::HashMap;
fn plain<'a>(a: &'a str, b: BTreeMap<u8, Vec<(char, bool)>>) {}
fn foreign(map: &HashMap<u8, u8>) {}
fn generic<T>(item: T) {}
async fn later() {}
fn load(name: &str) { read(name) }
fn read(name: &str) { std::fs::read(name); }
impl Cart { fn total(&self) {} fn named(name: &str) {} }
`;
  expect(refusalsIn(rustCalls, "lib.rs", text)).toEqual({
    plain: undefined,
    foreign: "it takes &HashMap<u8, u8>, which is not a plain value",
    generic: "it is generic",
    later: "it is async",
    load: "it uses the file system",
    read: "it uses the file system",
    total: "it takes &Cart, which is not a plain value",
    named: undefined,
  });
});

test.each([
  [{ kind: "number", type: "&u8", text: "255", isInteger: true }, true],
  [{ kind: "number", type: "usize", text: "-1", isInteger: true }, false],
  [{ kind: "string", type: "char", value: "😀" }, true],
  [{ kind: "string", type: "char", value: "ab" }, false],
  [{ kind: "string", type: "&str", value: "\ud83d" }, false],
  [{ kind: "list", type: "Option", items: [{ kind: "boolean" }, { kind: "boolean" }] }, false],
])("Rust's types admit %j: %s", (value, isAccepted) => {
  expect(rustCalls.accepts(value)).toBe(isAccepted);
});
