import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { linesOf } from "../../core/text.ts";
import { entriesOf, tryRead } from "../../platform/files.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { Workspace } from "../workspace.ts";

/** Lists each package's compiled archive. It compiles what the user's cache lacks, and runs none of it. */
const LISTING = ["go", "list", "-e", "-export", "-deps", "-test", "-f", "{{.BuildID}}\t{{.Export}}"];
/** The program that Go generates to call the tests needs these, even in a project that has no test yet. */
const FOR_TESTS = ["testing", "testing/internal/testdeps"];
const TIMEOUT_MS = 300_000;

/** The folder of the module that holds the first Go file among these. */
export function goModuleOf(files: readonly string[], root: string): string | undefined {
  const file = files.find((one) => one.endsWith(".go"));
  return file && foldersAbove(file).find((folder) => fs.existsSync(path.join(root, folder, "go.mod")));
}

/**
 * Gives a throwaway home a build cache with the compiled packages that the project needs, so that Go does not compile
 * the standard library for each command. They are copies, and the rest of the user's cache stays out of sight.
 */
export async function lendGoPackages(workspace: Workspace, cwd: string, home: string): Promise<Environment> {
  const cache = path.join(home, "go-build");
  const { stdout } = await workspace.run([...LISTING, "./...", ...FOR_TESTS], { cwd, timeoutMs: TIMEOUT_MS });
  for (const file of linesOf(stdout).flatMap(filesOfPackage)) {
    const folder = path.join(cache, path.basename(path.dirname(file)));
    fs.mkdirSync(folder, { recursive: true });
    tryRead(() =>
      fs.copyFileSync(file, path.join(folder, path.basename(file)), fs.constants.COPYFILE_FICLONE),
    );
  }
  // A dependency's key holds its folder, which must therefore not be reached through the new home.
  const modules = path.join(os.homedir(), "go/pkg/mod");
  return { GOCACHE: cache, GOFLAGS: "-vet=off", ...(fs.existsSync(modules) && { GOMODCACHE: modules }) };
}

/** A package's archive, and the index entry that leads there. A build id begins as that entry's name does. */
function filesOfPackage(line: string): string[] {
  const [id = "", archive = ""] = line.split("\t");
  const key = Buffer.from(id.split("/")[0] ?? "", "base64url").toString("hex");
  if (!key || !archive.endsWith("-d")) return [];
  const folder = path.join(archive, "../..", key.slice(0, 2));
  const entries = entriesOf(folder).filter(({ name }) => name.startsWith(key));
  return [archive, ...entries.map(({ name }) => path.join(folder, name))];
}
