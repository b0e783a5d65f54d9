import path from "node:path";
import { UsageError } from "../core/errors.ts";
import { realPath } from "../platform/disk.ts";
import { Repository } from "../platform/git/repository.ts";
import { isInside } from "./files.ts";
import { type FeatureSettings, readSettings } from "./settings.ts";

/** A repository, with its settings for features. Every path is absolute. */
export interface FeatureProject {
  repository: Repository;
  root: string;
  specsDir: string;
  settings: FeatureSettings;
}

export async function openProject(cwd: string = process.cwd()): Promise<FeatureProject> {
  const repository = await Repository.open(cwd);
  const { root } = repository;
  const settings = await readSettings(repository);
  const specsDir = realPath(path.resolve(root, settings.specsDir));
  if (!isInside(root, specsDir)) {
    throw new UsageError(
      `${settings.specsDir} leads outside the repository.`,
      'Set "specsDir" to a folder inside it.',
    );
  }
  return { repository, root, specsDir, settings };
}
