import { linesOf } from "../../../core/text.ts";
import { NAME_SEPARATOR } from "../../../projects/shell-words.ts";
import type { ReportedTest, RunnerReport } from "../runner.ts";

interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  /** In seconds. */
  Elapsed?: number;
  ImportPath?: string;
  FailedBuild?: string;
}

/** What became of a test, or of a package as a whole. */
interface TestLog {
  /** The last action, other than printing. */
  state: string;
  printed: string;
  failedBuild?: string;
  ms?: number;
}

const STATUSES: Record<string, ReportedTest["status"]> = { pass: "passed", skip: "skipped" };
const FRAMING = /^\s*(=== [A-Z]+ |--- [A-Z]+: |(FAIL|PASS)$|FAIL\t\S+\t[\d.]+s$).*\n/gm;
const PANIC = /^(panic|fatal error): /m;
const NOT_BUILT = /^FAIL\s.*\[(build|setup) failed\]/m;
const WHOLE = "";

/** Reads `go test -json`. Each test's owner is its package. */
export function readGoJson(report: string): RunnerReport {
  // Before Go 1.24, a failed build is told in plain text among the events.
  const lines = linesOf(report);
  const events = lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line) as GoEvent);
  const plain = lines.filter((line) => !line.startsWith("{")).join("\n");
  const packages = [...logsOf(events)];
  const failedBuilds = new Set(packages.flatMap(([, logs]) => logs.get(WHOLE)?.failedBuild ?? []));
  const results = packages.flatMap(([owner, logs]) => resultsOf(logs).map((test) => ({ ...test, owner })));
  const isUnexplained = ({ state, printed, failedBuild }: TestLog): boolean =>
    !["pass", "skip", "fail"].includes(state) || (!failedBuild && NOT_BUILT.test(printed));
  return {
    tests: [...results, ...[...failedBuilds].map((target) => buildFailure(target, events))],
    crashed:
      events.length === 0 ||
      NOT_BUILT.test(plain) ||
      packages.some(([, logs]) => isUnexplained(logOf(logs, WHOLE))),
    buildFailed: failedBuilds.size > 0 || NOT_BUILT.test(plain),
    log: plain + events.map(({ Output = "" }) => Output).join(""),
  };
}

function logOf(logs: Map<string, TestLog>, test: string): TestLog {
  const log = logs.get(test) ?? { state: "start", printed: "" };
  logs.set(test, log);
  return log;
}

/** By package, then by test. */
function logsOf(events: readonly GoEvent[]): Map<string, Map<string, TestLog>> {
  const packages = new Map<string, Map<string, TestLog>>();
  for (const { Action, Package, Test = WHOLE, Output, Elapsed, FailedBuild } of events) {
    if (!Package) continue;
    const logs = packages.get(Package) ?? new Map<string, TestLog>();
    packages.set(Package, logs);
    const log = logOf(logs, Test);
    log.printed += Output ?? "";
    if (Elapsed !== undefined) log.ms = Elapsed * 1000;
    log.failedBuild ??= FailedBuild;
    // Under -count, a test that failed once has failed.
    if (!["output", "attr", "artifacts"].includes(Action) && log.state !== "fail") log.state = Action;
  }
  return packages;
}

function resultsOf(logs: Map<string, TestLog>): ReportedTest[] {
  const whole = logOf(logs, WHOLE);
  const tests = [...logs].filter(([name]) => name !== WHOLE);
  // A test that never ended took the process down, unless another is known to have.
  const hasCulprit = tests.some(([, { state, printed }]) => state === "fail" && PANIC.test(printed));
  const blamed = whole.state === "fail" && !hasCulprit ? ["fail", "run", "cont"] : ["fail"];
  const failed = tests.filter(([, { state }]) => blamed.includes(state)).map(([name]) => name);

  const results = tests.flatMap(([test, { state, ms }]): ReportedTest[] => {
    const name = test.replaceAll("/", NAME_SEPARATOR);
    const status = STATUSES[state];
    if (status) return [{ name, status, ms }];
    const isOnlyRepeating = failed.some((other) => other.startsWith(`${test}/`));
    if (!failed.includes(test) || isOnlyRepeating) return [];
    const lineage = tests.filter(([other]) => `${test}/`.startsWith(`${other}/`)).reverse();
    const message = lineage.map(([, { printed }]) => printed.replace(FRAMING, "")).join("");
    return [{ name, status: "failed", message, ms, fatal: state !== "fail" || PANIC.test(message) }];
  });
  // The test program's last word is "PASS", unless something called os.Exit(0) first.
  const hasAllResults = tests.length > 0 && results.length === tests.length;
  if (
    whole.state === "pass" &&
    !hasAllResults &&
    !/PASS$|\[no test files\]|^coverage: |\tcoverage: /m.test(whole.printed)
  ) {
    // A TestMain may leave early on purpose, as when a service is missing, and then says so.
    const status = /\bskip/i.test(whole.printed) ? "skipped" : "broken";
    return [
      ...results,
      { name: "", status, message: "The test program exited before it had run its tests." },
    ];
  }
  const failedOutsideTests = whole.state === "fail" && failed.length === 0 && !NOT_BUILT.test(whole.printed);
  if (!failedOutsideTests) return results;
  return [...results, { name: "", status: "broken", message: whole.printed.replace(FRAMING, "") }];
}

function buildFailure(target: string, events: readonly GoEvent[]): ReportedTest {
  const message = events
    .flatMap(({ ImportPath, Output = "" }) => (ImportPath === target ? Output : []))
    .join("");
  const file = /^(\S+\.go):\d+/m.exec(message)?.[1];
  return { file, name: file ? "" : target, status: "broken", message };
}
