import { posix } from "node:path";
import type { Change, ChangedFile } from "../../core/change.ts";
import { anyOf } from "../../core/patterns.ts";
import { effectsOf } from "../../languages/effects.ts";
import { parse } from "../../languages/parse.ts";
import { roleOf } from "../../languages/roles.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { testsIn } from "../../languages/tests/index.ts";
import type { Reversion } from "../../platform/git/compose.ts";
import { graft } from "./rust.ts";

/** A change's files, by what they are to this gate. Manifests and tools' settings are neither: they stay as at head. */
export interface SplitChange {
  source: ChangedFile[];
  /** Tests, their helpers and their fixtures. */
  tests: ChangedFile[];
}

export interface WrittenTest extends Pick<ParsedTest, "name" | "fullName" | "line" | "endLine"> {
  file: string;
}

const SERVES_TESTS = anyOf(
  /(^|\/)(tests?|__tests__|spec|test[_-]?(utils?|helpers?|support))\//i,
  /(^|\/)(conftest\.py|(\w+_)?tests?\.rs|(setupTests|test[_-]?(utils?|helpers?))\.\w+)$/i,
);
const SUBTEST = /^\s*\w+\.test\((["']([^\\]*?)["'],)/;
const MANIFEST = anyOf(
  /^(\..*|proofmark\.ya?ml)$/,
  /^(package\.json|[tj]sconfig.*\.json|.*\.config\.[cm]?[jt]s)$/,
  /^(pyproject\.toml|pytest\.\w+|setup\.(py|cfg)|tox\.ini|.*requirements.*\.txt)$/,
  /^(go\.(mod|work)|Cargo\.toml|pom\.xml|.*\.gradle(\.kts)?|Gemfile|composer\.json|phpunit\.xml.*)$/,
);

function kindOf({ path, before, after }: ChangedFile): keyof SplitChange | undefined {
  const role = roleOf(path, (after ?? before)?.text);
  if (role === "test" || role === "fixture" || SERVES_TESTS.test(path)) return "tests";
  return role === "lock" || MANIFEST.test(posix.basename(path)) || path.startsWith(".github/")
    ? undefined
    : "source";
}

export function splitChange({ files }: Change): SplitChange {
  const code = files.filter((file) => effectsOf(file).includes("code"));
  return {
    source: code.filter((file) => kindOf(file) === "source"),
    tests: code.filter((file) => kindOf(file) === "tests"),
  };
}

/** The tests whose code no changed file held before. One that was only moved or renamed is not among them. */
export function writtenTests({ source, tests }: SplitChange): WrittenTest[] {
  const files = [...tests, ...source.filter(({ path }) => path.endsWith(".rs"))];
  const declared = (version: ChangedFile["after"]): ParsedTest[] => {
    const parsed = version && roleOf(version.path) !== "fixture" && parse(version);
    return parsed ? testsIn(parsed).filter(({ body }) => body) : [];
  };
  const old = new Set(files.flatMap(({ before }) => declared(before).map(({ fingerprint }) => fingerprint)));
  return files.flatMap(({ path, before, after }) =>
    declared(after)
      .filter(({ fingerprint }) => !old.has(fingerprint))
      .flatMap((test) => {
        const { name, fullName, line, endLine } = test;
        const subtests = newSubtests(test, before?.text ?? "");
        return subtests.length > 0 ? subtests : [{ name, fullName, line, endLine }];
      })
      .map((test) => ({ ...test, file: path })),
  );
}

/** Tape reports a `t.test` under its own name alone, though it is declared as a part of its parent. */
function newSubtests(parent: ParsedTest, oldText: string): Omit<WrittenTest, "file">[] {
  return parent.node
    .text()
    .split("\n")
    .flatMap((text, offset) => {
      const [, title = "", name = ""] = SUBTEST.exec(text) ?? [];
      const line = parent.line + offset;
      return oldText.includes(title)
        ? []
        : { name, fullName: `${parent.fullName} > ${name}`, line, endLine: line };
    });
}

/** Takes a source file back to the base. A Rust file keeps the tests that it has at head. */
export function reversionOf({ path, before, after }: ChangedFile): Reversion {
  const [old, now] = path.endsWith(".rs") ? [before && parse(before), after && parse(after)] : [];
  return { path, text: old && now && graft(old.root, now.root) };
}
