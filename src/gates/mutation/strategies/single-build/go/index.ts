// Go's single build: a test binary for each package, with every mutant in it.
import fs from "node:fs/promises";
import path from "node:path";
import type { Mutant, MutantResult } from "../../../../../core/mutation/mutant.ts";
import { describeEnd } from "../../../../../platform/process/run.ts";
import { TestSession } from "../../../../../testing/session.ts";
import { withoutCheckers } from "../../../../../testing/suites/checkers.ts";
import { runnerOf } from "../../../../../testing/suites/find.ts";
import { describeSuite } from "../../../../../testing/suites/suite.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { SwitchedBuild, Toolchain } from "../toolchain.ts";
import { readCommand } from "./command.ts";
import { GoTool, type Listing, type TestBinary } from "./go-tool.ts";
import { GoTestProgram, type ProgramContext } from "./program.ts";
import { SeparateBuilds } from "./separate-builds.ts";
import { SwitchedSources } from "./sources.ts";

/** Otherwise the compiler stops after ten. */
const ALL_ERRORS = "-gcflags=-e";

export const goToolchain: Toolchain = {
  async build(batch) {
    const { change, workspace, texts } = batch;
    const whole = withoutCheckers(batch.suite);
    const suite = (await runnerOf(whole)?.narrow?.(whole, texts, workspace.unconfined ?? workspace)) ?? whole;
    const command = readCommand(suite.adapt?.(workspace) ?? suite.script);
    if (!command) return `${describeSuite(suite)} does more than build and run tests`;

    const session = new TestSession(workspace, change.tree, suite);
    // The harness holds this path, so one that changed from run to run would keep the build cache from hitting.
    const folder = path.join(workspace.scratch, "go");
    const clear = async (): Promise<void> => {
      await session.edit(new Map());
      await fs.rm(folder, { recursive: true, force: true });
    };
    try {
      await fs.mkdir(folder);
      return {
        ...(await buildIn(folder, batch, new GoTool(batch, command), session)),
        [Symbol.asyncDispose]: clear,
      };
    } catch (error) {
      await clear();
      throw error;
    }
  },
};

async function buildIn(
  folder: string,
  batch: MutantBatch,
  go: GoTool,
  session: TestSession,
): Promise<Omit<SwitchedBuild, keyof AsyncDisposable>> {
  const listing = await go.list();
  const all = batch.lines.flat();
  const mutants = all.filter(({ file }) => listing.files.has(file));
  const settled = new Map<number, MutantResult>();
  for (const { id } of leftOutAmong(all, listing)) settled.set(id, { kind: "not-built" });
  if (mutants.length === 0) return { programs: [], switched: [], settled };

  const strayLog = path.join(folder, "strays.log");
  const testFiles = [...listing.files].filter((file) => file.endsWith("_test.go") && !file.startsWith("../"));
  const sources = await SwitchedSources.read(batch, mutants, testFiles, strayLog);
  const binaries = await buildWithoutCulprits(sources, go, session, folder);
  for (const { id } of sources.invalid) settled.set(id, { kind: "invalid" });

  const separate = new SeparateBuilds(batch, go, folder);
  const context: ProgramContext = {
    workspace: batch.workspace,
    folder,
    strayLog,
    // The race detector would sleep for a second at each exit. Only a test that runs `go` needs a build cache.
    env: { GORACE: "atexit_sleep_ms=0", ...(!listing.startsPrograms && { GOCACHE: "off" }) },
    fileOfTest: (dir, name) => sources.fileOfTest(dir, name),
    binaryWith: (mutant, dir) => separate.binaryWith(mutant, dir),
  };
  return {
    programs: binaries.map((binary) => new GoTestProgram(binary, context)),
    switched: mutants.filter((mutant) => !sources.invalid.has(mutant)),
    settled,
    aroundTrials: (mutant, decide) =>
      sources.lacksSwitch(mutant) ? separate.with(mutant, decide) : decide(),
  };
}

/** The mutants in files that no test run compiles. A test that starts programs may build a package that Go does not list. */
function leftOutAmong(mutants: readonly Mutant[], { files, startsPrograms }: Listing): Mutant[] {
  const packages = new Set([...files].map((file) => path.dirname(file)));
  return mutants.filter(
    ({ file }) => !files.has(file) && (!startsPrograms || packages.has(path.dirname(file))),
  );
}

/** A build that fails is repeated with every mutant traced, which finds all culprits in a package at once. */
async function buildWithoutCulprits(
  sources: SwitchedSources,
  go: GoTool,
  session: TestSession,
  folder: string,
): Promise<TestBinary[]> {
  for (;;) {
    await session.edit(sources.edits({ isTraced: false }));
    const { ending, binaries } = await go.build(folder);
    if (ending.code === 0) return binaries;
    await session.edit(sources.edits({ isTraced: true }));
    const { stdout, stderr } = (await go.build(folder, [ALL_ERRORS])).ending;
    if (!sources.removeCulprits(`${stdout}\n${stderr}`)) throw new Error(`go test ${describeEnd(ending)}`);
  }
}
