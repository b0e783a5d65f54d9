// The dependencies of Bundler and Composer, which both install into a `vendor` folder.
import { posix as path } from "node:path";
import { tryParseJson } from "../../core/json.ts";
import { realPathOf, textOf } from "../../platform/files.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { which } from "../../platform/process/which.ts";
import { type Ecosystem, FOREIGN_MANIFEST, type InstallationMatch } from "./dependency-set.ts";

interface VendoredProject {
  dir: string;
  files: string[];
  manifest: string;
  lock: string | undefined;
}

interface ComposerPackage {
  name: string;
  version: string;
  dist?: { reference?: string };
}

const COMPOSER_FIELDS = ["require", "require-dev", "repositories", "autoload", "autoload-dev", "config"];

/** The user's gems are never called stale: `bundle exec` itself refuses any but those of the lock file. */
export const bundler: Ecosystem = {
  sampleFile: "main.rb",
  async find(tree) {
    const paths = [...(await tree.paths())];
    const gemspecs = await tree.readAll(paths.filter((file) => file.endsWith(".gemspec")));
    return (await findProjects(tree, "Gemfile", "Gemfile.lock")).map(({ dir, files, manifest, lock }) => ({
      dir,
      files,
      declarations: [
        manifest.replace(/^\s*(#.*)?\n/gm, ""),
        [...gemspecs]
          .filter(([file]) => isWithin(dir, file))
          .map(([, text]) => text.match(/\.add_\w*dependency.*/g)),
      ],
      lock,
      toolchain: realPathOf(which("ruby") ?? ""),
      command: "bundle install",
      script: "bundle config set --local path vendor/bundle && bundle install",
      env: { BUNDLE_FROZEN: lock && "true", BUNDLE_RETRY: "1", BUNDLE_APP_CONFIG: ".bundle" },
      compare: () => "plausible",
      owns: ({ file }) => /^(\.bundle|vendor$|vendor\/bundle)/.test(path.relative(dir, file)),
    }));
  },
};

export const composer: Ecosystem = {
  sampleFile: "index.php",
  async find(tree, checkout) {
    return (await findProjects(tree, "composer.json", "composer.lock")).map(
      ({ dir, files, manifest, lock }) => ({
        dir,
        files,
        declarations: COMPOSER_FIELDS.map((field) => Object(tryParseJson(manifest))[field]),
        lock,
        toolchain: realPathOf(which("php") ?? ""),
        command: "composer install",
        script: "composer install --no-interaction --no-progress",
        relock: "composer update",
        compare: () => compareWithComposerLock(lock, path.join(checkout, dir)),
        owns: ({ file }) => isWithin(path.join(dir, "vendor"), file),
      }),
    );
  },
};

async function findProjects(tree: Tree, manifestName: string, lockName: string): Promise<VendoredProject[]> {
  const isWanted = (file: string): boolean => [manifestName, lockName].includes(path.basename(file));
  const texts = await tree.readAll(
    [...(await tree.paths())].filter((file) => isWanted(file) && !FOREIGN_MANIFEST.test(file)),
  );
  return [...texts]
    .filter(([file]) => path.basename(file) === manifestName)
    .map(([file, manifest]) => {
      const dir = path.dirname(file);
      const lock = texts.get(path.join(dir, lockName));
      return { dir, files: lock ? [manifestName, lockName] : [manifestName], manifest, lock };
    });
}

function compareWithComposerLock(lock: string | undefined, root: string): InstallationMatch {
  const record = textOf(path.join(root, "vendor/composer/installed.json"));
  if (!record) return "absent";
  const versionsIn = (text: string): string => {
    const document = Object(tryParseJson(text));
    const packages: ComposerPackage[] = [...(document.packages ?? []), ...(document["packages-dev"] ?? [])];
    return String(packages.map(({ name, version, dist }) => [name, version, dist?.reference]).sort());
  };
  return !lock || versionsIn(lock) === versionsIn(record) ? "plausible" : "stale";
}
