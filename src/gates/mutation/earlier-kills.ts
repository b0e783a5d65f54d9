// Spares a rerun the mutants that an earlier run killed, where nothing that bears on the kill was edited since.
import { linesIn } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { listTree } from "../../platform/git/entries.ts";
import { toolchainStamp } from "../../platform/stamps.ts";
import { CallGraph, holdsLine, ownerOf, type Unit } from "../../testing/calls/entries.ts";
import { describeSuite, hasPassed } from "../../testing/suites/suite.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import type { MutationJob } from "./strategy.ts";

type Kill = Extract<MutantResult, { kind: "killed" }>;

/** By the digest of a mutant and its code. `tests` is the digest of the changed tests that had a part in the kill. */
type Kills = Record<string, { kill: Kill; tests: string }>;

interface Sources {
  job: MutationJob;
  imports: ImportGraph;
  /** The changed functions of the files that have mutants, each with all that uses it. */
  functions: ReadonlyMap<Unit, ReadonlySet<Unit>>;
  /** The text of each changed file of tests. */
  tests: ReadonlyMap<string, string>;
}

/** Only kills are kept. A mutant that lived is always tried again, since a stale survivor would be a false alarm. */
export class EarlierKills {
  readonly #sources: Sources;
  readonly #key: unknown;

  private constructor(sources: Sources, key: unknown) {
    this.#sources = sources;
    this.#key = key;
  }

  /** Undefined under `strict`, and unless the suite has passed on this tree. */
  static async open(job: MutationJob): Promise<EarlierKills | undefined> {
    const { baseline, change, context, suite, texts } = job;
    if (!baseline || !hasPassed(baseline) || context.config.profile === "strict") return undefined;
    const imports = await loadImportGraph(context.head, context);
    const graph = new CallGraph(context.head, imports);
    const units = (await Promise.all([...texts.keys()].map((file) => graph.unitsIn(file)))).flat();
    const functions = new Map<Unit, Set<Unit>>();
    const written = new Map(
      change.files.map(({ path, hunks }) => [path, hunks.flatMap(({ added }) => linesIn(added))]),
    );
    const isChanged = (unit: Unit): boolean =>
      written.get(unit.file)?.some((line) => holdsLine(unit, line)) ?? false;
    for (const unit of units.filter((one) => one.entry && isChanged(one)))
      functions.set(unit, await graph.usersOf(unit));

    const holdsTests = (path: string): boolean =>
      roleOf(path) === "test" && baseline.tests.some(({ file }) => file === path);
    const tests = await context.head.readAll(change.files.map(({ path }) => path).filter(holdsTests));
    const listing = await listTree(context.repository, change.tree);
    const otherFiles = listing.filter(({ path }) => !texts.has(path) && !tests.has(path));
    const betweenFunctions = [...texts].map(([file, text]) =>
      [...functions.keys()]
        .filter((unit) => unit.file === file)
        .reduce((rest, { node }) => rest.replace(node.text(), ""), text),
    );
    const { id } = await context.workspaces.environmentOf(change.tree, suite);
    const tools = [describeSuite(suite), context.config.test, context.config.workspace, id, toolchainStamp()];
    const key = ["mutation kills", tools, digest(otherFiles, betweenFunctions)];
    return new EarlierKills({ job, imports, functions, tests }, key);
  }

  async recallInto(round: MutantQueue): Promise<void> {
    const known = (await this.#sources.job.context.cache.get<Kills>(this.#key)) ?? {};
    for (const mutant of round.pending().flat()) {
      const earlier = known[this.#digestOfCode(mutant)];
      if (earlier && earlier.tests === this.#digestOfTests(earlier.kill)) round.record(mutant, earlier.kill);
    }
  }

  /** The kills of the latest run take the place of all others, so that the entry does not grow. */
  save(round: MutantQueue): Promise<void> {
    const kills = round.decided().flatMap(({ mutant, result: kill }) => {
      if (kill.kind !== "killed") return [];
      return [[this.#digestOfCode(mutant), { kill, tests: this.#digestOfTests(kill) }]];
    });
    return this.#sources.job.context.cache.set(this.#key, Object.fromEntries(kills));
  }

  /** A function can hide a break in another if one uses the other, a third uses both, or they share a class. */
  #digestOfCode({ file, start, end, replacement }: Mutant): string {
    const functions = [...this.#sources.functions];
    const [own, users] =
      functions.find(([{ file: path, node }]) => {
        const range = node.range();
        return path === file && range.start.index <= start && end <= range.end.index;
      }) ?? [];
    const owner = own?.entry && ownerOf(own.entry);
    const isRelated = ([{ entry }, theirs]: (typeof functions)[number]): boolean =>
      !users ||
      [...theirs].some((user) => user.entry && users.has(user)) ||
      Boolean(owner && entry && owner === ownerOf(entry));
    const related = functions.filter(isRelated).map(([unit]) => unit);
    const offset = own?.node.range().start.index ?? 0;
    const place = [own && related.indexOf(own), start - offset, end - offset];
    return digest(file, place, replacement, ...related.map(({ node }) => node.text()));
  }

  #digestOfTests({ by }: Kill): string {
    const { imports, tests } = this.#sources;
    return digest([...tests].filter(([file]) => !by || file === by || imports.dependentsOf([file]).has(by)));
  }
}
