// Decides, for each set of dependencies that a tree declares, between the user's installation and a fresh one.
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { listSome } from "../../core/text.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { Tree } from "../../platform/git/tree.ts";
import {
  type DependencyEnvironment,
  type DependencyUser,
  USER_INSTALLATION,
  type WorkspaceSettings,
} from "../workspace.ts";
import type { DependencySet, Ecosystem, InstallationMatch } from "./dependency-set.ts";
import { install } from "./install.ts";
import { node } from "./node.ts";
import { python } from "./python.ts";
import { bundler, composer } from "./vendored.ts";

/** Go, Cargo, Maven and Gradle resolve each tree's dependencies by themselves. */
const ECOSYSTEMS: readonly Ecosystem[] = [node, python, bundler, composer];

interface DeclaredSet extends DependencySet {
  ecosystem: Ecosystem;
}

/** Chooses the environment of each tree that one change leads to. */
export class EnvironmentChooser {
  readonly #repository: Repository;
  readonly #settings: WorkspaceSettings;
  readonly #sets = new Map<TreeId, Promise<DeclaredSet[]>>();
  readonly #matches = new Map<DeclaredSet, InstallationMatch>();

  constructor(repository: Repository, settings: WorkspaceSettings) {
    this.#repository = repository;
    this.#settings = settings;
  }

  async choose(tree: TreeId, user?: DependencyUser): Promise<DependencyEnvironment> {
    const { base = tree, tree: head = tree } = this.#settings.change ?? {};
    const [sets, before, after] = await Promise.all([this.#in(tree), this.#in(base), this.#in(head)]);
    const serving = user ? setsServing(user, sets) : [];
    const unfit = sets.filter((set) => {
      const [was, is] = [counterpartOf(set, before), counterpartOf(set, after)];
      const isEdited = was !== undefined && is !== undefined && digestOf(was) !== digestOf(is);
      if (!isEdited && !serving.includes(set)) return false;
      const match = this.#matches.get(set) ?? set.compare();
      this.#matches.set(set, match);
      // A command that could be in any language may have no use for dependencies that nobody has installed.
      if (match === "absent") return serving.includes(set) && !isGeneral(user);
      // A lock file vouches for an edit of the manifest only if it has changed too.
      return match === "stale" || (isEdited && (match !== "exact" || was.lock === is.lock));
    });
    return this.#settings.install === false || unfit.length === 0
      ? withGaps(unfit)
      : this.#installing(unfit, tree);
  }

  #in(id: TreeId): Promise<DeclaredSet[]> {
    const sets = this.#sets.get(id) ?? declaredIn(new Tree(this.#repository, id), this.#repository.root);
    this.#sets.set(id, sets);
    return sets;
  }

  #installing(sets: readonly DeclaredSet[], tree: TreeId): DependencyEnvironment {
    return {
      id: idOf(sets),
      gaps: [],
      replaces: (entry) => sets.some((set) => set.owns(entry)),
      install: async () => {
        const installed = [];
        for (const set of sets) {
          installed.push(
            ...(await install(set, { id: idOf([set]), tree }, this.#repository, this.#settings)),
          );
        }
        return installed;
      },
    };
  }
}

async function declaredIn(tree: Tree, checkout: string): Promise<DeclaredSet[]> {
  const found = await Promise.all(
    ECOSYSTEMS.map(async (ecosystem) =>
      (await ecosystem.find(tree, checkout)).map((set) => ({ ...set, ecosystem })),
    ),
  );
  return found.flat();
}

/** For each language that the user runs, the nearest set that holds its folder. */
function setsServing({ dir, tests }: DependencyUser, sets: readonly DeclaredSet[]): DeclaredSet[] {
  const around = sets.filter((set) => isWithin(set.dir, dir) && tests(set.ecosystem.sampleFile));
  return around.filter(
    (set) =>
      !around.some(
        (other) => other.ecosystem === set.ecosystem && other !== set && isWithin(set.dir, other.dir),
      ),
  );
}

function isGeneral(user: DependencyUser | undefined): boolean {
  return ECOSYSTEMS.every(({ sampleFile }) => user?.tests(sampleFile));
}

function counterpartOf(set: DeclaredSet, others: readonly DeclaredSet[]): DeclaredSet | undefined {
  return others.find(({ ecosystem, dir }) => ecosystem === set.ecosystem && dir === set.dir);
}

function digestOf({ dir, declarations, lock }: DependencySet): string {
  return digest(dir, declarations, lock);
}

function idOf(sets: readonly DependencySet[]): string {
  return digest(sets.map((set) => [digestOf(set), set.toolchain])).slice(0, 16);
}

/** The user's installation, though it may not be what these sets declare. */
function withGaps(unfit: readonly DependencySet[]): DependencyEnvironment {
  const gaps = unfit.map(
    ({ dir, files }) =>
      `The installed dependencies may not be those of ${listSome(files.map((file) => path.posix.join(dir, file)))}, ` +
      "and workspace.install is off. Switch it on to run each side with its own.",
  );
  return { ...USER_INSTALLATION, gaps };
}
