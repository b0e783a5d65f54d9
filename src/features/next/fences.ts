import fs from "node:fs";
import { shippedPath } from "../../platform/package.ts";

export function shell(...commands: string[]): string {
  return ["```sh", ...commands, "```"].join("\n");
}

export function template(name: string): string {
  const text = fs.readFileSync(shippedPath("templates", `${name}.md`), "utf8");
  return ["````markdown", text.trimEnd(), "````"].join("\n");
}
