import { expect, vi } from "vitest";
import { MutantQueue } from "../../../../../src/gates/mutation/mutant-queue.ts";
import { project } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";

const manifest = (edition) => `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "${edition}"\n`;

/** What became of each mutant of the new source. On the fast path, the run ends where the general path would begin. */
async function fatesOf(base, source, mutation) {
  const settings = { gates: { behaviour: "off" }, mutation: { exhaustive: true, ...mutation } };
  const repo = project({ ...base, "src/lib.rs": "", "proofmark.yaml": JSON.stringify(settings) });
  const record = vi.spyOn(MutantQueue.prototype, "record");
  const stop = new AbortController();
  const onProgress = ({ doing }) =>
    mutation.fast && /^running .* without mutants/.test(doing) && stop.abort();
  await repo
    .write({ "src/lib.rs": source })
    .judge({ only: ["mutation"], signal: stop.signal, onProgress })
    .catch((error) => expect(error).toBe(stop.signal.reason));
  const fates = record.mock.calls.map(([{ original, replacement }, { kind, how }]) => [
    `${original} → ${replacement}`,
    how ?? kind,
  ]);
  record.mockRestore();
  return Object.fromEntries(fates);
}

testWith("cargo")("one build gives each mutant the fate that editing the file gives it", async () => {
  const source = `#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings)]
/// \`\`\`
/// assert_eq!(shop::double(3), 6);
/// \`\`\`
pub const fn double(n: u8) -> u8 { n * 2 }
pub fn next(all: &[u8]) -> *const u8 { all.as_ptr().wrapping_add(all.len() + 1) }
pub fn times(wait: core::time::Duration) -> core::time::Duration { wait * 3 }
pub mod text {
    pub struct Word;
    pub fn twice(mut word: Word) -> Word { let _ = &word; drop(word); word = Word; word }
}
#[cfg(windows)]
pub fn other(n: u8) -> u8 { n + 9 }
#[test]
fn runs() { next(&[1]); assert_eq!(times(core::time::Duration::new(1, 0)).as_secs(), 3); text::twice(text::Word); }
`;
  const base = { "Cargo.toml": manifest(2024) };
  const fates = await fatesOf(base, source, { fast: true });
  expect(Object.values(fates).sort()).toEqual([
    "failure",
    "failure",
    "invalid",
    "not-built",
    "survived",
    "survived",
  ]);
  expect(fates).toEqual(await fatesOf(base, source, { fast: false }));
});

testWith("cargo")("switches hold in awkward code, and a test program starts as Cargo starts it", async () => {
  const source = `//! Größe.
pub fn width(n: u8) -> (usize,) { (str::len(n.to_string().trim_start()),) }
pub fn countdown(mut n: u8) { while let 1..=9 = n { n -= 1; } }
pub fn flags() -> (Vec<bool>,) { (vec![true],) }
macro_rules! bind { ($name:ident) => { let $name = 2; } }
pub fn bound() -> (u8,) { bind!(two); (two,) }
pub fn span(a: std::time::Instant) -> (std::time::Duration,) { (a - a,) }
pub fn unused(n: u8) -> u8 { n + // Seven.
    7 }
pub fn skipped(n: u8) -> u8 { n + 8 }
/// \`\`\`should_panic
/// shop::less(0);
/// \`\`\`
pub fn less(n: u8) -> u8 { n - 3 }
pub fn in_child(n: u8) -> u8 { n + 4 }
`;
  const tests = `extern crate shop;
#[test] fn all() {
    assert!(std::env::var("CARGO_MANIFEST_DIR").is_ok() && std::fs::metadata("Cargo.toml").is_ok());
    assert_eq!((shop::width(10).0, shop::flags().0[0], shop::bound().0), (2, true, 2));
    std::thread::spawn(|| shop::countdown(1)).join().unwrap();
    shop::in_child(4);
    assert_eq!(std::process::Command::new("target/debug/shop").env_clear().output().unwrap().stdout, b"9");
}
#[test] fn slow() { assert_eq!(shop::skipped(8), 16); }
`;
  const base = {
    "Cargo.toml": manifest(2015),
    "src/main.rs": 'extern crate shop;\nfn main() { print!("{}", shop::in_child(5)) }\n',
    "tests/all.rs": tests,
  };
  // Nothing can switch on `n - 4` in a process without variables, so that mutant is left to the general path.
  expect(await fatesOf(base, source, { fast: true, testCommand: "cargo test -- --skip slow" })).toEqual({
    "n.to_string().trim_start() → n.to_string().trim_end()": "survived",
    "n -= 1; → {}": "hang",
    "n -= 1 → n += 1": "survived",
    "true → false": "failure",
    "bind!(two); → {}": "invalid",
    "a - a → a + a": "invalid",
    "n + // Seven.\n    7 → n - // Seven.\n    7": "uncovered",
    "n + 8 → n - 8": "uncovered",
    "n - 3 → n + 3": "failure",
  });
});
