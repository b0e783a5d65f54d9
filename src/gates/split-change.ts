import { posix } from "node:path";
import type { Change, ChangedFile, FileVersion, TreeId } from "../core/change.ts";
import { anyOf } from "../core/patterns.ts";
import { withDoctestsOf } from "../languages/doctests.ts";
import { effectsOf } from "../languages/effects.ts";
import { parse, parseText } from "../languages/parse.ts";
import { roleOf } from "../languages/roles.ts";
import { graft } from "../languages/rust/graft.ts";
import type { ParsedTest } from "../languages/tests/dialect.ts";
import { testsIn } from "../languages/tests/index.ts";
import { type Reversion, revertIn } from "../platform/git/compose.ts";
import type { Repository } from "../platform/git/repository.ts";

/** A change's files, as what is tested and what tests it. Manifests and tools' settings are neither. */
export interface SplitChange {
  source: ChangedFile[];
  /** Tests, their helpers and their fixtures. */
  tests: ChangedFile[];
}

export interface WrittenTest extends Pick<ParsedTest, "name" | "fullName" | "line" | "endLine"> {
  file: string;
  /** Its file had a test of this name before. */
  isRewrite: boolean;
}

type SourceText = Pick<FileVersion, "path" | "text">;

const SERVES_TESTS = anyOf(
  /(^|\/)(tests?|__tests__|spec|test[_-]?(utils?|helpers?|support|libs?|kit|common))\//i,
  /(^|\/)(conftest\.py|(\w+_)?tests?\.rs|(setupTests|test[_-]?(utils?|helpers?))\.\w+)$/i,
  /(^|\/)((jest|vitest|mocha|tests?)[._-]setup\.\w+|[^/]+\.(golden|expected|approved)(\.\w+)?)$/i,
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
        const isRewrite = declared(before).some((other) => other.fullName === fullName);
        return subtests.length > 0 ? subtests : [{ name, fullName, line, endLine, isRewrite }];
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
        : { name, fullName: `${parent.fullName} > ${name}`, line, endLine: line, isRewrite: false };
    });
}

/** The tree that has the head's tests and settings, and the base's source. */
export function withOldSource(repository: Repository, change: Change): Promise<TreeId> {
  return revertIn(repository, change, splitChange(change).source.map(reversionOf));
}

/** Takes a source file back to the base, but for the tests within it. */
function reversionOf({ path, before, after }: ChangedFile): Reversion {
  return { path, text: before && after && withInlineTestsOf(before, after) };
}

/**
 * One version of a source file with another's doctests and Rust tests. Undefined where that alters nothing.
 */
export function withInlineTestsOf(code: SourceText, tests: SourceText): string | undefined {
  const isRust = code.path.endsWith(".rs");
  if (!isRust && !(code.path.endsWith(".py") && tests.text.includes(">>>"))) return undefined;
  const [own, other] = [parseText(code.path, code.text), parseText(tests.path, tests.text)];
  if (!own || !other) return undefined;
  const text = withDoctestsOf(own, other);
  const documented = isRust && parseText(code.path, text);
  if (documented) return graft(documented.root, other.root);
  return text === code.text ? undefined : text;
}
