import path from "node:path";
import { linesOf } from "../../../core/text.ts";
import { NAME_SEPARATOR } from "../../../projects/shell-words.ts";
import { DOC_TEST, type ReportedTest, type RunnerReport } from "../runner.ts";

interface CargoMessage {
  reason: string;
  executable?: string | null;
  target?: { src_path: string };
  manifest_path?: string;
  features?: string[];
}

const SECTION = /^(?= +(?:Running .*\)|Doc-tests \S+)$)/m;
const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (\w*)/gm;
const IN_DOCUMENTATION = /^(\S+) - (.*?) ?\(line (\d+)\)/;
const isMessage = (line: string): boolean => line.startsWith('{"reason":');

/**
 * Reads Cargo's JSON messages and the text of Rust's test harness, whose own JSON needs a nightly compiler.
 * Each test's owner is the root file of its crate.
 */
export function readLibtest(report: string): RunnerReport {
  const lines = linesOf(report);
  const built = lines.findIndex((line) => line.startsWith('{"reason":"build-finished"'));
  const messages = lines
    .slice(0, built + 1)
    .filter(isMessage)
    .map((line) => JSON.parse(line) as CargoMessage);
  const roots = new Map(
    messages.map(({ executable, target }) => [path.basename(executable ?? ""), target?.src_path]),
  );
  const log = lines.filter((line) => !isMessage(line)).join("\n");
  const sections = log.split(SECTION).map((text) => {
    const program = /^ +Running .*\((.+)\)$/m.exec(text)?.[1];
    return readSection(text, program && roots.get(path.basename(program)));
  });
  return {
    tests: sections.flatMap(({ tests }) => tests),
    crashed: built < 0 || sections.some(({ crashed }) => crashed),
    buildFailed: lines[built]?.includes('"success":false'),
    crates: messages.flatMap(({ manifest_path, features }) =>
      manifest_path && features ? { dir: path.dirname(manifest_path), features } : [],
    ),
    log,
  };
}

/** What one test program printed. */
function readSection(text: string, owner: string | undefined): RunnerReport {
  const hasEnded = /^test result: /m.test(text);
  // A child process can print into the middle of a test's line, so the closing list says which failed.
  const listed = /^failures:\n((?: {4}.+\n)+)\ntest result: /m.exec(text)?.[1] ?? "";
  const failed = new Set(linesOf(listed).map((line) => line.trim()));
  const [progress = ""] = text.split(/^failures:$/m);
  const words = new Map([...progress.matchAll(RESULT)].map(([, title = "", word]) => [title, word]));
  const tests = [...new Set([...words.keys(), ...failed])].flatMap((title): ReportedTest[] => {
    const word = words.get(title);
    const test = identify(title, owner);
    if (failed.has(title) || word === "FAILED")
      return [{ ...test, status: "failed", message: printedBy(title, text) }];
    if (word === "ignored") return [{ ...test, status: "skipped" }];
    return hasEnded || word === "ok" ? [{ ...test, status: "passed" }] : [];
  });
  const hasDied = /^error: (doc)?test failed/m.test(text) && failed.size === 0;
  return { tests, crashed: hasDied || (/^running \d+ test/m.test(text) && !hasEnded) };
}

/** A doc test's title holds its line, which any edit above it would change. */
function identify(title: string, owner: string | undefined): Omit<ReportedTest, "status"> {
  const [, file, item = "", line] = IN_DOCUMENTATION.exec(title) ?? [];
  if (!file) return { owner, name: title.replaceAll("::", NAME_SEPARATOR) };
  return { file, line: Number(line), name: `${item} ${DOC_TEST}`.trim() };
}

function printedBy(title: string, text: string): string | undefined {
  const [printed] =
    text.split(`---- ${title} stdout ----\n`)[1]?.split(/^(?:---- .* ----|failures:)$/m) ?? [];
  // The thread's number differs from run to run.
  return printed?.replace(/^note: run with `RUST_BACKTRACE.*/m, "").replace(/ \(\d+\)(?= panicked)/g, "");
}
