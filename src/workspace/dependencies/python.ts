// The dependencies of Python projects, which uv, Poetry or pip installs into a new virtual environment.
import { posix as path } from "node:path";
import { parse } from "smol-toml";
import { groupBy } from "../../core/lists.ts";
import { quote } from "../../core/shell.ts";
import { entriesOf, realPathOf, textOf, tryRead } from "../../platform/files.ts";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import { which } from "../../platform/process/which.ts";
import { table } from "../../projects/sections.ts";
import {
  type DependencySet,
  type Ecosystem,
  FOREIGN_MANIFEST,
  type InstallationMatch,
} from "./dependency-set.ts";
import { isVirtualEnvironment, normalizeName, sitePackagesOf } from "./virtual-environment.ts";

/** Requirements that are installed together or not at all. */
interface RequirementGroup {
  kind: "main" | "extra" | "group" | "file";
  name: string;
  requirements: string[];
}

/** The user's virtual environment. */
interface UserEnvironment {
  folder: string;
  /** Versions, by the normalized names of the packages. */
  versions: Map<string, string>;
}

interface PythonProject {
  dir: string;
  /** Its manifests and lock files, by their paths from `dir`. */
  texts: Map<string, string>;
  groups: RequirementGroup[];
  user: UserEnvironment | undefined;
}

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const LOCK_FILES = ["uv.lock", "poetry.lock"];
const REQUIREMENTS_FILE = /(^|\/)([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+|constraints)\.txt$/;
const MAIN_FILE = /^requirements(\/(base|common|main))?\.txt$/;
const FOR_TESTS = /^(requirements[-_./])?(tests?|testing)([-_./]requirements)?(\.txt)?$/;
const FOR_DEVELOPMENT = /^(requirements[-_./])?(dev|development|local)([-_.]requirements)?(\.txt)?$/;
const VENV_PYTHON = ".venv/bin/python";

export const python: Ecosystem = {
  sampleFile: "main.py",
  async find(tree, checkout) {
    const isWanted = (file: string): boolean =>
      [...MANIFESTS, ...LOCK_FILES].includes(path.basename(file)) || REQUIREMENTS_FILE.test(file);
    const texts = await tree.readAll(
      [...(await tree.paths())].filter((file) => isWanted(file) && !FOREIGN_MANIFEST.test(file)),
    );
    return [...groupBy(texts, ([file]) => projectOf(file, texts))].map(([dir, files]) => {
      const own = new Map(files.map(([file, text]) => [path.relative(dir, file), text]));
      const user = findUserEnvironment(dir, checkout);
      return setOf({ dir, texts: own, groups: chooseGroups(groupsIn(own), user), user });
    });
  },
};

/** The uv workspace or the project that a file belongs to. Requirements alone make a project, unless they are its tests'. */
function projectOf(file: string, texts: Map<string, string>): string {
  const folders = foldersAbove(file);
  const has = (folder: string, names: readonly string[]): boolean =>
    names.some((name) => texts.has(path.join(folder, name)));
  const isWorkspace = (folder: string): boolean =>
    texts.get(path.join(folder, "pyproject.toml"))?.includes("[tool.uv.workspace]") === true;
  const isProject = (folder: string): boolean =>
    has(folder, MANIFESTS) || (has(folder, ["requirements.txt"]) && !/(^|\/)(tests?|docs?)$/.test(folder));
  return (
    folders.find((folder) => has(folder, LOCK_FILES) && (folder === folders[0] || isWorkspace(folder))) ??
    folders.find(isProject) ??
    "."
  );
}

function findUserEnvironment(dir: string, checkout: string): UserEnvironment | undefined {
  const nearby = foldersAbove(`${dir}/file`).flatMap((folder) =>
    [".venv", "venv", "env"].map((name) => path.join(checkout, folder, name)),
  );
  const folder = [...nearby, process.env.VIRTUAL_ENV].find((place) => place && isVirtualEnvironment(place));
  if (!folder) return undefined;
  const records = sitePackagesOf(folder).flatMap((packages) => entriesOf(path.join(folder, packages)));
  const versions = records.flatMap(({ name }) => {
    const [, distribution, version] = /^(.+)-([^-]+)\.dist-info$/.exec(name) ?? [];
    return distribution && version ? [[normalizeName(distribution), version] as const] : [];
  });
  return { folder, versions: new Map(versions) };
}

type Table = Record<string, unknown>;

/** What lies at a dotted key of a TOML document; an empty table if nothing does. */
function at(document: unknown, key: string): Table {
  return key.split(".").reduce((value: Table, name) => Object(value[name]), Object(document));
}

/** A malformed manifest is for the syntax gate to report. */
function pyprojectIn(texts: Map<string, string>): unknown {
  return tryRead(() => parse(texts.get("pyproject.toml") ?? ""));
}

function groupsIn(texts: Map<string, string>): RequirementGroup[] {
  const document = pyprojectIn(texts);
  const groups = at(document, "dependency-groups");
  const listed = (value: unknown, depth = 0): string[] =>
    [value].flat().flatMap((entry) => {
      if (typeof entry === "string") return entry;
      return depth < 5 ? listed(groups[String(Object(entry)["include-group"])] ?? [], depth + 1) : [];
    });
  // Poetry's own ranges are of another syntax, so here they follow the name as a comment would.
  const ofPoetry = (key: string): string[] =>
    Object.entries(at(document, `tool.poetry.${key}`))
      .filter(([name]) => name !== "python")
      .map(([name, range]) => `${name} ;${JSON.stringify(range)}`);
  const each = (
    kind: "extra" | "group",
    key: string,
    read: (name: string, value: unknown) => string[],
  ): RequirementGroup[] =>
    Object.entries(at(document, key)).map(([name, value]) => ({
      kind,
      name,
      requirements: read(name, value),
    }));
  const linesIn = (text: string): string[] =>
    text
      .split("\n")
      .map((line) => line.replace(/(^|\s)#.*|\\$/, "").trim())
      .filter(Boolean);
  return [
    {
      kind: "main",
      name: "",
      requirements: [...listed(at(document, "project").dependencies), ...ofPoetry("dependencies")],
    },
    ...each("extra", "project.optional-dependencies", (_, value) => listed(value)),
    ...each("extra", "tool.poetry.extras", (_, value) => listed(value)),
    ...each("group", "dependency-groups", (_, value) => listed(value)),
    ...each("group", "tool.poetry.group", (name) => ofPoetry(`group.${name}.dependencies`)),
    ...[...texts]
      .filter(([name]) => REQUIREMENTS_FILE.test(name))
      .map(([name, text]): RequirementGroup => ({ kind: "file", name, requirements: linesIn(text) })),
  ];
}

function namesIn({ requirements }: RequirementGroup): string[] {
  return requirements.flatMap((line) => /^\w[\w.-]*(?![\w.+:-])/.exec(line)?.map(normalizeName) ?? []);
}

/** Nothing says which groups the tests need. These are taken: those named for tests, and those that the user has. */
function chooseGroups(
  groups: readonly RequirementGroup[],
  user: UserEnvironment | undefined,
): RequirementGroup[] {
  const hasTestGroup = groups.some(({ name }) => FOR_TESTS.test(name));
  return groups.filter((group) => {
    const { kind, name } = group;
    if (kind === "main" || MAIN_FILE.test(name) || FOR_TESTS.test(name)) return true;
    const names = namesIn(group);
    const isInstalled = names.filter((one) => user?.versions.has(one)).length > names.length / 2;
    if (FOR_DEVELOPMENT.test(name)) return isInstalled || (!hasTestGroup && names.includes("pytest"));
    // Other files tend to pin the same packages differently, as for the oldest versions that are supported.
    return kind !== "file" && isInstalled;
  });
}

function setOf(project: PythonProject): DependencySet {
  const { dir, texts, groups, user } = project;
  const lockFile = LOCK_FILES.find((name) => texts.has(name));
  const [manifest = "requirements.txt"] = [...MANIFESTS.filter((name) => texts.has(name)), ...texts.keys()];
  const mainFile = groups.find(({ name }) => MAIN_FILE.test(name))?.name;
  const interpreter = realPathOf(user ? path.join(user.folder, "bin/python") : (which("python3") ?? ""));
  const lock = lockFile && texts.get(lockFile);
  return {
    dir,
    files: lockFile ? [manifest, lockFile] : [mainFile ?? manifest],
    declarations: [
      groups,
      includedFiles(project),
      setuptoolsRequirements(texts),
      at(pyprojectIn(texts), "tool.uv"),
    ],
    lock,
    toolchain: interpreter,
    ...installerFor(project, lockFile, quote(interpreter ?? "python3")),
    compare: () => compare(project, lock),
    owns: ({ kind, file }) =>
      kind === "virtual-environment"
        ? path.dirname(file) === dir
        : isWithin(dir, file) && /\.egg-info$|version_*\.pyi?$/.test(file),
  };
}

/** The texts of the files that a chosen file brings in with `-r` or `-c`. */
function includedFiles({ texts, groups }: PythonProject): unknown[] {
  return groups.flatMap(({ name, requirements }) =>
    requirements.flatMap(
      (line) => texts.get(path.join(name, "..", /^-[rc]\s*(\S+)/.exec(line)?.[1] ?? "")) ?? [],
    ),
  );
}

function setuptoolsRequirements(texts: Map<string, string>): unknown {
  const [script = "", settings = ""] = [texts.get("setup.py"), texts.get("setup.cfg")];
  return [
    // A requirement with a version may lie anywhere in the script.
    script.match(
      /["'][\w.[\],-]+\s*[<>=~!]=?\s*\d[^"']*["']|(install_requires|extras_require)\s*=\s*[[{][^}\]]*/g,
    ),
    settings.match(/^install_requires.*(\n[ \t].*)*/m),
    table("options.extras_require")(settings),
  ];
}

function installerFor(
  project: PythonProject,
  lockFile: string | undefined,
  interpreter: string,
): Pick<DependencySet, "command" | "script" | "relock"> {
  const { texts, groups, user } = project;
  const named = (kind: string): string[] =>
    groups.filter((group) => group.kind === kind).map(({ name }) => name);
  const flags = (flag: string, kind: string): string =>
    named(kind)
      .map((name) => ` ${flag} ${quote(name)}`)
      .join("");
  const settings = (user && textOf(path.join(user.folder, "pyvenv.cfg"))) ?? "";
  const usesUv = lockFile === "uv.lock" || (/^uv = /m.test(settings) && which("uv") !== undefined);
  const pip = usesUv ? `uv pip install --python ${VENV_PYTHON}` : `${VENV_PYTHON} -m pip install`;
  // Someone who has no virtual environment gets their test tools from the system's packages, and so must this one.
  const seesSystem = user ? /^include-system-site-packages = true/m.test(settings) : !lockFile;
  const venv = `${usesUv ? `uv venv --python ${interpreter}` : `${interpreter} -m venv`}${seesSystem ? " --system-site-packages" : ""} .venv`;
  const script = (...steps: string[]): string => [...steps, ...addTestTools(project, pip)].join(" && ");

  if (lockFile === "uv.lock") {
    const isWorkspace = texts.get("pyproject.toml")?.includes("[tool.uv.workspace]");
    const command = `uv sync --locked${isWorkspace ? " --all-packages" : ""}${flags("--extra", "extra")}${flags("--group", "group")}`;
    return {
      command,
      script: script(user ? `${command} --python ${interpreter}` : command),
      relock: "uv lock",
    };
  }
  if (lockFile || Object.keys(at(pyprojectIn(texts), "tool.poetry.dependencies")).length > 0) {
    const command = `poetry install${flags("--extras", "extra")}${flags("--with", "group")}`;
    const activated = `VIRTUAL_ENV="$PWD/.venv" PATH="$PWD/.venv/bin:$PATH" ${command} --no-interaction`;
    return { command, script: script(venv, activated), relock: "poetry lock" };
  }
  const wanted = pipArguments(project, named("extra")).map(quote).join(" ");
  return {
    command: `pip install ${wanted}`.trim(),
    script: wanted ? script(venv, `${pip} ${wanted}`) : script(venv),
  };
}

/** A project that can be built is installed too, for its entry points and its metadata. */
function pipArguments({ texts, groups }: PythonProject, extras: readonly string[]): string[] {
  const hasScript = texts.has("setup.py");
  const isPackage = hasScript || texts.get("pyproject.toml")?.includes("[build-system]") === true;
  const ofSetuptools = `${texts.get("setup.py")}${texts.get("setup.cfg")}`.match(
    /\b(tests?|testing)(?=["']:| =)/g,
  );
  const all = [...new Set([...extras, ...(ofSetuptools ?? [])])];
  return [
    ...(isPackage ? ["-e", all.length > 0 ? `.[${all.join(",")}]` : "."] : []),
    ...groups.flatMap(({ kind, name, requirements }) => {
      if (kind === "file") return requirements.length > 0 ? ["-r", name] : [];
      return isPackage && kind !== "group" ? [] : requirements;
    }),
  ];
}

/** People often install pytest and its plug-ins by hand, and declare them nowhere. */
function addTestTools({ groups, user }: PythonProject, pip: string): string[] {
  if (groups.some((group) => namesIn(group).includes("pytest"))) return [];
  const tools = user
    ? [...user.versions].filter(([name]) => /^pytest(-|$)/.test(name)).map((tool) => quote(tool.join("==")))
    : ["pytest"].filter((name) => which(name));
  return tools.length > 0
    ? [`{ ${VENV_PYTHON} -c 'import pytest' 2>/dev/null || ${pip} ${tools.join(" ")}; }`]
    : [];
}

/** Without a virtual environment or a lock file, the packages are taken to be the system's, or conda's. */
function compare({ groups, user }: PythonProject, lock: string | undefined): InstallationMatch {
  if (!user) return lock && !process.env.CONDA_PREFIX ? "absent" : "plausible";
  const unconditional = groups.map((group) => ({
    ...group,
    requirements: group.requirements.filter((line) => !line.includes(";")),
  }));
  const pins = [
    ...(lock ?? "").matchAll(
      /^\[\[package\]\]\nname = "(.+)"\nversion = "(.+)"\n(?!source = \{ (editable|virtual))/gm,
    ),
    ...unconditional.flatMap(({ requirements }) => [
      ...requirements.join("\n").matchAll(/^([\w.-]+) *== *([\w.]+)$/gm),
    ]),
  ];
  // A lock file may hold several versions of a package, each for other interpreters.
  const isOtherVersion = [...groupBy(pins, ([, name = ""]) => normalizeName(name))].some(
    ([name, allowed]) => {
      const version = user.versions.get(name);
      return version && !allowed.some(([, , pinned = ""]) => releaseOf(pinned) === releaseOf(version));
    },
  );
  const needed = unconditional
    .filter(({ kind, name }) => kind === "main" || MAIN_FILE.test(name))
    .flatMap(namesIn);
  const seesSystem = /^include-system-site-packages = true/m.test(
    textOf(path.join(user.folder, "pyvenv.cfg")) ?? "",
  );
  const lacksOne = !seesSystem && needed.some((name) => !user.versions.has(name));
  return isOtherVersion || lacksOne ? "stale" : "plausible";
}

/** "2.0.0+cpu" and "2.0" are one release. */
function releaseOf(version: string): string {
  return version.replace(/(\.0)*(\+.*)?$/, "");
}
