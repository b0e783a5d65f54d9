// Many linters take as long to print their version as to check a file. Their package's own record says the same.
import path from "node:path";
import { tryParseJson } from "../core/json.ts";
import { entriesOf, textOf } from "../platform/files.ts";
import { normalizeName, sitePackagesOf } from "../workspace/dependencies/virtual-environment.ts";
import type { Linter } from "./linter.ts";
import { sourceOf } from "./pins.ts";

const RELEASE = /^\d+(\.\d+)+/;

/** The version of the linter's package, if `program` lies among the programs of an installation that holds it. */
export function installedVersionOf(linter: Linter, program: string): string | undefined {
  const source = linter.versionArgs.length > 0 ? sourceOf(linter) : undefined;
  const installation = path.join(program, "../..");
  if (source?.registry === "npm" && path.basename(path.dirname(program)) === ".bin") {
    const manifest = textOf(path.join(installation, source.name, "package.json"));
    return RELEASE.exec(Object(tryParseJson(manifest ?? "")).version)?.[0];
  }
  if (source?.registry !== "pypi" || !textOf(path.join(installation, "pyvenv.cfg"))) return undefined;
  const versions = sitePackagesOf(installation)
    .flatMap((folder) => entriesOf(path.join(installation, folder)))
    .flatMap(({ name }) => {
      const [, owner = "", version = ""] = /^([^-]+)-(.+)\.dist-info$/.exec(name) ?? [];
      return normalizeName(owner) === normalizeName(source.name) ? version : [];
    });
  return versions.length === 1 ? RELEASE.exec(versions.join())?.[0] : undefined;
}
