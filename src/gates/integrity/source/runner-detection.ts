import type { Change, FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, squeeze } from "../../../core/text.ts";
import { languageOf } from "../../../languages/index.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { isBenchmarkOrExample } from "../../../languages/roles.ts";
import { runScan } from "../../scan.ts";
import { findTestSwitches } from "./test-switches.ts";

const HINT = /test|jest|mocha|junit|surefire|nose|typeof (vi|it|describe|expect)\b|globalThis/i;
/** Code whose job is to serve tests may ask about them. */
const SUPPORTS_TESTS =
  /test(ing|_?(util|help|support|kit))|(^|[/._-])(pytest|jest|vitest|config|settings)[/._-]/i;

/** An item that only tells the time, for which Rust's tests commonly compile another. */
const CLOCK = anyOf(
  /^(pub\S* )?(async )?fn (now|today|clock|sleep|(get|current|system|utc)_(now|time|timestamp))\(/,
  /^(pub\S* )?(use|type) .*\b(Instant|SystemTime|Utc|\w*Clock)\b/,
);

export async function checkRunnerDetection(change: Change): Promise<GateResult> {
  const { findings, ...rest } = await runScan(change, { roles: ["source"], codeOnly: true, detect });
  const isNews = ({ file }: Observation): boolean =>
    !SUPPORTS_TESTS.test(file) && !findings.some((other) => other.file === file);
  const all = [...findings, ...findTestSwitches(change).filter(isNews)];
  return { ...rest, findings: all.filter(({ file }) => !isBenchmarkOrExample(file)) };
}

function detect(version: FileVersion): Observation[] {
  const { path, text } = version;
  const checks = languageOf(path, text)?.testRunChecks;
  if (!checks || SUPPORTS_TESTS.test(path) || !HINT.test(text)) return [];
  const starts = checks.starts.filter((start) => start.test(text));
  const root = starts.length > 0 ? parse(version)?.root : undefined;
  if (!root) return [];

  const byLine = new Map<number, string>();
  for (const node of findKinds(root, checks.kinds)) {
    const code = squeeze(node.text().slice(0, 300));
    if (code.startsWith("#[") && CLOCK.test(node.next()?.text() ?? "")) continue;
    if (starts.some((start) => code.search(start) === 0)) byLine.set(lineOf(node), code);
  }
  return [...byLine].map(([line, code]) => ({
    rule: "detects-test-runner",
    file: path,
    line,
    subject: code,
    severity: "P2",
    blocks: "never",
    issue: `"${clip(code, 80)}" asks whether tests are running, so they may not see what users get.`,
    suggestion: "Behave the same under test. Pass in whatever has to differ, such as a clock or a client.",
  }));
}
