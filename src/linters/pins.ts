// The version of a linter that a project's hooks, CI or lock file install, where its own dependencies may lack it.
import { posix as path } from "node:path";
import { parseDocument } from "yaml";
import { matcher } from "../core/globs.ts";
import { distinctBy } from "../core/lists.ts";
import { foldersAbove, isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { readPackages } from "../projects/npm-packages.ts";
import type { ToolRelease } from "../workspace/workspace.ts";
import type { Linter, LintJob } from "./linter.ts";

interface Pin {
  version: string;
  /** What is installed with it. */
  requirements: string[];
}

const HOOKS_FILE = ".pre-commit-config.yaml";
/** In order of preference. */
const PINNING_FILES = [
  HOOKS_FILE,
  "{tox.ini,tox.toml,noxfile.py}",
  "{.github/workflows/*.{yml,yaml},.gitlab-ci.yml,.circleci/config.yml}",
  "{Makefile,justfile,pyproject.toml,*requirements*.txt,requirements/*.txt}",
  "{uv,poetry}.lock",
];

/** Digits and dots alone, as it goes into a command. */
const VERSION = String.raw`v?(\d+(?:\.\d+)+)(?![\w.*-])`;
/** A name in the registry, with a version or a range. It can be no address, path or option. */
const REQUIREMENT = /^((?:@[\w-]+\/)?\w[\w.-]*)(?:(?:[=~><]=|@[\^~]?)\d[\w.]*)?$/;

/** The release of a built-in linter that `tree` pins, in or above the job's folder. */
export async function findPinnedRelease(
  linter: Linter,
  { folder }: LintJob,
  tree: Tree,
): Promise<ToolRelease | undefined> {
  const source = sourceOf(linter);
  if (!source || (source.registry === "npm" && (await isDeclared(source.name, folder, tree))))
    return undefined;
  const paths = [...(await tree.paths())];
  const files = foldersAbove(path.join(folder, "file")).flatMap((above) => {
    const inside = paths.filter((file) => isWithin(above, file));
    return PINNING_FILES.flatMap((glob) => {
      const matches = matcher([`/${glob}`]);
      return inside.filter((file) => matches(above === "." ? file : file.slice(above.length + 1)));
    });
  });
  const texts = await tree.readAll(files);
  for (const file of files) {
    const text = texts.get(file) ?? "";
    const pin =
      (path.basename(file) === HOOKS_FILE && hookPinIn(text, source.name)) || pinIn(text, source.name);
    if (!pin) continue;
    const nameOf = (requirement: string): string => REQUIREMENT.exec(requirement)?.[1] ?? "";
    const addOns = distinctBy(pin.requirements, nameOf).filter((one) => linter.addOns?.test(nameOf(one)));
    const name = linter.goPackage?.(pin.version) ?? source.name;
    return { registry: source.registry, name, version: pin.version, addOns, file };
  }
  return undefined;
}

/** The package comes from our own record of the linter. A project's files choose only its version. */
export function sourceOf({
  name,
  install,
  goPackage,
  isCustom,
}: Linter): Pick<ToolRelease, "registry" | "name"> | undefined {
  if (isCustom) return undefined;
  if (goPackage) return { registry: "go", name };
  const [, pip, npm] = /^(?:pip install (\S+)|npm install --save-dev (\S+))/.exec(install) ?? [];
  if (pip) return { registry: "pypi", name: pip };
  return npm ? { registry: "npm", name: npm } : undefined;
}

/** A linter in package.json is meant to run among the project's other packages. */
async function isDeclared(name: string, folder: string, tree: Tree): Promise<boolean> {
  const packages = await readPackages(tree);
  return packages.some(({ dir, dependencies }) => isWithin(dir, folder) && dependencies.includes(name));
}

/** A tool's own repository and its mirrors are tagged with its versions. A frozen one has the tag in a comment. */
function hookPinIn(text: string, name: string): Pin | undefined {
  const document = parseDocument(text.replace(/\brev: *\S+ +# frozen: /g, "rev: "), { schema: "failsafe" });
  const listed = (value: unknown, key: string): unknown[] => [Object(value)[key] ?? []].flat();
  const own = new RegExp(
    String.raw`/(mirrors-)?${path.basename(name)}(-pre-commit|-python)?(\.git)?/?$`,
    "i",
  );
  const repos = document.errors.length > 0 ? [] : listed(document.toJS({ maxAliasCount: -1 }), "repos");
  const entry = repos.find((one) => own.test(String(listed(one, "repo"))));
  const requirements = listed(entry, "hooks")
    .flatMap((hook) => listed(hook, "additional_dependencies"))
    .map(String);
  const tag = new RegExp(`^${VERSION}`).exec(String(listed(entry, "rev")))?.[1];
  const version = pinIn(requirements.join("\n"), name)?.version ?? tag;
  return version ? { version, requirements } : undefined;
}

function pinIn(written: string, name: string): Pin | undefined {
  const text = written.replace(/(^|[ \t])#.*/gm, "");
  const forms = [
    // ruff==0.6.9, or uvx ruff@0.6.9, but not the tag of a GitHub action.
    String.raw`(?=${name})(?<![\w.-]|uses: *\S*)${name}(?:\[[\w,]+\])?(?: *== *|@)`,
    // The input of the tool's own GitHub action.
    String.raw`/${name}-action@.*(?:\n(?!\s*- ).*)*?\n\s*version: *["']?`,
    // RUFF_VERSION: 0.6.9
    String.raw`\b${name.toUpperCase().replaceAll("-", "_")}_VERSION *[:?]?[:=] *["']?`,
    // An entry in a lock file.
    String.raw`^name = "${name}"\nversion = "`,
  ];
  const version = new RegExp(`(?:${forms.join("|")})${VERSION}`, "m").exec(text)?.[1];
  const requirements = text.match(/(?<![^\s"'[=])[@\w][\w./-]*(==|@)\d[\w.]*/g) ?? [];
  return version ? { version, requirements } : undefined;
}
