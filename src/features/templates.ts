import fs from "node:fs";
import { shippedPath } from "../platform/package.ts";

/** A page of templates/: `prd` for a stage's author, or `review/prd` for its reviewer. */
export function readTemplate(name: string): string {
  return fs.readFileSync(shippedPath("templates", `${name}.md`), "utf8").trimEnd();
}
