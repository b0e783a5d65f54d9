import { ImportGraph } from "../../languages/imports/graph.ts";
import { pythonImports } from "../../languages/python/imports.ts";
import { roleOf } from "../../languages/roles.ts";
import type { Tree } from "../../platform/git/tree.ts";

/** The files that import these, directly or not. Those of a deleted file count too. */
export async function findImporters(touched: readonly string[], tree: Tree): Promise<string[]> {
  const files = [...(await tree.paths())].filter((file) => pythonImports.reads.test(file));
  const link = await pythonImports.prepare([...new Set([...files, ...touched])], tree, roleOf);
  const texts = [...(await tree.readAll(files))];
  const links = new Map(texts.map(([file, text]) => [file, link(file, pythonImports.scan(text).names)]));
  // A stub stands for its module.
  const modules = touched.map((file) => file.replace(/\.pyi$/, ".py"));
  return [...new ImportGraph(links).dependentsOf([...touched, ...modules])];
}
