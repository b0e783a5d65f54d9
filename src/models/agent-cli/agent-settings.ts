import fs from "node:fs/promises";
import path from "node:path";
import { matcher } from "../../core/globs.ts";

/** Settings and skills that some client loads unasked. `.env` can redirect one. */
const SETTINGS = /\.(claude|codex|gemini|agents|mcp\.json|geminiignore|ignore|rgignore|env)/;
const INSTRUCTIONS = /(CLAUDE|AGENTS|GEMINI)(\.\w+)?\.md/;
/** A path as far as its first part that is one of those. */
const AGENT_FILE = new RegExp(`^(.*?/)??(${SETTINGS.source}|${INSTRUCTIONS.source})(?=/|$)`, "i");

/** Removes from a copy whatever could steer a client that runs there, and the files that `ignore` covers. */
export async function removeAgentSettings(
  root: string,
  paths: ReadonlySet<string>,
  ignore: readonly string[],
): Promise<void> {
  // The copy's root may also hold files that git ignores.
  const steering = [...paths, ...(await fs.readdir(root))].flatMap(
    (file) => AGENT_FILE.exec(file)?.[0] ?? [],
  );
  for (const file of new Set([...steering, ...[...paths].filter(matcher(ignore))])) {
    await fs.rm(path.join(root, file), { recursive: true, force: true });
  }
}
