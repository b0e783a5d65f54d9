import path from "node:path";
import type { Tree } from "../../platform/git/tree.ts";
import { findProjectsWithTests } from "./projects.ts";
import type { DetectedSuite } from "./runner.ts";

export const isRuby = (file: string): boolean => /\.(rb|rake|erb)$/.test(file);

/** The projects with tests that mention one of `marks`, each running `command` through Bundler if it has a Gemfile. */
export async function rubyProjects(
  tree: Tree,
  isTest: RegExp,
  marks: readonly string[],
  command: string,
): Promise<DetectedSuite[]> {
  const paths = await tree.paths();
  const projects: DetectedSuite[] = [];
  for (const dir of await findProjectsWithTests(tree, ["Gemfile", ".rspec", "Rakefile"], isTest, ".")) {
    const places = ["*.rb", "Gemfile", ".rspec"].map((name) => path.posix.join(dir, name));
    if ((await tree.grep(marks, places)).length === 0) continue;
    const isBundled = paths.has(path.posix.join(dir, "Gemfile"));
    projects.push({ dir, script: isBundled ? `bundle exec ${command}` : command });
  }
  return projects;
}
