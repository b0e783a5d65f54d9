import { CONFIG_FILES } from "../../config/config.ts";
import { NO_SMOKE_COMMAND } from "../../config/unconfigured.ts";
import type { Observation } from "../../core/finding.ts";
import { faulted, skipped } from "../../core/gates.ts";
import { linesOf } from "../../core/text.ts";
import { type Command, describeEnd, type RunResult } from "../../platform/process/run.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import { buildsIn } from "../../projects/built-packages.ts";
import { readPackages } from "../../projects/npm-packages.ts";
import { missingCommandIn } from "../../testing/suites/output.ts";
import { withoutRoot } from "../../testing/suites/paths.ts";
import { findStaleBuilds } from "../../workspace/builds/own-output.ts";
import { withBuilds } from "../../workspace/builds/rebuild.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Gate } from "../gate.ts";

const LINES_SHOWN = 20;

/** Runs the project's smoke command on the change and then, if asked to, cases that a model writes. */
export const smoke: Gate = async (change, context) => {
  const own = await runCommand(change, context);
  if (!context.config.smoke.generate || own.findings.length > 0 || own.faults) return own;
  await context.tests.takeTurn();
  const { runGeneratedCases } = await import("./generate.ts");
  const generated = await runGeneratedCases(change, context);
  if (own.skipped) return generated;
  if (generated.skipped) return own;
  return {
    ...generated,
    gaps: [...(own.gaps ?? []), ...(generated.gaps ?? [])],
    summary: [own.summary, generated.summary].filter(Boolean).join(", ") || undefined,
  };
};

const runCommand: Gate = async (change, context) => {
  const { command, timeout } = context.config.smoke;
  if (!command) return skipped(NO_SMOKE_COMMAND);
  const title = `"${typeof command === "string" ? command : command.join(" ")}"`;
  await context.tests.takeTurn();
  context.progress(`running ${title}`);

  const builds = buildsIn(await readPackages(context.head), await context.head.paths())();

  await using workspace = await context.workspaces.acquire({ tree: change.tree });
  const result = await runOnBuilds(command, builds, workspace, timeout * 1000);
  if (result.code === 0)
    return { findings: [], gaps: findStaleBuilds(builds, change, workspace), summary: title };
  const output = withoutRoot(`${result.stdout}\n${result.stderr}`, workspace.root).trim();
  const missing = missingCommandIn(result.code, output);
  if (missing) {
    const gap = `${title} needs ${missing}, which is not installed. Install it, or correct smoke.command.`;
    return { findings: [], gaps: [gap], provisional: true };
  }
  if (result.end === "exited" || result.end === "signalled") {
    const [file = "proofmark.yaml"] = (await context.head.readAll(CONFIG_FILES)).keys();
    return { findings: [failure(file, title, result, output)], provisional: true };
  }
  return faulted(`${title} ${describeEnd(result)}. Check smoke.command and smoke.timeout.`);
};

async function runOnBuilds(
  command: Command,
  builds: readonly PackageBuild[],
  workspace: Workspace,
  timeoutMs: number,
): Promise<RunResult> {
  return withBuilds(builds, workspace, {
    attempt: async (failedBuild) => failedBuild ?? workspace.run(command, { timeoutMs }),
    complaints: ({ code, stdout, stderr }) => (code === 0 ? "" : `${stdout}\n${stderr}`),
    timeoutMs,
    wantsProducts: true,
  });
}

function failure(file: string, title: string, { code }: RunResult, output: string): Observation {
  return {
    rule: "smoke-failed",
    file,
    line: 0,
    severity: "P1",
    blocks: "always",
    subject: title,
    issue: `The smoke command ${title} ${code === null ? "crashed" : `exited with code ${code}`}.`,
    suggestion: "Run it yourself, and fix what it finds.",
    detail: linesOf(output).slice(-LINES_SHOWN).join("\n") || undefined,
  };
}
