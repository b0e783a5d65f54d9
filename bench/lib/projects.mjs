import path from "node:path";
import { readJson } from "../agreement/clone.mjs";

/** The projects of a list, or those of them that `names` has, each with its defaults and a folder to work in. */
export function readProjects(listFile, names, usage) {
  const list = listFile && readJson(listFile);
  if (!list) {
    console.error(usage);
    process.exit(2);
  }
  return list.projects
    .filter(({ name }) => names?.split(",").includes(name) ?? true)
    .map((project) => ({
      ...list.defaults,
      ...project,
      folder: path.resolve(path.dirname(listFile), "work", project.name),
    }));
}
