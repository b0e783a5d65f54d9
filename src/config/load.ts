import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { messageOf, UsageError, unlessUsageError } from "../core/errors.ts";
import { decodeText, notTextError } from "../platform/encoding.ts";
import type { Tree } from "../platform/git/tree.ts";
import { type CacheStore, remembered } from "../platform/store.ts";
import {
  CODE_FORGE_FILE,
  CONFIG_FILES,
  type Config,
  DEFAULT_CONFIG,
  type Settings,
  withSettings,
} from "./config.ts";
import { withoutLoosening } from "./loosening.ts";

export interface LoadedConfig {
  config: Config;
  /** What the user should know about which settings applied. */
  notes: string[];
}

interface ProjectSettings {
  settings: Settings;
  notes: string[];
}

interface SettingsFile {
  name: string;
  /** Undefined if the file is binary. */
  text: string | undefined;
}

/**
 * A change is judged by its base's rules: the user's models, and over them the base's proofmark.yaml.
 * With a `cache`, a file that was read before does not load the parser again.
 */
export async function loadConfig(base: Tree, head: Tree, cache?: CacheStore): Promise<LoadedConfig> {
  const [personal, before, after] = await Promise.all([
    loadPersonalSettings(cache),
    findSettingsFile(base),
    findSettingsFile(head),
  ]);
  const own = withSettings(DEFAULT_CONFIG, personal);
  // Once committed, the head's file judges the next change, so a fault in it has to stop this one.
  const proposed = after && (await readProjectFile(after, cache));
  const { settings = {}, notes = [] } = proposed ?? {};
  if (before?.text === after?.text && before?.name === after?.name)
    return { config: withSettings(own, settings), notes };

  // A broken file at the base must not stop the change that mends it.
  const inForce = before && (await readProjectFile(before, cache).catch(unlessUsageError));
  if (inForce) {
    const note = `The base's ${before.name} judged this change. The edit to it applies once it is committed.`;
    return { config: withSettings(own, inForce.settings), notes: [note, ...inForce.notes] };
  }
  const { kept, refused } = withoutLoosening(own, settings);
  const note = `A change cannot loosen its own checks, so these apply only once ${after?.name} is committed: ${refused.join(", ")}.`;
  return { config: withSettings(own, kept), notes: refused.length > 0 ? [note, ...notes] : notes };
}

/** What a tree's own file says. Undefined where there is none, or a broken one, which judges nothing. */
export async function readSettingsIn(tree: Tree): Promise<Settings | undefined> {
  const file = await findSettingsFile(tree);
  return file && (await readProjectFile(file).catch(unlessUsageError))?.settings;
}

/** What one of `CONFIG_FILES` says. */
export function readProjectFile(file: SettingsFile, cache?: CacheStore): Promise<ProjectSettings> {
  return remembered(cache, ["settings", file], () => parseProjectFile(file));
}

async function parseProjectFile(file: SettingsFile): Promise<ProjectSettings> {
  if (file.name !== CODE_FORGE_FILE) return { settings: await parse(file, "projectSchema"), notes: [] };
  if (file.text === undefined) throw notTextError(file.name);
  const { readGateFile } = await import("./code-forge.ts");
  const { settings, unused } = readGateFile(file.name, file.text);
  const note = `Proofmark reads ${file.name}, but does not use: ${unused.join(", ")}.`;
  return { settings, notes: unused.length > 0 ? [note] : [] };
}

async function findSettingsFile(tree: Tree): Promise<SettingsFile | undefined> {
  const texts = await tree.readAll(CONFIG_FILES);
  for (const name of CONFIG_FILES) {
    if (texts.has(name) || (await tree.isBinary(name))) return { name, text: texts.get(name) };
  }
  return undefined;
}

export function personalFile(): string {
  const home = process.env.XDG_CONFIG_HOME || path.join(os.homedir(), ".config");
  return path.join(home, "proofmark", "config.yaml");
}

export async function loadPersonalSettings(cache?: CacheStore): Promise<Settings> {
  const name = personalFile();
  const bytes = await fs.readFile(name).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
    throw new UsageError(
      `Cannot read ${name}: ${messageOf(error)}.`,
      "Make it a readable file, or remove it.",
    );
  });
  if (!bytes) return {};
  const file = { name, text: decodeText(bytes) };
  // Private terms are not copied into a repository, not even into its git directory.
  const store = file.text?.includes("privateTerms") ? undefined : cache;
  return remembered(store, ["personal settings", file], () => parse(file, "personalSchema"));
}

/** The parser and the schema take longer to load than a scan takes to run, and most projects have no file. */
async function parse(
  { name, text }: SettingsFile,
  schema: "projectSchema" | "personalSchema",
): Promise<Settings> {
  if (text === undefined) throw notTextError(name);
  const [{ parseYamlFile }, schemas] = await Promise.all([import("./yaml-file.ts"), import("./schema.ts")]);
  return parseYamlFile<Settings>(name, text, schemas[schema]);
}
