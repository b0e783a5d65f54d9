import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import {
  ensureFile,
  ensureFolder,
  ensureLink,
  entriesOf,
  isInside,
  type PathPair,
  pairAt,
  realPathOf,
  relocate,
  tryRead,
} from "../../platform/files.ts";
import { type MirrorAction, mirrorFolder } from "../mirror.ts";

const REDIRECT_MODULE = "_proofmark_redirect";

/** Runs once `site` has read the .pth files, and moves whatever they pointed at the original to the copy. */
const REDIRECT = `
def relocate(value):
    if isinstance(value, list):
        return [relocate(item) for item in value]
    if not isinstance(value, str) or not os.path.isabs(value):
        return value
    real = os.path.realpath(value) + os.sep
    if not real.startswith(ORIGINAL) or real.startswith(INSTALLED) or "/site-packages/" in real:
        return value
    return os.path.normpath(COPY + real[len(ORIGINAL):])


def redirect():
    sys.path[:] = relocate(sys.path)
    # Setuptools, Hatch and scikit-build may install a finder that holds a table of paths.
    holders = [module for name, module in list(sys.modules.items()) if "editable" in name]
    holders += [finder for finder in sys.meta_path if "editable" in getattr(finder, "__module__", "")]
    for holder in holders:
        for name, table in list(getattr(holder, "__dict__", {}).items()):
            if isinstance(table, dict) and not name.startswith("__"):
                table.update({key: relocate(value) for key, value in table.items()})


prefix = os.path.realpath(getattr(sys, "base_prefix", sys.prefix)) + os.sep
INSTALLED = tuple(ENVIRONMENTS + ([] if ORIGINAL.startswith(prefix) else [prefix]))
`;

/** Python loads only the first sitecustomize on its path, so ours hands over to the one that it hides. */
const SITE_CUSTOMIZE = `import os
import sys

import ${REDIRECT_MODULE}

${REDIRECT_MODULE}.redirect()
here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != here]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
`;

export function isVirtualEnvironment(folder: string): boolean {
  return fs.existsSync(path.join(folder, "pyvenv.cfg"));
}

/** The site-packages folders of a virtual environment, relative to it. */
export function sitePackagesOf(environment: string): string[] {
  return entriesOf(path.join(environment, "lib"))
    .map(({ name }) => path.join("lib", name, "site-packages"))
    .filter((folder) => fs.existsSync(path.join(environment, folder)));
}

/** Fills a folder that, first on PYTHONPATH, makes any interpreter import the copy. */
export function writeStartupHook(folder: string, project: PathPair, environments: readonly PathPair[]): void {
  writeRedirect(folder, project, environments);
  ensureFile(path.join(folder, "sitecustomize.py"), SITE_CUSTOMIZE);
}

/**
 * Makes a virtual environment that sees the packages of the user's own, and installs into itself.
 * It imports the copy even when a command replaces PYTHONPATH or runs `python -I`.
 */
export function layerEnvironment(environment: PathPair, project: PathPair): void {
  const treat = ({ original }: PathPair): MirrorAction => {
    const relative = path.relative(environment.original, original);
    if (relative === "lib" || relative === "lib64") return "own";
    if (relative === "bin" || relative === "pyvenv.cfg") return "copy";
    return path.dirname(relative) === "bin" ? "script" : "link";
  };
  // Scripts name the environment as it was called when they were installed.
  const real = { ...environment, original: realPathOf(environment.original) ?? environment.original };
  mirrorFolder(environment, { relocations: [environment, real], treat });
  ensureFolder(path.join(environment.copy, "lib"));
  ensureLink(path.join(environment.copy, "lib64"), "lib");
  for (const folder of sitePackagesOf(environment.original)) {
    const { original, copy } = pairAt(environment, folder);
    writeRedirect(copy, project, [environment]);
    const steps = [
      ...sourcesOfPlainInstalls(original, project).map((source) => `sys.path.append(${literal(source)})`),
      `site.addsitedir(${literal(original)})`,
      `${REDIRECT_MODULE}.redirect()`,
    ];
    ensureFile(
      path.join(copy, "proofmark.pth"),
      `import site, sys, ${REDIRECT_MODULE}; ${steps.join("; ")}\n`,
    );
  }
}

function writeRedirect(folder: string, project: PathPair, environments: readonly PathPair[]): void {
  const installed = environments.map(({ original }) => literal(`${realPathOf(original)}/`));
  const header = [
    "import os",
    "import sys",
    `ORIGINAL = ${literal(`${project.original}/`)}`,
    `COPY = ${literal(`${project.copy}/`)}`,
    `ENVIRONMENTS = [${installed.join(", ")}]`,
  ];
  ensureFolder(folder);
  ensureFile(path.join(folder, `${REDIRECT_MODULE}.py`), `${header.join("\n")}\n${REDIRECT}`);
}

/** A path as a Python expression in ASCII, since .pth files are read in the locale's encoding. */
function literal(file: string): string {
  return `__import__("os").fsdecode(bytes.fromhex("${Buffer.from(file).toString("hex")}"))`;
}

/**
 * `pip install .` leaves a snapshot of the project in site-packages, which tests would import in place of the
 * change. These are the folders of the copy that must come before it on Python's path.
 */
function sourcesOfPlainInstalls(sitePackages: string, project: PathPair): string[] {
  return entriesOf(sitePackages)
    .filter(({ name }) => name.endsWith(".dist-info"))
    .flatMap(({ name }) => plainlyInstalledFrom(path.join(sitePackages, name)) ?? [])
    .filter((folder) => isInside(project.original, folder))
    .map((folder) => relocate(folder, [project]))
    .map((folder) => (holdsModules(path.join(folder, "src")) ? path.join(folder, "src") : folder));
}

/** Installers record a package's folder in direct_url.json (PEP 610). */
function plainlyInstalledFrom(distInfo: string): string | undefined {
  return tryRead(() => {
    const origin = JSON.parse(fs.readFileSync(path.join(distInfo, "direct_url.json"), "utf8"));
    return origin.dir_info && !origin.dir_info.editable ? realPathOf(fileURLToPath(origin.url)) : undefined;
  });
}

/** A `src` folder may hold only an extension's C or Rust, or be a package itself. */
function holdsModules(folder: string): boolean {
  if (fs.existsSync(path.join(folder, "__init__.py"))) return false;
  const hasPython = (parent: string): boolean =>
    entriesOf(parent).some((entry) =>
      entry.isDirectory() ? hasPython(path.join(parent, entry.name)) : entry.name.endsWith(".py"),
    );
  return hasPython(folder);
}
