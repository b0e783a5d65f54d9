// Makes Python import the copy of a project, wherever and however the project is installed.
import fs from "node:fs";
import path from "node:path";
import { ensureFile, ensureFolder, entriesOf, type PathPair, remove, textOf } from "../../platform/files.ts";
import { KEEP_BYTECODE } from "./bytecode.ts";

const REDIRECT_MODULE = "_proofmark_redirect";

/** Python reads .pth files in the order of their names, and this one must be the last. */
const PATH_FILE = "~proofmark.pth";
/** The hook makes this file when it meets an installed snapshot of the project. */
const SNAPSHOT_MARK = "snapshot";
const MODULE_LIST = "modules";
const PROJECT_NAME = /^\s*name\s*=\s*["']?([\w.-]+)/m;

/** Runs once `site` has read the .pth files, and moves whatever they pointed at an original to the copy. */
const REDIRECT = `
def relocate(value):
    if isinstance(value, list):
        return [relocate(item) for item in value]
    if not isinstance(value, str) or not os.path.isabs(value):
        return value
    real = os.path.realpath(value) + os.sep
    prefix = os.path.realpath(getattr(sys, "base_prefix", sys.prefix)) + os.sep
    for original in ORIGINALS:
        is_interpreter = real.startswith(prefix) and not original.startswith(prefix)
        if real.startswith(original) and not is_interpreter and "/site-packages/" not in real:
            return os.path.normpath(COPY + real[len(original):])
    return value


def read(*parts):
    try:
        with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


# A wheel or a plain "pip install ." leaves a snapshot of the project, which tests would import in place of the change.
def sources_of_snapshots(packages):
    for record in os.listdir(packages) if os.path.isdir(packages) else []:
        if not record.endswith(".dist-info"):
            continue
        if record.split("-")[0].lower().replace("_", "-").replace(".", "-") not in NAMES:
            origin = read(packages, record, "direct_url.json")
            if not any("file://" + original[:-1] + '"' in origin for original in ORIGINALS):
                continue
        files = [line.split(",")[0] for line in read(packages, record, "RECORD").splitlines()]
        for module in files:
            if not module.endswith(".py") or module.startswith("..") or "editable" in module:
                continue
            try:
                open(os.path.join(HOOKS, "${SNAPSHOT_MARK}"), "w").close()
            except OSError:
                pass
            tracked = [file for file in read(HOOKS, "${MODULE_LIST}").splitlines() if ("/" + file).endswith("/" + module)]
            if tracked:
                yield os.path.normpath(COPY + min(tracked, key=len)[: -len(module)])
                break


def redirect():
    entries = []
    for entry in relocate(sys.path):
        if entry.endswith("-packages"):
            entries += [source for source in sources_of_snapshots(entry) if source not in entries]
        entries.append(entry)
    sys.path[:] = entries
    # Setuptools, Hatch and scikit-build may install a finder that holds a table of paths.
    holders = [module for name, module in list(sys.modules.items()) if "editable" in name]
    holders += [finder for finder in sys.meta_path if "editable" in getattr(finder, "__module__", "")]
    for holder in holders:
        for name, table in list(getattr(holder, "__dict__", {}).items()):
            if isinstance(table, dict) and not name.startswith("__"):
                table.update({key: relocate(value) for key, value in table.items()})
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

/** A package's name as PEP 503 compares it. */
export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** Whether this file of a copied virtual environment is one that the hook has added. */
export function isHookFile(name: string): boolean {
  return name === PATH_FILE || name === `${REDIRECT_MODULE}.py`;
}

export interface PythonRedirection {
  /** The checkouts for which packages were installed: the user's, and those of our own installs. */
  originals: readonly string[];
  copy: string;
  tracked: Iterable<string>;
  virtualEnvironments: readonly PathPair[];
}

/**
 * Fills a folder that, first on PYTHONPATH, makes any interpreter import the copy. The copied virtual environments
 * get the hook too, so that it holds when a command replaces PYTHONPATH or runs `python -I`.
 */
export function writeStartupHook(
  folder: string,
  { originals, copy, tracked, virtualEnvironments }: PythonRedirection,
): void {
  const files = [...tracked];
  const names = files
    .filter((file) => /(^|\/)(pyproject\.toml|setup\.(cfg|py))$/.test(file) && !/(^|\/)tests?\//.test(file))
    .flatMap((file) => PROJECT_NAME.exec(textOf(path.join(copy, file)) ?? "")?.[1] ?? []);
  const header = [
    "import os",
    "import sys",
    `ORIGINALS = [${originals.map((original) => literal(`${original}/`)).join(", ")}]`,
    `COPY = ${literal(`${copy}/`)}`,
    `HOOKS = ${literal(folder)}`,
    `NAMES = ${JSON.stringify(names.map(normalizeName))}`,
  ];
  const packages = virtualEnvironments.flatMap(({ copy: venv }) =>
    sitePackagesOf(venv).map((relative) => path.join(venv, relative)),
  );
  ensureFolder(folder);
  remove(path.join(folder, SNAPSHOT_MARK));
  ensureFile(path.join(folder, MODULE_LIST), files.filter((file) => file.endsWith(".py")).join("\n"));
  ensureFile(path.join(folder, "sitecustomize.py"), SITE_CUSTOMIZE);
  for (const place of [folder, ...packages]) {
    ensureFile(
      path.join(place, `${REDIRECT_MODULE}.py`),
      `${header.join("\n")}\n${REDIRECT}\n${KEEP_BYTECODE}`,
    );
  }
  for (const place of packages) {
    ensureFile(path.join(place, PATH_FILE), `import ${REDIRECT_MODULE}; ${REDIRECT_MODULE}.redirect()\n`);
  }
}

/** Whether an interpreter that started with the hook in `folder` found the project installed as a snapshot. */
export function hasMetSnapshot(folder: string): boolean {
  return fs.existsSync(path.join(folder, SNAPSHOT_MARK));
}

/** A path as a Python expression in ASCII, which no character of the path can break out of. */
function literal(file: string): string {
  return `os.fsdecode(bytes.fromhex("${Buffer.from(file).toString("hex")}"))`;
}
