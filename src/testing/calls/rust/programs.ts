// What is added to a copy of a crate, to record calls and to make them again. No line of the project's moves.
import fs from "node:fs";
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../../core/lists.ts";
import { squeeze } from "../../../core/text.ts";
import {
  enclosing,
  endOf,
  findKinds,
  kindOf,
  lineOf,
  modifiersOf,
  partsOf,
  startOf,
} from "../../../languages/nodes.ts";
import { parseText } from "../../../languages/parse.ts";
import { attributesOf, contentOf } from "../../../languages/rust/assertions.ts";
import { isForTests } from "../../../languages/rust/tests.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { FileEdits } from "../../session.ts";
import type { BackendRequest, Entry, Instrumentation, Replayer } from "../backend.ts";
import { type Callee, replayerOf } from "../compiled/replayer.ts";
import { type Insertion, manifestAbove, withInsertions } from "../compiled/source.ts";
import { entriesIn } from "../entries.ts";
import { buildUnitTests } from "./cargo.ts";
import { calleeOf, implOf, parametersOf, pathOf } from "./signature.ts";

const HARNESS = "proofmark_calls";
/** Allowing `warnings` does not cover a lint that a crate denies by its name. */
const ALLOW = `#[allow(${[
  "warnings, unused, unused_results, unused_qualifications, unused_lifetimes, unused_macro_rules",
  "rust_2018_idioms, single_use_lifetimes, trivial_casts, missing_debug_implementations, variant_size_differences",
  "macro_use_extern_crate, let_underscore_drop, nonstandard_style",
].join(", ")})]`;

export function keyOf({ file, name }: Callee): string {
  return `${file}:${name}`;
}

/** Each file gets its own copy of the harness, so that no crate's root or manifest has to change. */
function withHarness(text: string, part: "record" | "replay", condition = ""): string {
  const sources = ["values", part].map((name) =>
    fs.readFileSync(shippedPath(`dist/harness/rust/${name}.rs`)),
  );
  return `${text}\n${condition} ${ALLOW}\nmod ${HARNESS} {\n${sources.join("\n")}}\n`;
}

function harnessPathOf({ definition }: Entry): string {
  return `self::${"super::".repeat(enclosing(definition.node, "mod_item").length)}${HARNESS}`;
}

export async function instrument({ entries }: BackendRequest, folder: string): Promise<Instrumentation> {
  const edits = new Map<string, string>();
  for (const [file, own] of groupBy(entries, (entry) => entry.file)) {
    const insertions = own.flatMap((entry) => recordingIn(entry, entries.indexOf(entry)));
    edits.set(file, withHarness(withInsertions((own[0] as Entry).parsed.text, insertions), "record"));
  }
  return { edits, env: { PROOFMARK_CALLS: folder } };
}

/** A `const fn` may call no recorder, and a pattern has no name to record. Such calls come from the signature. */
function recordingIn(entry: Entry, index: number): Insertion[] {
  const { node, body } = entry.definition;
  const names = parametersOf(entry).map(({ name }) => name);
  if (!body || names.includes(undefined) || modifiersOf(node, "function_modifiers").length > 0) return [];
  const args = [
    index,
    `r#"${JSON.stringify(calleeOf(entry))}"#`,
    firstTestLine(entry.parsed.root),
    `&[${names.map((name) => `&${name}`).join(", ")}]`,
  ];
  const isTracking = attributesOf(node).some((attribute) => contentOf(attribute) === "track_caller");
  const inner = partsOf(body).findLast((part) => kindOf(part) === "inner_attribute_item");
  return [
    { offset: startOf(node), text: isTracking ? "" : "#[track_caller] " },
    {
      offset: inner ? endOf(inner) : startOf(body) + 1,
      text: `${ALLOW} let () = ${harnessPathOf(entry)}::record(${args.join(", ")});`,
    },
  ];
}

function firstTestLine(root: SgNode): string {
  const first = partsOf(root).find((item) => item.field("body") && isForTests(item));
  return first ? String(lineOf(first)) : "!0";
}

/** Puts a unit test beside each function, which reaches it even if it is private, and builds them all at once. */
export async function prepareReplay(request: BackendRequest, given: FileEdits): Promise<Replayer> {
  const edits = new Map([...(await withoutOtherTests(request)), ...given]);
  const keys = new Map<string, string>();
  for (const [file, own] of groupBy(request.entries, (entry) => entry.file)) {
    const text = given.get(file) ?? (own[0] as Entry).parsed.text;
    const parsed = parseText(file, text);
    // The given edits may have moved them.
    const places = own.map((entry) => entriesIn(file, entry.parsed).findIndex(isAt(entry)));
    const entries = parsed ? entriesIn(file, parsed).filter((_, place) => places.includes(place)) : [];
    const tests = entries.map((entry) => {
      const name = `proofmark_replay_${keys.size}`;
      keys.set(name, keyOf(calleeOf(entry)));
      return { offset: endOf(implOf(entry) ?? entry.definition.node), text: testOf(entry, name) };
    });
    const unmarked = parsed ? withoutOwnTests(parsed.root) : [];
    edits.set(file, withHarness(withInsertions(text, [...tests, ...unmarked]), "replay", "#[cfg(test)]"));
  }
  await request.session.edit(edits);

  const commands = new Map<string, string[]>();
  for (const { program, test } of await buildUnitTests(request)) {
    const key = keys.get(test.split("::").at(-1) ?? "");
    if (key) commands.set(key, [program, "--exact", "--nocapture", test]);
  }
  return replayerOf(request, commands);
}

/** The other files of the entries' crates, with their tests unmarked. */
async function withoutOtherTests({ entries, tree }: BackendRequest): Promise<FileEdits> {
  const own = new Set(entries.map(({ file }) => file));
  const manifests = await Promise.all([...own].map((file) => manifestAbove(file, "Cargo.toml", tree)));
  const marks = await tree.grep(
    ["#[test]"],
    manifests.map(({ dir }) => posix.join(dir, "src/*.rs")),
  );
  const texts = await tree.readAll(new Set(marks.map(({ file }) => file).filter((file) => !own.has(file))));
  return new Map(
    [...texts].flatMap(([file, text]) => {
      const parsed = parseText(file, text);
      return parsed ? [[file, withInsertions(text, withoutOwnTests(parsed.root))]] : [];
    }),
  );
}

/** A function that is no longer marked as a test is dead code, for which the compiler generates nothing. */
function withoutOwnTests(root: SgNode): Insertion[] {
  return findKinds(root, ["attribute_item"])
    .filter((attribute) => attribute.text() === "#[test]")
    .flatMap((attribute) => [
      { offset: startOf(attribute) + "#[".length, text: "cfg_attr(any(), " },
      { offset: endOf(attribute) - "]".length, text: ")" },
      { offset: endOf(attribute), text: `#[cfg(test)] ${ALLOW}` },
    ]);
}

function isAt({ definition }: Entry): (other: Entry) => boolean {
  return (other) => startOf(other.definition.node) === startOf(definition.node);
}

function testOf(entry: Entry, name: string): string {
  const conditions = [implOf(entry), entry.definition.node]
    .flatMap((item) => (item ? attributesOf(item) : []))
    .filter((attribute) => contentOf(attribute).startsWith("cfg("));
  const parameters = parametersOf(entry).map(({ type }, at) => ({
    type,
    local: `_${at}`,
    isLent: /^&('\w+ )?mut /.test(type),
  }));
  const args = parameters.map(({ local, isLent }) => (isLent ? `&mut *${local}` : local));
  const lent = parameters.flatMap(({ local, isLent }) => (isLent ? `&${local}` : [])).join(", ");
  const face = "|value| (&&&&proofmark::Probe(value)).face()";
  // The locals begin with "_", so that none hides the function.
  return squeeze(`
    ${conditions.map((attribute) => attribute.text()).join(" ")} #[test] ${ALLOW}
    fn ${name}() {
      use ${harnessPathOf(entry)}::{self as proofmark, HasFace as _, Splits as _};
      proofmark::serve(|_words| {
        ${parameters.map(({ local, type }) => `let ${local}: ${type} = _words.read()?;`).join(" ")}
        _words.end()?;
        let _before = proofmark::snapshot(&[${lent}]);
        let (is_result, faces) = {
          let result = ${pathOf(entry)}(${args.join(", ")});
          let (is_result, result) = (&&proofmark::Probe(&result)).split();
          (is_result, result.map(${face}).map_err(${face}))
        };
        proofmark::outcome(is_result, faces, _before, proofmark::snapshot(&[${lent}])).into()
      });
    }`);
}
