import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../../../../../core/lists.ts";
import { applyMutant, type Mutant, type MutantResult } from "../../../../../core/mutation/mutant.ts";
import { parseText } from "../../../../../languages/parse.ts";
import { filesBelow, isInside, textOf, tryRead } from "../../../../../platform/files.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { usersOfConstant } from "./constants.ts";
import { Jvm } from "./jvm.ts";
import type { Compilation } from "./maven-log.ts";
import { type Placement, placementOf, SwitchedSource } from "./switches.ts";

const MOST_BUILDS = 4;

/** Texts by absolute path. */
type Sources = ReadonlyMap<string, string>;

interface Compiled {
  /** The folder of its classes. */
  classes: string;
  errors: { file?: string; offset: number }[];
}

/** Compiles mutants with the options that Maven used. */
export class MutantCompiler implements AsyncDisposable {
  /** Those behind a switch in Maven's own folders of classes. */
  readonly switched: Mutant[] = [];
  /** For each that no switch can hold, by id, the folders of classes that take the place of Maven's. */
  readonly overlays = new Map<number, string[]>();
  readonly settled = new Map<number, MutantResult>();
  readonly #batch: MutantBatch;
  readonly #compilations: readonly Compilation[];
  readonly #harness: string;
  readonly #jvm: Jvm;
  #allSources: Sources | undefined;

  constructor(batch: MutantBatch, compilations: readonly Compilation[], java: string, harness: string) {
    this.#batch = batch;
    this.#compilations = compilations;
    this.#harness = harness;
    this.#jvm = new Jvm(batch, { java, classPath: [harness], main: ["WarmCompiler"], cwd: batch.suite.dir });
  }

  /** Compiles in the mutants of files that one call of javac compiled. */
  async add(compilation: Compilation, mutants: readonly Mutant[]): Promise<void> {
    const originals = new Map(mutants.map((mutant) => [this.#pathOf(mutant), this.#textOf(mutant)]));
    await this.#insistOnSameClasses(compilation, originals);
    const placements = mutants.flatMap((mutant) => {
      const root = parseText(mutant.file, this.#textOf(mutant))?.root;
      return root ? placementOf(mutant, root) : [];
    });
    const switched = await this.#compileSwitches(compilation, originals, placements);
    for (const placement of placements) {
      const { mutant, mayOrphanCatch } = placement;
      if (switched.has(mutant) && !mayOrphanCatch) this.switched.push(mutant);
      else await this.#compileAlone(compilation, placement, switched.has(mutant));
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#jvm[Symbol.asyncDispose]();
  }

  /** They differ if the build uses another compiler, or rewrites its classes afterwards. */
  async #insistOnSameClasses(compilation: Compilation, originals: Sources): Promise<void> {
    const { classes, errors } = await this.#compile(compilation, originals);
    const isSame = (name: string): boolean | undefined =>
      tryRead(() =>
        fs
          .readFileSync(path.join(compilation.output, name))
          .equals(fs.readFileSync(path.join(classes, name))),
      );
    if (errors.length > 0 || !classFilesIn(classes).every(isSame))
      throw new Error("javac alone does not make the classes that Maven made");
  }

  /** Leaves out every switch that an error may be due to, until the rest compile. Gives the mutants of those. */
  async #compileSwitches(
    compilation: Compilation,
    originals: Sources,
    placements: readonly Placement[],
  ): Promise<Set<Mutant>> {
    let switches = placements.flatMap((placement) => placement.switch ?? []);
    for (let builds = 0; builds < MOST_BUILDS && switches.length > 0; builds++) {
      const byFile = groupBy(switches, ({ mutant }) => this.#pathOf(mutant));
      const sources = new Map(
        [...byFile].map(([file, own]) => [file, new SwitchedSource(originals.get(file) ?? "", own)]),
      );
      const texts = new Map([...sources].map(([file, { text }]) => [file, text]));
      const { classes, errors } = await this.#compile(compilation, texts);
      const mutants = switches.map(({ mutant }) => mutant);
      if (errors.length === 0) {
        for (const name of classFilesIn(classes))
          fs.copyFileSync(path.join(classes, name), path.join(compilation.output, name));
        return new Set(mutants);
      }
      const suspects = errors.flatMap(
        ({ file = "", offset }) => sources.get(file)?.suspectsAt(offset) ?? mutants,
      );
      switches = switches.filter(({ mutant }) => !suspects.includes(mutant));
    }
    return new Set();
  }

  /** Compiles the file as the general path would write it, which alone tells whether a mutant is valid. */
  async #compileAlone(
    compilation: Compilation,
    { mutant, constant }: Placement,
    isSwitched: boolean,
  ): Promise<void> {
    const file = this.#pathOf(mutant);
    const mutated = new Map([[file, applyMutant(this.#textOf(mutant), mutant)]]);
    const { classes, errors } = await this.#compile(compilation, mutated);
    if (errors.length > 0) this.settled.set(mutant.id, { kind: "invalid" });
    else if (isSwitched) this.switched.push(mutant);
    else {
      const overlay = constant ? await this.#withUsers(constant, mutated, classes) : [classes];
      if (overlay) this.overlays.set(mutant.id, overlay);
    }
  }

  /** Adds the classes that copy a constant's value. Undefined if they do not compile. */
  async #withUsers(constant: string, mutated: Sources, classes: string): Promise<string[] | undefined> {
    this.#allSources ??= new Map(
      this.#compilations
        .flatMap(({ sourceRoots }) => sourceRoots.flatMap(filesBelow))
        .flatMap((file) => (file.endsWith(".java") ? [[file, textOf(file) ?? ""]] : [])),
    );
    const texts = new Map([...this.#allSources, ...mutated]);
    const users = [...usersOfConstant(constant, texts)];
    const overlay = [classes];
    if (users.every((file) => mutated.has(file))) return overlay;
    for (const compilation of this.#compilations) {
      const own = users.filter((file) => compilationOf(file, this.#compilations) === compilation);
      if (own.length === 0) continue;
      const classPath = [...overlay, ...compilation.classPath];
      const sources = new Map(own.map((file) => [file, texts.get(file) ?? ""]));
      const compiled = await this.#compile({ ...compilation, classPath }, sources);
      if (compiled.errors.length > 0) return undefined;
      overlay.unshift(compiled.classes);
    }
    return overlay;
  }

  async #compile({ classPath, options }: Compilation, sources: Sources): Promise<Compiled> {
    const folder = fs.mkdtempSync(path.join(this.#batch.workspace.scratch, "javac-"));
    const classes = path.join(folder, "classes");
    fs.mkdirSync(classes);
    const copies = [...sources].map(([file, text], at) => {
      const copy = path.join(folder, String(at), path.basename(file));
      fs.mkdirSync(path.dirname(copy));
      fs.writeFileSync(copy, text);
      return copy;
    });
    const reply = await this.#jvm.ask([
      ...options,
      ...["-d", classes, "-sourcepath", classes, "-encoding", "UTF-8", "-Xmaxerrs", "10000"],
      ...["-classpath", [...classPath, this.#harness].join(path.delimiter), "--", ...copies],
    ]);
    if (!reply) throw new Error("javac ended without an answer");
    const errors = reply.map((line) => {
      const [offset, copy = ""] = line.split("\t");
      return { file: [...sources.keys()][copies.indexOf(copy)], offset: Number(offset) };
    });
    return { classes, errors };
  }

  #pathOf({ file }: Mutant): string {
    return path.join(this.#batch.workspace.root, file);
  }

  #textOf({ file }: Mutant): string {
    return this.#batch.texts.get(file) ?? "";
  }
}

export function compilationOf(file: string, compilations: readonly Compilation[]): Compilation | undefined {
  return compilations.find(({ sourceRoots }) => sourceRoots.some((root) => isInside(root, file)));
}

/** By their paths from the folder. */
function classFilesIn(folder: string): string[] {
  return filesBelow(folder).flatMap((file) => (file.endsWith(".class") ? path.relative(folder, file) : []));
}
