import path from "node:path";
import type { Observation } from "../../core/finding.ts";
import { clip, count, listSome } from "../../core/text.ts";
import { roleOf } from "../../languages/roles.ts";
import type { TestResult } from "../../testing/runners/runner.ts";
import { describeSuite, type Suite } from "../../testing/suites/suite.ts";
import type { InstallError } from "../../workspace/workspace.ts";
import type { GateInput } from "../gate.ts";
import { type ClassifiedFailure, type FailureRule, isWholeSuite, normalizedMessage } from "./classify.ts";
import type { NeededFiles } from "./ignored-files.ts";

interface FindingLocation {
  file: string;
  line: number;
}

const POLICY: Record<FailureRule, Pick<Observation, "severity" | "blocks" | "suggestion">> = {
  introduced: {
    severity: "P1",
    blocks: "always",
    suggestion: "Fix the code, or update the test if the new behaviour is intended.",
  },
  "pre-existing": { severity: "P3", blocks: "never", suggestion: "Fix it in a change of its own." },
  flaky: {
    severity: "P2",
    blocks: "never",
    suggestion: "Look for what varies between runs: time, order, randomness or shared state.",
  },
  inconclusive: { severity: "P2", blocks: "never", suggestion: "Fix the failure and run again." },
};

const AUTHORSHIP: Record<string, string> = {
  generated: "generated",
  minified: "generated",
  vendored: "third-party",
};
const FILE_AND_LINE = /([^\s():'"]+\.\w+):(\d+)/g;
const FOREIGN_FRAME = /^\s*at .*(node:|node_modules|<anonymous>\)?$|\(index \d+\)$)/;
const NODE_VERSION = /^Node\.js v\d/;
const DETAIL_LINES = 40;
const DETAIL_LENGTH = 4000;

export async function describeFailures(
  rulings: readonly ClassifiedFailure[],
  suite: Suite,
  gate: GateInput,
): Promise<Observation[]> {
  const paths = await gate.context.head.paths();
  const fallback = await placeOfScript(suite, gate);
  const placed = rulings.map((ruling) => ({
    ruling,
    place: placeOf(ruling.failure, suite, paths) ?? fallback,
  }));
  const texts = await gate.context.head.readAll(placed.map(({ place }) => place.file));
  return placed.map(({ ruling, place }) => ({
    rule: ruling.rule,
    ...POLICY[ruling.rule],
    suggestion: suggestionFor(ruling),
    ...place,
    issue: issueOf(ruling, suite, AUTHORSHIP[roleOf(place.file, texts.get(place.file))]),
    detail: detailOf(ruling.failure),
    subject: ruling.failure.id,
  }));
}

/** A blocking finding about a suite as a whole. */
export async function suiteFinding(
  suite: Suite,
  gate: GateInput,
  issue: string,
  suggestion: string,
): Promise<Observation> {
  const place = await placeOfScript(suite, gate);
  return {
    rule: "introduced",
    ...POLICY.introduced,
    ...place,
    issue,
    suggestion,
    subject: describeSuite(suite),
  };
}

/** The change needs files that git ignores. */
export async function describeUncommitted(
  { affected, uncommitted }: NeededFiles,
  suite: Suite,
  gate: GateInput,
): Promise<Observation[]> {
  const files = listSome(uncommitted);
  const evidence = `because it needs ${files}, which git ignores. Your checkout has that code, but the commit would lack it`;
  const rulings = affected
    .slice(0, 1)
    .map((failure): ClassifiedFailure => ({ failure, rule: "introduced", evidence }));
  const suggestion = `Take ${files} out of .gitignore, or commit it with "git add --force".`;
  return (await describeFailures(rulings, suite, gate)).map((finding) => ({ ...finding, suggestion }));
}

/** The change's dependencies cannot be installed, and the base's can. */
export function describeUninstallable({ message, remedy, failure }: InstallError): Observation {
  const { file, output } = failure;
  return {
    rule: "not-installable",
    ...POLICY.introduced,
    file,
    line: 0,
    issue: message,
    suggestion: remedy,
    detail: output,
    subject: file,
  };
}

function suggestionFor({ rule, failure }: ClassifiedFailure): Observation["suggestion"] {
  return (rule === "pre-existing" && installRemedy(failure)) || POLICY[rule].suggestion;
}

function issueOf(
  { failure, rule, doubt, evidence, before, unrun }: ClassifiedFailure,
  suite: Suite,
  authorship: string | undefined,
): string {
  const fails = describeFailure(failure, suite);
  switch (rule) {
    case "introduced": {
      if (evidence) return `${fails}, ${evidence}.`;
      const comparison = before ? "; it passes without this change" : ", which is new with this change";
      return `${fails}${comparison}.${unrun ? ` It kept at least ${count(unrun, "test")} from running.` : ""}`;
    }
    case "pre-existing": {
      const differently =
        before && normalizedMessage(before) !== normalizedMessage(failure)
          ? ", though with another message"
          : "";
      const origin = authorship ? ` It is in ${authorship} code.` : "";
      return `${fails}, as it does without this change${differently}.${origin}`;
    }
    case "flaky":
      return `${fails} only sometimes: it passed when it ran again.`;
    case "inconclusive":
      return `${fails}, but ${doubt}.`;
  }
}

function describeFailure(failure: TestResult, suite: Suite): string {
  if (isWholeSuite(failure)) return `The command ${describeSuite(suite)} fails`;
  if (failure.isStep) return `The step "${clip(failure.name, 200)}" of ${describeSuite(suite)} fails`;
  return failure.name ? `The test "${clip(failure.name, 200)}" fails` : `${failure.file} fails to run`;
}

/** The failing line of the test's file, by the stack trace or else by the runner's word. */
function placeOf(failure: TestResult, suite: Suite, paths: ReadonlySet<string>): FindingLocation | undefined {
  const mentioned = [...(failure.message ?? "").matchAll(FILE_AND_LINE)].flatMap(([, name = "", line]) => {
    // Go and Java write only the name of the test's file.
    if (failure.file?.endsWith(`/${name}`)) return { file: failure.file, line: Number(line) };
    // Tape writes a path from the working folder as if that were the root of the disk.
    const file = [name, path.posix.join(suite.dir, name)].find((candidate) => paths.has(candidate));
    return file ? { file, line: Number(line) } : [];
  });
  if (failure.file && paths.has(failure.file)) {
    const declared = { file: failure.file, line: failure.name ? (failure.line ?? 0) : 0 };
    return mentioned.find(({ file }) => file === failure.file) ?? declared;
  }
  return mentioned.find(({ file }) => roleOf(file) === "test") ?? mentioned[0];
}

async function placeOfScript({ definedIn }: Suite, { change, context }: GateInput): Promise<FindingLocation> {
  if (!definedIn) return { file: change.files[0]?.path ?? "", line: 0 };
  const lines = (await context.head.read(definedIn))?.split("\n") ?? [];
  return { file: definedIn, line: lines.findIndex((line) => /"test"\s*:\s*"/.test(line)) + 1 };
}

function detailOf({ message }: TestResult): string | undefined {
  const lines = message?.split("\n").filter((line) => !FOREIGN_FRAME.test(line) && !NODE_VERSION.test(line));
  return lines && clip(withoutRepeatedLines(lines).slice(0, DETAIL_LINES).join("\n").trim(), DETAIL_LENGTH);
}

/** pytest gives its explanation twice: on its own, and again in the traceback, after "E". */
function withoutRepeatedLines(lines: readonly string[]): string[] {
  const said = new Set(lines.map((line) => line.trim()));
  return lines.filter((line) => !(/^E( {3}|$)/.test(line) && said.has(line.slice(1).trim())));
}

/** A name with a dot may be a generated file of the project's own. */
const NO_MODULE = /\bModuleNotFoundError: No module named '(\w+)'/;

/** What to do about an old failure that comes from the environment, and not from the code. */
export function installRemedy({ message = "" }: TestResult): string | undefined {
  const name = NO_MODULE.exec(message)?.[1];
  return (
    name &&
    `Python cannot find "${name}". Install the project and its test dependencies, or activate the virtual environment that has them.`
  );
}
