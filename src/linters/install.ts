import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { managerOf, readPackages } from "../projects/npm-packages.ts";
import type { Linter, LintJob } from "./linter.ts";

const PIP_ADDS = /^pip install ([\w-]+)$/;
const NPM_ADDS = "npm install --save-dev ";

const HOOKS_FILE = ".pre-commit-config.yaml";
const TOX_FILE = "tox.ini";
/** Digits and dots alone, as it goes into a command that the user is asked to run. */
const VERSION = String.raw`(\d+(?:\.\d+)+)(?![\w.*-])`;
const REVISION = new RegExp(String.raw`^[ \t]*rev: *(?:\S+ +# frozen: )?["']?v?${VERSION}`, "m");

/** How to get a linter here: by the project's own package manager, and at the version that it asks for, if it does. */
export async function findInstallCommand(
  { install }: Linter,
  { folder }: LintJob,
  tree: Tree,
): Promise<string> {
  const [, pipName] = PIP_ADDS.exec(install) ?? [];
  const version = pipName && (await findPinnedVersion(pipName, tree));
  if (version) return `${install}==${version}`;
  if (!install.startsWith(NPM_ADDS)) return install;
  const names = install.slice(NPM_ADDS.length);
  const manager = managerOf(folder, await tree.paths());
  const declared = (await readPackages(tree))
    .filter(({ dir }) => isWithin(dir, folder))
    .flatMap(({ dependencies }) => dependencies);
  if (names.split(" ").every((name) => declared.includes(name))) return `${manager} install`;
  return manager === "npm" ? install : `${manager} add -D ${names}`;
}

/** The version of a Python tool that pre-commit, or else tox, installs into an environment of its own. */
async function findPinnedVersion(tool: string, tree: Tree): Promise<string | undefined> {
  const texts = await tree.readAll([HOOKS_FILE, TOX_FILE]);
  const [hooks = "", tox = ""] = [texts.get(HOOKS_FILE), texts.get(TOX_FILE)];
  const requirement = new RegExp(String.raw`^[^#\n]*(?<![\w.-])${tool} *== *${VERSION}`, "m");
  return revisionOf(tool, hooks) ?? requirement.exec(`${hooks}\n${tox}`)?.[1];
}

/** A tool's own repository and its mirrors are tagged with its versions. A frozen one has the tag in a comment. */
function revisionOf(tool: string, hooks: string): string | undefined {
  const own = new RegExp(String.raw`^\S*/(mirrors-)?${tool}(-pre-commit|-python)?(\.git)?/?["']?\s`);
  const entry = hooks.split(/^[ \t]*- +repo: */m).find((text) => own.test(text));
  return REVISION.exec(entry ?? "")?.[1];
}
