import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { Repository } from "../../src/platform/git/repository.ts";
import { Tree } from "../../src/platform/git/tree.ts";
import { hasFailed, hasRun } from "../../src/testing/runners/runner.ts";
import { findSuites } from "../../src/testing/suites/find.ts";
import { runSuite } from "../../src/testing/suites/run.ts";
import { openWorkspaces } from "../../src/workspace/index.ts";
import { checkoutRoot, project } from "./project.js";
import { testWith } from "./tools.js";

const { MODE } = import.meta.env;
const LIVE_TIMEOUT_MS = 400_000;

/** `testWith`, for cases that are too heavy for every test run. */
export function liveWith(...programs) {
  return ["record", "live"].includes(MODE) ? testWith(...programs) : () => undefined;
}

/**
 * The tests that every runner has: its reader on a recorded report, and the real tool through the gate.
 * The real runs happen under `npx vitest run --mode live`; `--mode record` also writes test/fixtures/runners/<name>/.
 *
 * @param runner the registered runner
 * @param sample.files a project whose tests pass
 * @param sample.fault the files that make one test fail
 * @param sample.finds where the gate then points, as "file:line"
 * @param sample.results what the faulty project's report holds, as "status name"
 * @param sample.selects pairs of a selection and the names of the tests that it runs in the faulty project
 * @param sample.unbuildable the files that keep it from compiling
 * @param sample.needs programs on PATH that the real runs need
 * @param sample.prepare installs what the project needs
 * @param sample.isLight the real runs are quick enough for every test run
 */
export function testRunner(runner, sample) {
  const { files, fault, finds, results, selects = [], unbuildable, needs = [], prepare, isLight } = sample;
  const live = isLight ? testWith(...needs) : liveWith(...needs);

  const passesThenBlocks = async () => {
    const repo = project({ "notes.txt": "" }).write(files);
    prepare?.(repo);
    const clean = (await repo.judge({ only: ["tests"] })).row("tests");
    expect(clean.result, JSON.stringify(clean)).toBe("PASS");

    repo.commit().write(fault);
    const verdict = await recording(runner, () => repo.judge({ only: ["tests"] }));
    const found = verdict.of("tests").map(({ rule, file, line }) => `${rule} ${file}:${line}`);
    expect(found, JSON.stringify([verdict.row("tests"), verdict.of("tests")])).toEqual([
      `introduced ${finds}`,
    ]);

    for (const [selection, names] of selects) {
      const run = await runIn(repo, selection);
      expect(
        run.tests.filter(hasRun).map(({ name }) => name),
        run.output,
      ).toEqual(names);
      expect(run).toMatchObject({ crashed: false, buildFailed: false });
    }
    if (unbuildable) {
      const run = await runIn(repo.write(unbuildable), {});
      expect(run.buildFailed, run.output).toBe(true);
      expect(run.crashed || run.tests.some(hasFailed)).toBe(true);
    }
  };
  live(
    `${runner.name} passes a sound project, and blocks a failure at its line`,
    passesThenBlocks,
    LIVE_TIMEOUT_MS,
  );

  test(`${runner.name}'s recorded report is read`, async () => {
    const { report, output } = JSON.parse(fs.readFileSync(fixtureOf(runner), "utf8"));
    const { tests, crashed = false } = await runner.read(report, output);
    expect(tests.map(({ status, name }) => `${status} ${name}`).sort()).toEqual([...results].sort());
    expect(crashed).toBe(false);
  });

  test(`${runner.name}'s reader takes nonsense for no clean run`, async () => {
    const read = async () => runner.read("Segmentation fault\n", "");
    expect(await read().catch(() => ({ crashed: true }))).toMatchObject({ crashed: true });
  });
}

/** Runs the first suite of the project as it stands. */
export async function runIn(repo, selection) {
  repo.git("add", "--all");
  const repository = await Repository.open(repo.root);
  const tree = repo.git("write-tree");
  const [suite] = await findSuites(new Tree(repository, tree), { env: {} });
  const settings = { include: [], memoryMb: 4096, secretNames: [], signal: new AbortController().signal };
  await using workspace = await openWorkspaces(repository, settings).acquire({ tree });
  return await runSuite(workspace, suite, { ...selection, timeoutMs: LIVE_TIMEOUT_MS });
}

function fixtureOf(runner) {
  return path.join(checkoutRoot, "test/fixtures/runners", runner.name.replace(":", "-"), "faulty.json");
}

/** In record mode, keeps the first report that the runner reads during `judge`, which is that of the head. */
async function recording(runner, judge) {
  if (MODE !== "record") return judge();
  const { read } = runner;
  let first;
  runner.read = (report, output) => {
    first ??= { report, output };
    return read(report, output);
  };
  const verdict = await judge().finally(() => Object.assign(runner, { read }));
  if (!first) throw new Error(`${runner.name} did not run: ${JSON.stringify(verdict.row("tests"))}`);
  const text = JSON.stringify(first, null, 2)
    // Java's reports list the system's properties.
    .replace(/<properties>.*?<\/properties>/g, "")
    .replace(/ hostname=\\".*?\\"/g, "")
    .replace(/\/[\w./-]*\/proofmark\/workspaces\/[^/]+\/[^/]+/g, "/workspace")
    .replace(/\/[\w./-]*\/node_modules\//g, "/project/node_modules/")
    .replaceAll(process.env.TEST_SANDBOX, "/sandbox")
    .replaceAll(`${os.homedir()}/`, "/home/user/");
  fs.mkdirSync(path.dirname(fixtureOf(runner)), { recursive: true });
  fs.writeFileSync(fixtureOf(runner), `${text}\n`);
  return verdict;
}
