import { posix as path } from "node:path";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { findFilesNamed, NOT_OUR_PROJECT } from "./projects.ts";

/** A folder with Python tests, and which runner finds them. */
export interface PythonProject {
  dir: string;
  /** The text of its manifests. */
  settings: string;
  usesPytest: boolean;
  /** Its tests run through `manage.py test`. */
  usesDjango: boolean;
  /** The files that pytest collects by default. */
  pytestFiles: string[];
  /** The tests that only unittest's discovery finds, such as tests.py. */
  unittestFiles: string[];
}

export const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const UNITTEST_FILE = /(^|\/)test[^/]*\.py$/;
const DECLARES_TEST_CASE = /^class \w+\(.*Test\w*[,)][\s\S]*?^\s+(async )?def test/m;
export const MANIFESTS = ["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"];
const CONFIGURES_PYTEST = /^\[(tool[.:])?pytest[\].]/m;

/** The projects that configure pytest, and the nearest project around each test file. */
export async function findPythonProjects(tree: Tree): Promise<PythonProject[]> {
  const named = [...(await tree.paths())].filter(
    (file) => PYTEST_FILE.test(file) || UNITTEST_FILE.test(file),
  );
  const manifests = await tree.readAll(await findFilesNamed(tree, MANIFESTS));
  const others = await tree.readAll(named.filter((file) => !PYTEST_FILE.test(file)));
  const tests = named.filter(
    (file) => DECLARES_TEST_CASE.test(others.get(file) ?? "") || PYTEST_FILE.test(file),
  );
  const sites = tests.length > 0 ? await findDjangoSites(tree) : [];

  const roots = new Set([...[...manifests.keys()].map(path.dirname), ...sites]);
  const projectOf = (file: string): string => foldersAbove(file).find((dir) => roots.has(dir)) ?? ".";
  const configured = [...manifests].flatMap(([file, text]) =>
    CONFIGURES_PYTEST.test(text) ? path.dirname(file) : [],
  );
  return [...new Set([...configured, ...tests.map(projectOf)])].map((dir) => {
    const own = tests.filter((file) => projectOf(file) === dir);
    const ours = tests.filter((file) => isWithin(dir, file) && !NOT_OUR_PROJECT.test(file));
    const usesDjango = sites.includes(dir);
    // Django's tests do not load without its settings.
    const isForUnittest = (file: string): boolean =>
      !/\b(django|pytest)\b/.test(others.get(file) ?? "pytest");
    return {
      dir,
      settings: MANIFESTS.map((name) => manifests.get(path.join(dir, name)) ?? "").join("\n"),
      usesPytest: !usesDjango && (configured.includes(dir) || own.some((file) => PYTEST_FILE.test(file))),
      usesDjango,
      pytestFiles: ours.filter((file) => PYTEST_FILE.test(file)),
      unittestFiles: configured.includes(dir)
        ? []
        : own.filter((file) => ours.includes(file) && isForUnittest(file)),
    };
  });
}

/** The folders with Django's manage.py, unless the repository has taken up pytest. */
async function findDjangoSites(tree: Tree): Promise<string[]> {
  const scripts = await tree.readAll(await findFilesNamed(tree, ["manage.py"]));
  const sites = [...scripts]
    .filter(([, text]) => text.includes("django"))
    .map(([file]) => path.dirname(file));
  if (sites.length === 0) return [];
  const mentions = await tree.grep(["pytest"], ["*.py", "*.toml", "*.ini", "*.cfg", "*.txt", "*Pipfile"]);
  return mentions.length > 0 ? [] : sites;
}

/** The value of one of pytest's settings that list paths, in INI or TOML. */
export function pathsIn(settings: string, key: "testpaths" | "pythonpath"): string[] | undefined {
  const setting = new RegExp(String.raw`^${key}\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+\S.*)*)`, "m");
  return setting.exec(settings)?.[1]?.match(/[^\s"',[\]]+/g) ?? undefined;
}
