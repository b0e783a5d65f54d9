import { posix as path } from "node:path";
import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { findFilesAbove } from "./manifests.ts";
import { table } from "./sections.ts";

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
