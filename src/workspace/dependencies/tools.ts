// Installs one version of a tool in a folder of its own, apart from the project and its dependencies.
import path from "node:path";
import { digest } from "../../core/hash.ts";
import { quote } from "../../core/shell.ts";
import { realPathOf } from "../../platform/files.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { which } from "../../platform/process/which.ts";
import type { InstalledTool, ToolRelease, WorkspaceSettings } from "../workspace.ts";
import { install } from "./install.ts";
import { sitePackagesOf } from "./virtual-environment.ts";

interface Installer {
  /** The program that the installation is made with, and for. */
  toolchain: string;
  /** Joins a name to a version. */
  at: string;
  /** As a user would type it, without the packages. */
  command: string;
  script(packages: string): string;
  /** The folder that the script makes, and where its programs and packages lie in that. */
  folder: string;
  programs: string;
  packagesIn?(folder: string): string | undefined;
}

const INSTALLERS: Record<ToolRelease["registry"], Installer> = {
  pypi: {
    toolchain: "python3",
    at: "==",
    command: "pip install",
    script: (packages) =>
      which("uv")
        ? `uv venv .venv && uv pip install --python .venv/bin/python ${packages}`
        : `python3 -m venv .venv && .venv/bin/python -m pip install ${packages}`,
    folder: ".venv",
    programs: "bin",
    packagesIn: (folder) => sitePackagesOf(folder).map((packages) => path.join(folder, packages))[0],
  },
  npm: {
    toolchain: "node",
    at: "@",
    command: "npm install",
    script: (packages) => `npm install --prefix . --ignore-scripts --no-audit --no-fund ${packages}`,
    folder: "node_modules",
    programs: ".bin",
    packagesIn: (folder) => folder,
  },
  go: {
    toolchain: "go",
    at: "@v",
    command: "go install",
    script: (packages) => `GOBIN="$PWD/vendor" go install ${packages}`,
    folder: "vendor",
    programs: ".",
  },
};

/** The release is installed once, and kept for later runs. Throws an InstallError. */
export async function installTool(
  { registry, name, version, addOns, file }: ToolRelease,
  repository: Repository,
  settings: WorkspaceSettings,
): Promise<InstalledTool> {
  const { toolchain, at, command, script, folder, programs, packagesIn } = INSTALLERS[registry];
  const packages = [`${name}${at}${version}`, ...addOns].map(quote).join(" ");
  const [made] = await install(
    {
      dir: ".",
      files: [file],
      command: `${command} ${packages}`,
      script: script(packages),
      owns: (entry) => entry.file === folder,
    },
    // With none of the project's files there, none can run during the install.
    { id: digest(registry, packages, realPathOf(which(toolchain) ?? "")), tree: await emptyTree(repository) },
    repository,
    settings,
  );
  if (!made?.checkout) throw new Error(`"${command} ${packages}" installed nothing.`);
  const place = path.join(made.checkout, folder);
  return { programs: path.join(place, programs), packages: packagesIn?.(place) };
}
