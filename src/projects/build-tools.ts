// Maven, Gradle and Cargo: which build a file belongs to, and how to run a build unattended.
import { posix as path } from "node:path";
import { foldersAbove, isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { readCiCommands } from "./ci-commands.ts";
import { table } from "./sections.ts";

export const GRADLE_SETTINGS = ["settings.gradle.kts", "settings.gradle"];
const GRADLE_BUILDS = ["build.gradle.kts", "build.gradle"];
const HAS_VARIANTS = /^\s*android\s*\{|multiplatform/im;

export const MAVEN_OPTIONS = ["--batch-mode", "--no-transfer-progress", "--fail-at-end"];
/** Most of the code in Maven, javac or one test run is not used for long enough to repay the optimising compiler. */
export const QUICK_JVM = "-XX:TieredStopAtLevel=1";
/** Code that is not optimised takes more stack, of which javac needs much for a long chain of calls. */
export const QUICK_MAVEN = `${QUICK_JVM} -Xss4m`;
export const GRADLE_OPTIONS = ["--console=plain", "--no-daemon", "--continue"];

/** The POM of the whole build that a file belongs to: a module alone would not find its siblings. */
export async function findRootPom(file: string, tree: Tree): Promise<string | undefined> {
  const [nearest, ...outer] = await findFilesAbove(file, ["pom.xml"], tree);
  if (!nearest) return undefined;
  let root = nearest;
  for (const pom of outer) {
    const modules = [...((await tree.read(pom)) ?? "").matchAll(/<module>\s*(.+?)\s*<\/module>/g)];
    const members = modules.map(([, name = ""]) => path.join(path.dirname(pom), name, "pom.xml"));
    if (members.includes(root)) root = pom;
  }
  return (await isSecondBuild(root, tree)) ? undefined : root;
}

/**
 * The settings file of the Gradle build that a file belongs to, or else its build file. It is undefined in an
 * Android or multiplatform module, whose tasks are named after its own variants and targets.
 */
export async function findGradleRoot(file: string, tree: Tree): Promise<string | undefined> {
  const [build] = await findFilesAbove(file, GRADLE_BUILDS, tree);
  if (!build || (await hasGradleVariants(file, tree))) return undefined;
  const [settings] = await findFilesAbove(file, GRADLE_SETTINGS, tree);
  return (await isSecondBuild(settings ?? build, tree)) ? undefined : (settings ?? build);
}

const gradleInCi = new WeakMap<Tree, Promise<boolean>>();

/** Where a folder has both kinds of build, they build the same code. Maven's counts, unless CI runs only Gradle. */
async function isSecondBuild(file: string, tree: Tree): Promise<boolean> {
  const paths = await tree.paths();
  const hasBeside = (name: string): boolean => paths.has(path.join(path.dirname(file), name));
  if (!hasBeside("pom.xml") || ![...GRADLE_BUILDS, ...GRADLE_SETTINGS].some(hasBeside)) return false;
  const prefersGradle = gradleInCi.get(tree) ?? runsOnlyGradle(tree);
  gradleInCi.set(tree, prefersGradle);
  return (await prefersGradle) === file.endsWith("pom.xml");
}

async function runsOnlyGradle(tree: Tree): Promise<boolean> {
  const programs = (await readCiCommands(tree)).map(({ words }) => path.basename(words[0] ?? ""));
  return programs.some((name) => /^gradlew?$/.test(name)) && !programs.some((name) => /^mvnw?$/.test(name));
}

/** Whether a file lies in an Android or multiplatform module. */
export async function hasGradleVariants(file: string, tree: Tree): Promise<boolean> {
  const [build] = await findFilesAbove(file, GRADLE_BUILDS, tree);
  return build !== undefined && HAS_VARIANTS.test((await tree.read(build)) ?? "");
}

const workspaceTable = table("workspace");

/** The manifest of the Cargo workspace that a file belongs to, or else that of its package. */
export async function findCargoManifest(file: string, tree: Tree): Promise<string | undefined> {
  const manifests = await findFilesAbove(file, ["Cargo.toml"], tree);
  for (const manifest of manifests) {
    const workspace = workspaceTable((await tree.read(manifest)) ?? "");
    if (workspace && !excludes(workspace, path.relative(path.dirname(manifest), file))) return manifest;
  }
  return manifests[0];
}

function excludes(workspace: string, file: string): boolean {
  const [own = ""] = workspace.split(/^\[workspace\./m);
  const list = /^\s*exclude\s*=\s*\[([^\]]*)/m.exec(own)?.[1] ?? "";
  return [...list.matchAll(/["'](.+?)\/?["']/g)].some(([, place = ""]) =>
    isWithin(path.normalize(place), file),
  );
}

/** The name of the package that a manifest describes. */
export function cargoPackageIn(manifest: string): string | undefined {
  return /^name *= *["'](.+?)["']/m.exec(table("package")(manifest) ?? "")?.[1];
}

/** Each of a crate's features, with those that it switches on. */
export function cargoFeaturesIn(manifest: string): Map<string, string[]> {
  const section =
    manifest
      .replace(/#.*/g, "")
      .split(/^\[features\]/m)[1]
      ?.split(/^\[/m)[0] ?? "";
  return new Map(
    [...section.matchAll(/^ *["']?([\w+.-]+)["']? *= *\[([^[\]]*)\]/gm)].map(
      ([, name = "", implied = ""]) => [name, implied.split(/["',\s]+/)],
    ),
  );
}

/** These features, and all that they switch on. */
export function withImpliedFeatures(
  names: Iterable<string>,
  features: ReadonlyMap<string, string[]>,
): Set<string> {
  const enabled = new Set(names);
  for (const name of enabled) for (const implied of features.get(name) ?? []) enabled.add(implied);
  return enabled;
}

/** Whether these flags of Cargo's may build a manifest's code with other features than its default ones. */
export function choosesOtherFeatures(args: readonly string[], manifest: string | undefined): boolean {
  // The members of a workspace switch on each other's features, so even the choice of packages counts.
  if (manifest === undefined || workspaceTable(manifest) !== undefined) return true;
  const declared = cargoFeaturesIn(manifest);
  const usual = withImpliedFeatures(["default"], declared);
  return args.some((arg) => {
    if (arg === "--no-default-features") return declared.has("default");
    if (arg === "--all-features")
      return /\boptional *= *true/.test(manifest) || [...declared.keys()].some((name) => !usual.has(name));
    const named = /^--features=(.*)/.exec(arg)?.[1]?.split(",") ?? [];
    return arg.startsWith("--package=") || named.some((name) => !usual.has(name));
  });
}

/** The files with one of these names that lie beside or above `file`, the nearest first. */
async function findFilesAbove(file: string, names: readonly string[], tree: Tree): Promise<string[]> {
  const paths = await tree.paths();
  return foldersAbove(file)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .filter((candidate) => paths.has(candidate));
}
