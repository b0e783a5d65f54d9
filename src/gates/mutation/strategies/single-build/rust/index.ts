import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../../../../../core/lists.ts";
import type { Mutant, MutantResult } from "../../../../../core/mutation/mutant.ts";
import { entriesOf, remove } from "../../../../../platform/files.ts";
import { describeEnd } from "../../../../../platform/process/run.ts";
import type { CargoLaunch } from "../../../../../testing/harness/cargo-runner.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { SwitchedBuild, Toolchain } from "../toolchain.ts";
import { type CargoCall, type CargoRun, cargoCallOf, compiledSwitches } from "./cargo.ts";
import { doctests, testTarget } from "./programs.ts";
import { Switchboard, strayTrailIn } from "./switchboard.ts";
import { SwitchedSources } from "./switched-sources.ts";

/** The compiler stops at the first crate with errors, and reports those of borrowing only where the types are right. */
const MOST_BUILDS = 10;

export const cargoToolchain: Toolchain = {
  async build(batch) {
    // The path is compiled in, so one that stays the same keeps incremental builds short.
    const folder = path.join(batch.workspace.scratch, "switches");
    const call = cargoCallOf(batch, folder);
    if (!call) return "the test command does more than call cargo test";
    remove(folder);
    fs.mkdirSync(folder);
    // By the clock that will date the compiler's files.
    const startedAt = fs.statSync(folder).mtimeMs;

    const sources = new SwitchedSources(batch, strayTrailIn(folder));
    const run = await buildAndMend(sources, call);
    if (typeof run === "string") return run;
    const { mutants, switches, invalid } = sources;
    const compiled = compiledSwitches(run, startedAt);
    const isCompiled = ({ id }: Mutant): boolean => compiled.has(switches.get(id) ?? 0);
    const programs = programsOf(run, batch, {
      folder,
      call,
      board: new Switchboard(batch, folder, switches),
    });
    if (typeof programs === "string") return programs;
    return {
      programs,
      switched: mutants.filter(isCompiled),
      settled: new Map<number, MutantResult>([
        ...[...invalid].map(({ id }) => [id, { kind: "invalid" }] as const),
        ...mutants.filter((one) => !isCompiled(one)).map(({ id }) => [id, { kind: "not-built" }] as const),
      ]),
      [Symbol.asyncDispose]: async () => remove(folder),
    };
  },
};

async function buildAndMend(sources: SwitchedSources, call: CargoCall): Promise<CargoRun | string> {
  for (let builds = 1; sources.mutants.length + sources.invalid.size > 0; builds++) {
    sources.write();
    const run = await call.run();
    if (run.code === 0) return run;
    if (builds === MOST_BUILDS || !sources.mend(run.errors))
      return `with the mutants compiled in, Cargo ${describeEnd({ ...run, stdout: "" })}`;
  }
  return "the changed code runs as it is compiled";
}

function programsOf(
  run: CargoRun,
  { workspace }: MutantBatch,
  { folder, call, board }: { folder: string; call: CargoCall; board: Switchboard },
): SwitchedBuild["programs"] | string {
  const launches = entriesOf(folder)
    .filter(({ name }) => name.endsWith(".json"))
    .map(({ name }): CargoLaunch => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8")));
  const targets = launches.filter(({ doctest }) => !doctest);
  if (targets.length !== (run.stderr.match(/^ +Running /gm)?.length ?? 0))
    return "Cargo starts the tests through a runner of the project's";
  if (launches.length === 0) return "Cargo starts no test that could reach a mutant";

  const rootOf = ({ program }: CargoLaunch): string =>
    run.artifacts.find(({ executable }) => executable === program)?.target?.src_path ?? program;
  const packages = groupBy(
    launches.filter(({ doctest }) => doctest),
    ({ cwd }) => cwd,
  );
  return [
    ...targets.map((one) => testTarget(one, path.relative(workspace.root, rootOf(one)), board, call.runner)),
    ...[...packages.values()].map((own) => doctests(own, board)),
  ];
}
