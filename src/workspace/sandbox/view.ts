import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { entriesOf, isInside, realPathOf } from "../../platform/files.ts";
import { isVirtualEnvironment } from "../dependencies/virtual-environment.ts";
import { dependenciesAmong } from "../ignored.ts";
import type { Workspace } from "../workspace.ts";
import type { Confinement } from "./sandbox.ts";
import { toolchains } from "./toolchains.ts";

/** Where servers installed by hand or by Homebrew keep their data, sockets and passwords. */
const OF_SERVERS = ["/usr/local/var", "/usr/local/etc"];

/** What a command in `workspace` may read besides the copy. `original` is the repository's root. */
export function viewFrom(
  workspace: Workspace,
  original: string,
  system: readonly string[],
  program: string,
): Pick<Confinement, "system" | "hidden" | "readable"> {
  const personal = [os.homedir(), original].map((folder) => realPathOf(folder) ?? folder);
  const isOfSystem = (file: string): boolean => system.some((folder) => isInside(folder, file));
  const hidden = [...personal, ...OF_SERVERS].filter((folder) => isOfSystem(folder) && fs.existsSync(folder));

  const programs = [program, "node", "python3", "python"].flatMap((name) => workspace.which(name) ?? []);
  const tools = toolchains(programs).filter((folder) =>
    [original, path.dirname(workspace.scratch)].every((own) => !isInside(own, realPathOf(folder) ?? folder)),
  );
  const dependencies = workspace.inputs().filter(isDependencyFolder);
  const wanted = [...tools, ...dependencies, ...dependencies.flatMap(storesBehind), ...wiringOf(workspace)];
  const readable = wanted
    .filter((file) => fs.existsSync(file))
    .flatMap((file) => [file, realPathOf(file) ?? file])
    .filter((file) => !isOfSystem(file) || hidden.some((folder) => isInside(folder, file)))
    .filter((file) => !personal.some((folder) => isInside(realPathOf(file) ?? file, folder)));
  return { system, hidden, readable: outermost(readable) };
}

/** The ignored files that `workspace.include` brought into the copy, such as `.env`, relative to its root. */
export function includedFiles(workspace: Workspace, original: string): string[] {
  const borrowed = workspace
    .inputs()
    .filter((file) => isInside(original, file))
    .map((file) => path.relative(original, file));
  const dependencies = dependenciesAmong(borrowed, original);
  return borrowed.filter((file) => !dependencies.some((dependency) => isInside(dependency.file, file)));
}

function isDependencyFolder(file: string): boolean {
  return path.basename(file) === "node_modules" || isVirtualEnvironment(file);
}

/** The other node_modules folders that this one's packages are links into. */
function storesBehind(modules: string): string[] {
  return entriesOf(modules).flatMap((entry) => {
    const file = path.join(modules, entry.name);
    if (entry.isSymbolicLink()) return realPathOf(file)?.match(/^.*?\/node_modules(?=\/)/) ?? [];
    return entry.name.startsWith("@") ? storesBehind(file) : [];
  });
}

/** What a workspace keeps beside its copy to lead Python and Node there. */
function wiringOf({ root, scratch }: Workspace): string[] {
  return [path.join(scratch, "../python"), path.join(scratch, "../venv"), path.join(root, "../node_modules")];
}

function outermost(files: readonly string[]): string[] {
  const distinct = [...new Set(files)];
  return distinct.filter((file) => !distinct.some((other) => other !== file && isInside(other, file)));
}
