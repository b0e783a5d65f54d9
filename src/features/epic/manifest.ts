import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { readJson, shown, updateJson } from "../files.ts";
import { type EpicManifest, MANIFEST_FILE, now } from "../formats.ts";
import { type Feature, featureAt, isEpic } from "../locate.ts";
import type { Project } from "../project.ts";
import { faultOf, MANIFEST } from "./validate.ts";

export function manifestFileOf(project: Project, epic: string): string {
  return path.join(featureAt(project, epic).dir, MANIFEST_FILE);
}

export function readManifest(project: Project, epic: string): EpicManifest {
  const file = manifestFileOf(project, epic);
  const manifest = readJson<EpicManifest>(project, file, MANIFEST) ?? missing(project, file);
  const fault = faultOf(manifest);
  if (!fault) return manifest;
  throw new UsageError(`${shown(project, file)}: ${fault}.`, 'Correct it with "proofmark feature epic".');
}

/** The manifest of a feature's epic. Undefined if it is in none, or if this branch lacks the manifest. */
export function epicOf({ project, epic }: Feature): EpicManifest | undefined {
  return epic !== undefined && isEpic(project, epic) ? readManifest(project, epic) : undefined;
}

/** Writes a new revision, unless it would be faulty. The old one may be, so that an edit can mend it. */
export function reviseManifest(
  project: Project,
  epic: string,
  edit: (manifest: EpicManifest) => void,
): Promise<EpicManifest> {
  const file = manifestFileOf(project, epic);
  return updateJson<EpicManifest>(project, file, MANIFEST, (current) => {
    const manifest = current ?? missing(project, file);
    edit(manifest);
    const fault = MANIFEST(manifest, "") ?? faultOf(manifest);
    if (!fault) return { ...manifest, revision: (manifest.revision ?? 1) + 1, updatedAt: now() };
    throw new UsageError(
      `${shown(project, file)} cannot take that change: ${fault}.`,
      "It was left as it is.",
    );
  });
}

function missing(project: Project, file: string): never {
  throw new UsageError(
    `There is no ${shown(project, file)}.`,
    'Check the name against "proofmark feature status", or start the epic with "proofmark feature epic new".',
  );
}
