// Which of the files that a project wrote for people and for other agents bear on a change.
import { matcher } from "../../../core/globs.ts";

/** Each governs its own folder, and those below. */
const NAMED =
  /^(?<folder>(?:.+\/)?)(?:\.github\/copilot-instructions\.md|\.cursorrules|(?:AGENTS|CLAUDE|GEMINI|REVIEW)\.md)$/;
const CONTRIBUTING = /^(?<folder>(?:.+?\/)??)(?:\.github\/)?CONTRIBUTING\.md$/;
/** Their front matter says where they apply. */
const SCOPED =
  /^(?<folder>(?:.+\/)?)(?:\.cursor\/rules\/.+\.mdc?|\.github\/instructions\/.+\.instructions\.md)$/;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---/s;

/** Those of `paths` that govern a folder with one of `files` in it. The outermost come first. */
export function ruleFilesAmong(paths: Iterable<string>, files: readonly string[]): string[] {
  return [...paths]
    .filter((path) => filesUnder(path, files).length > 0)
    .sort((a, b) => a.split("/").length - b.split("/").length);
}

/** "optional" is a guide for people, or a rule that its own tool leaves an agent to ask for. */
export function bearingOf(
  path: string,
  text: string,
  files: readonly string[],
): "binding" | "optional" | "none" {
  if (CONTRIBUTING.test(path)) return "optional";
  const head = SCOPED.test(path) ? FRONT_MATTER.exec(text)?.[1] : undefined;
  if (head === undefined) return "binding";
  if (valuesOf("excludeAgent", head).includes("code-review")) return "none";
  if (valuesOf("alwaysApply", head).includes("true")) return "binding";
  const globs = valuesOf("(?:globs|applyTo)", head);
  if (globs.length === 0) return "optional";
  return filesUnder(path, files).some(matcher(globs)) ? "binding" : "none";
}

/** From the folder that `path` governs. None if it is no file of rules. */
function filesUnder(path: string, files: readonly string[]): string[] {
  const folder = (SCOPED.exec(path) ?? NAMED.exec(path) ?? CONTRIBUTING.exec(path))?.groups?.folder;
  if (folder === undefined) return [];
  return files.filter((file) => file.startsWith(folder)).map((file) => file.slice(folder.length));
}

/** Cursor writes globs bare and with commas, which is not YAML. A quoted value or a list is read too. */
function valuesOf(key: string, head: string): string[] {
  const [, written = ""] = new RegExp(String.raw`^${key}:(.*(?:\n[ \t]*- .*)*)`, "m").exec(head) ?? [];
  const bare = written.replace(/ #.*|["']|^\s*- /gm, "").replace(/^\s*\[(.*)\]\s*$/, "$1");
  return (bare.match(/(?:\{.*?\}|[^,\n])+/g) ?? []).map((value) => value.trim()).filter(Boolean);
}
