import { CONFIG_FILES } from "../../config/config.ts";
import { loadConfig } from "../../config/load.ts";
import { withReviewer } from "../../config/reviewer.ts";
import { configuredLinters } from "../../linters/configured.ts";
import { Repository } from "../../platform/git/repository.ts";
import type { DoctorContext } from "./check.ts";
import { DiskTree } from "./disk-tree.ts";

export function openDoctorContext(cwd: string): DoctorContext {
  const repository = once(() => Repository.open(cwd));
  const files = once(async () => new DiskTree(await repository()));
  const settings = once(async () => {
    const tree = await files();
    const [{ config, notes }, paths] = await Promise.all([loadConfig(tree, tree), tree.paths()]);
    // Like withReviewer, this refuses a name that the schema cannot know to be wrong.
    configuredLinters(config.lint.tools);
    return {
      config: withReviewer(config, undefined),
      notes,
      file: CONFIG_FILES.find((name) => paths.has(name)),
    };
  });
  return { cwd, repository, files, settings };
}

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}
