// Maven builds once. After that javac and the tests run in JVMs of our own, whose side is in harness/java/.
import path from "node:path";
import { groupBy } from "../../../../../core/lists.ts";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { filesBelow, isInside } from "../../../../../platform/files.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { SwitchedBuild, Toolchain } from "../toolchain.ts";
import { compilationOf, MutantCompiler } from "./compiler.ts";
import { compileHarness, IdleJvms } from "./jvm.ts";
import { buildWithMaven, type MavenBuild } from "./maven-build.ts";
import { ModuleTests } from "./module-tests.ts";

export const mavenToolchain: Toolchain = {
  async build(batch) {
    const mutants = batch.lines.flat().filter(({ file }) => file.endsWith(".java"));
    if (mutants.length === 0) return "only Java's mutants can be compiled in together";
    const build = await buildWithMaven(batch);
    if (typeof build === "string") return build;
    return loadsOwnJar(build)
      ? "the tests load a jar that the build makes"
      : addMutants(batch, build, mutants);
  },
};

async function addMutants(
  batch: MutantBatch,
  build: MavenBuild,
  mutants: readonly Mutant[],
): Promise<SwitchedBuild> {
  const { compilations } = build;
  const groups = groupBy(mutants, ({ file }) =>
    compilationOf(path.join(batch.workspace.root, file), compilations),
  );
  const outputs = [...groups.keys()].map((compilation) => compilation?.output);
  const reaching = build.modules.filter(({ fork }) =>
    fork.classPath.some((entry) => outputs.includes(entry)),
  );
  const { fork } = reaching[0] ?? build.modules[0];

  await using compiler = new MutantCompiler(
    batch,
    compilations,
    fork.java,
    await compileHarness(batch, fork),
  );
  const { switched, overlays, settled } = compiler;
  for (const [compilation, own] of groups) if (compilation) await compiler.add(compilation, own);
  for (const { id } of withoutClasses(groups.get(undefined) ?? [], build))
    settled.set(id, { kind: "not-built" });

  const idle = new IdleJvms();
  const programs: ModuleTests[] = [];
  for (const module of reaching)
    programs.push(
      new ModuleTests(batch, {
        ...module,
        overlays,
        idle,
        harness: await compileHarness(batch, module.fork),
      }),
    );
  return {
    programs,
    switched: mutants.filter((mutant) => switched.includes(mutant) || overlays.has(mutant.id)),
    settled,
    [Symbol.asyncDispose]: () => idle[Symbol.asyncDispose](),
  };
}

/** After `package`, a module's tests get the other modules as jars, which have no switches. */
function loadsOwnJar({ compilations, modules }: MavenBuild): boolean {
  const jars = modules.flatMap(({ fork }) => fork.classPath.filter((entry) => entry.endsWith(".jar")));
  return jars.some((jar) => compilations.some(({ output }) => isInside(path.dirname(output), jar)));
}

/** A file that the log does not mention may still have been compiled, by another plug-in. */
function withoutClasses(mutants: readonly Mutant[], { modules }: MavenBuild): Mutant[] {
  if (mutants.length === 0) return [];
  const entries = new Set(modules.flatMap(({ fork }) => fork.classPath));
  const names = new Set([...entries].flatMap(filesBelow).map((file) => path.basename(file, ".class")));
  return mutants.filter(({ file }) => !names.has(path.basename(file, ".java")));
}
