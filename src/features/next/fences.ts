import { readTemplate } from "../templates.ts";

export function shell(...commands: string[]): string {
  return ["```sh", ...commands, "```"].join("\n");
}

export function template(name: string): string {
  return ["````markdown", readTemplate(name), "````"].join("\n");
}
