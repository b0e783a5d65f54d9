import path from "node:path";
import { entriesOf, statOf } from "../../platform/files.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { NAME_SEPARATOR } from "../../projects/shell-words.ts";
import { joinJUnitFiles, readJUnitFiles } from "./formats/junit-files.ts";
import { findProjectsWithTests } from "./projects.ts";
import type { ReportedTest, Runner, TestSelection } from "./runner.ts";

const TEST_FILE = /(^|\/)(src\/)?test\/.*\.(java|kt|groovy|scala)$/;
const NO_REPORTS = /^(\..*|node_modules|src|classes|test-classes)$/;
/** What JUnit and Gradle call the failure of a class's own setup. */
const SETUP = ["", "initializationError", "classMethod", "executionError"];

/** The folders of the builds that hold tests. `rootOf` gives the build file that answers for a path. */
export async function buildsWithTests(
  tree: Tree,
  manifests: readonly string[],
  rootOf: (file: string, tree: Tree) => Promise<string | undefined>,
): Promise<string[]> {
  const modules = await findProjectsWithTests(tree, manifests, TEST_FILE);
  const roots = await Promise.all(modules.map((dir) => rootOf(path.posix.join(dir, "src"), tree)));
  return [...new Set(roots.flatMap((root) => (root ? path.posix.dirname(root) : [])))];
}

/** The classes to run; undefined for all. Only in Java does a file's name tell its class. */
export function classesOf({ files, names }: TestSelection): string[] | undefined {
  const named = names?.map((name) => name.split(NAME_SEPARATOR)[0] ?? name);
  if (named?.every((name) => /^\w+$/.test(name))) return [...new Set(named)];
  const isJava = files?.every((file) => file.endsWith(".java"));
  return isJava ? files?.map((file) => path.basename(file, ".java")) : undefined;
}

/** A test's name is "Class > method", and its owner "module:package". */
export async function readJvmReports(report: string): Promise<ReportedTest[]> {
  return (await readJUnitFiles(report)).map(({ reportedIn, classname, name, status, message, ms }) => {
    const module = reportedIn.replace(/(^|\/)(target|build)\/(?!.*\/(target|build)\/).*/, "");
    const dot = classname.lastIndexOf(".");
    const isSetup = SETUP.includes(name) || name === classname;
    const failure = isSetup ? "broken" : "failed";
    return {
      owner: `${module}:${classname.slice(0, Math.max(dot, 0))}`,
      name: [...classname.slice(dot + 1).split("$"), ...(isSetup ? [] : [name])].join(NAME_SEPARATOR),
      status: status === "failed" || status === "broken" ? failure : status,
      ms,
      message: message?.replace(
        /^\s+at (org\.junit|org\.gradle|org\.apache\.maven|java\.base|jdk\.).*\n?/gm,
        "",
      ),
    };
  });
}

function reportsSince(time: number, dir: string): string[] {
  return entriesOf(dir).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return NO_REPORTS.test(entry.name) ? [] : reportsSince(time, file);
    return /^TEST-.*\.xml$/.test(entry.name) && (statOf(file)?.mtimeMs ?? 0) >= time ? [file] : [];
  });
}

/** What Maven and Gradle have in common. */
export const JVM: Pick<Runner, "tests" | "gather" | "locate"> = {
  tests: (file) => /\.(java|kt|groovy|scala)$/.test(file),
  gather: ({ cwd, startedAt }) => joinJUnitFiles(cwd, reportsSince(startedAt, cwd)),

  locate({ owner = "", name }, cwd, sources) {
    const [module = "", inPackage = ""] = owner.split(":");
    const [className = "", ...rest] = name.split(NAME_SEPARATOR);
    const files = sources
      .list(path.join(cwd, module, "src"))
      .flatMap((sourceSet) => sources.list(sourceSet))
      .flatMap((language) => sources.list(path.join(language, ...inPackage.split("."))));
    const namesakes = files.filter((file) => path.parse(file).name === className);
    const place = sources.declaration([...namesakes, ...files], "class|object", className);
    const method = rest.at(-1)?.replace(/[([].*/, "");
    return (place && method && sources.declaration([place.file], "void|fun|def", method)) || place;
  },
};
