import path from "node:path";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { clip, linesOf } from "../../core/text.ts";
import { parentsOf, statOf } from "../../platform/files.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { describeEnd } from "../../platform/process/run.ts";
import { runConfined } from "../../workspace/sandbox/index.ts";
import { staysInside } from "../../workspace/sandbox/throwaway.ts";
import type { Workspaces } from "../../workspace/workspace.ts";
import { saysBuildFailed } from "../suites/output.ts";
import { withoutRoot } from "../suites/paths.ts";
import type { Probe } from "./probe.ts";

const TIMEOUT_MS = 60_000;
const LINES_KEPT = 30;
const LONGEST_NAME = 200;

/** The part of a gate's context that probes need. They run on `head`. */
export interface ProbeContext {
  repository: Repository;
  head: Tree;
  workspaces: Workspaces;
}

/** One run of a probe. */
export type ProbeAttempt =
  | { kind: "passed" }
  /** By an assertion, or by the failure that the probe names. */
  | { kind: "failed"; output: string }
  /** It was refused, did not load, crashed or ran out of time. */
  | { kind: "inconclusive"; reason: string }
  /** There is no working sandbox, so it did not run. `reason` has the remedy. */
  | { kind: "unavailable"; reason: string };

/** Runs a probe once, in the sandbox. `edits` replace files of the tree for this run. */
export async function attemptProbe(
  probe: Probe,
  context: ProbeContext,
  edits: Record<string, string> = {},
): Promise<ProbeAttempt> {
  await using workspace = await context.workspaces.acquire({ tree: context.head.id });
  const files = Object.fromEntries(
    Object.entries(probe.files).map(([file, text]) => [file.replace(/^\.\//, ""), text]),
  );
  const refusal = refusalOf(Object.keys(files), workspace.root);
  if (refusal) return { kind: "inconclusive", reason: `It was not run: ${refusal}.` };
  if (probe.command.some((word) => word.includes("\0"))) {
    return { kind: "inconclusive", reason: "It was not run: its command holds a NUL character." };
  }
  const job = { command: probe.command, files: { ...files, ...edits }, timeoutMs: TIMEOUT_MS };
  const run = await runConfined(workspace, context.repository.root, job);
  if (run.kind === "unavailable") return run;

  const { end, code, stdout, stderr } = run.result;
  if (code === 0) return { kind: "passed" };
  const output = withoutRoot(`${stdout}\n${stderr}`, workspace.root);
  if (end === "exited" && failedAsMeant(output, probe.failure))
    return { kind: "failed", output: outputTail(output) };
  const how = describeEnd({ ...run.result, stdout: "", stderr: "" });
  return {
    kind: "inconclusive",
    reason: `It ${how}, and not by a failed check.\n${outputTail(output)}`.trim(),
  };
}

function refusalOf(files: readonly string[], root: string): string | undefined {
  for (const file of files) {
    const name = JSON.stringify(clip(file, 80));
    if (Buffer.byteLength(file) > LONGEST_NAME || !staysInside(root, file)) {
      return `${name} is not a plain path inside the workspace`;
    }
    if (statOf(path.join(root, file))) return `${name} would overwrite a file of the project`;
    if (parentsOf(file).some((folder) => files.includes(folder))) return `${name} lies inside another file`;
  }
  return undefined;
}

function outputTail(output: string): string {
  const lines = linesOf(maskSecrets(output)).filter(
    (line) => line.trim() && !/\bat .*\bnode:|\(node:/.test(line),
  );
  return lines
    .slice(-LINES_KEPT)
    .map((line) => clip(line, 200))
    .join("\n");
}

const FAILED_TO_LOAD = [
  /\b(ERR_(MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|REQUIRE_ESM)|Cannot find (module|package))\b/,
  /\b(ModuleNotFoundError|ImportError|IndentationError|LoadError|ClassNotFoundException)\b/,
  // JSON.parse throws a SyntaxError too, in code that has loaded.
  /\bSyntaxError\b(?!.*JSON)/,
  /\b(require|module|exports|describe|it|test|expect|assert) is not defined\b/,
  /\bERROR collecting\b|\bTest suite failed to run\b|\bFailed Suites \d|\[setup failed\]|\bPHP Parse error\b/,
];

const ASSERTIONS = [
  /\bAssertion(Failed)?Error\b|\bERR_ASSERTION\b/,
  /^E\s+(assert |Failed: DID NOT RAISE)|^FAILED .* - assert /m,
  /^\s*(Error: )?expect\(.*\)\.\w+/m,
  /^\s+\S+_test\.go:\d+: /m,
  /\bassertion (`.*` )?failed\b|\bAssertion .* failed\b/,
  /\bFailed asserting that\b|\bExpectationNotMetError\b|^\s+expected:? .*\n\s+got:|^\s*(\d+\) )?Failure:$/m,
];

/** Words that any failure prints name none. */
const VAGUE = /^\W*(error|exception|fail(ed|ure)?|traceback|.{0,4})\W*$/i;

/** Whether a failed run's output shows a failed assertion or the `named` failure, in code that loaded. */
function failedAsMeant(output: string, named?: string | null): boolean {
  if (saysBuildFailed(output) || FAILED_TO_LOAD.some((sign) => sign.test(output))) return false;
  if (ASSERTIONS.some((sign) => sign.test(output))) return true;
  return typeof named === "string" && !VAGUE.test(named) && output.includes(named.trim());
}
