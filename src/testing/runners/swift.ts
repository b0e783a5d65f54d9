import path from "node:path";
import { escapePattern, NAME_SEPARATOR, withoutFlags, words } from "../../projects/shell-words.ts";
import { joinJUnitFiles, readJUnitFiles } from "./formats/junit-files.ts";
import { findProjectsWithTests } from "./projects.ts";
import type { Runner } from "./runner.ts";
import { SourceFiles } from "./source-files.ts";

const functionOf = (name: string): string => name.split(NAME_SEPARATOR).at(-1)?.replace(/\(.*/, "") ?? name;

function filesBelow(dir: string, sources: SourceFiles): string[] {
  return sources.list(dir).flatMap((file) => (file.endsWith(".swift") ? file : filesBelow(file, sources)));
}

/** It can neither choose by file nor stop at the first failure. */
export const swiftTest: Runner = {
  name: "swift-test",
  compiles: true,
  tests: (file) => file.endsWith(".swift"),
  matches: (program, [command]) => program === "swift" && command === "test",

  async detect(tree) {
    const dirs = await findProjectsWithTests(tree, ["Package.swift"], /(^|\/)Tests\/.*\.swift$/);
    return dirs.map((dir) => ({ dir, script: "swift test" }));
  },

  arguments(args, { report, names, cache }) {
    const own = withoutFlags(args, ["--parallel", "--no-parallel", "--skip-build"]);
    const isParallel = args.some(({ value }) => value === "--parallel");
    return [
      ...withoutFlags(own, ["--xunit-output", "--scratch-path", "--build-path"], /./),
      // XCTest writes a report only under --parallel.
      ...words("--parallel", ...(isParallel ? [] : ["--num-workers", "1"])),
      ...words("--xunit-output", `${report}.xml`, "--scratch-path", path.join(cache, "swift")),
      ...words(...(names?.flatMap((name) => ["--filter", escapePattern(functionOf(name))]) ?? [])),
    ];
  },

  /** Swift Testing writes a second file beside XCTest's. */
  gather({ report }) {
    const dir = path.dirname(report);
    return joinJUnitFiles(
      dir,
      new SourceFiles().list(dir).filter((file) => file.startsWith(report)),
    );
  },

  read: async (report) => ({
    tests: (await readJUnitFiles(report)).map(({ classname, name, status, message, ms }) => {
      const [owner, ...groups] = classname.split(".");
      return { owner, name: [...groups, name].join(NAME_SEPARATOR), status, message, ms };
    }),
  }),

  locate({ owner = "", name }, cwd, sources) {
    const files = filesBelow(path.join(cwd, "Tests", owner), sources);
    const group = sources.declaration(files, "class|struct", name.split(NAME_SEPARATOR)[0] ?? name);
    return sources.declaration([...(group ? [group.file] : []), ...files], "func", functionOf(name));
  },
};
