import { readTemplate } from "../templates.ts";

export function shellBlock(...commands: string[]): string {
  return ["```sh", ...commands, "```"].join("\n");
}

export function templateBlock(name: string): string {
  return ["````markdown", readTemplate(name), "````"].join("\n");
}
