import path from "node:path";
import { Project, project, tempDir } from "../../support/project.js";

/** A fresh linked worktree, at a path with a space, of a repository whose first commit holds `files`. */
export function linkedWorktree(files) {
  const root = path.join(tempDir(), "my work");
  project(files).git("worktree", "add", "--quiet", root, "-b", "work");
  return new Project(root);
}
