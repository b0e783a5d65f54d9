import type { ChangedFile, FileVersion } from "../core/change.ts";
import { matcher } from "../core/globs.ts";
import { roleOf } from "./roles.ts";

const PLAIN_INSTRUCTIONS = /\.(txt|mdc|prompt|(cursor|windsurf|cline)rules)$/i;

/** The changed instructions for agents. A skill's script is code, and stays so whatever the globs cover. */
export function instructionFilesAmong(
  files: readonly ChangedFile[],
  globs: readonly string[],
): ChangedFile[] {
  if (globs.length === 0) return [];
  const isCovered = matcher(globs);
  return files.filter(
    ({ path, before, after }) =>
      isCovered(path) && [before, after].every((side) => !side || isPlainText(side)),
  );
}

function isPlainText({ kind, path, text }: FileVersion): boolean {
  if (kind !== "text") return false;
  const role = roleOf(path, text);
  if (role === "config") return /\.\w+rules$/.test(path) && PLAIN_INSTRUCTIONS.test(path);
  return role === "docs" || ((role === "data" || role === "source") && PLAIN_INSTRUCTIONS.test(path));
}
