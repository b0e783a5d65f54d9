import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../platform/git/repository.ts";
import { openCache } from "../platform/store.ts";
import { readJson, readText } from "./files.ts";

const DEFAULTS = {
  specsDir: "./specs",
  docsDir: "./docs/architecture",
  backlogDir: null as string | null,
  gitCommitAfterStage: true,
  commitPrefix: "forge",
  branchPerFeature: true,
  branchPrefix: "forge/",
  autoVerify: false,
  autoVerifyStages: {} as Record<string, boolean>,
  loopIterationMultiplier: 1.5,
  testCommand: null as string | null,
  typeCheckCommand: null as string | null,
  smokeCommand: null as string | null,
};
export type FeatureSettings = typeof DEFAULTS;

const folder = z.custom(
  (value) => typeof value === "string" && /^[^\0]+$/.test(value) && !/^\/|(^|\/)\.\.(\/|$)/.test(value),
  "a folder inside the repository",
);
const FORGE_CONFIG = z.object({
  specsDir: z.nullish(folder),
  docsDir: z.nullish(folder),
  backlogDir: z.nullish(folder),
  gitCommitAfterStage: z.nullish(z.boolean()),
  commitPrefix: z.nullish(z.string()),
  branchPerFeature: z.nullish(z.boolean()),
  branchPrefix: z.nullish(z.string()),
  autoVerify: z.nullish(z.boolean()),
  autoVerifyStages: z.nullish(z.record(z.string(), z.boolean())),
  loopIterationMultiplier: z.nullish(z.number("a number above 0").check(z.positive("a number above 0"))),
  testCommand: z.nullish(z.string()),
  typeCheckCommand: z.nullish(z.string()),
  smokeCommand: z.nullish(z.string()),
} satisfies Record<keyof FeatureSettings, z.ZodMiniType>);

/** `features:` in proofmark.yaml, else forge.config.json, over the defaults. */
export async function readSettings(repository: Repository): Promise<FeatureSettings> {
  const given =
    (await readOwnSettings(repository)) ??
    readJson<object>({ repository }, path.join(repository.root, "forge.config.json"), FORGE_CONFIG);
  const known = Object.entries(given ?? {}).filter(
    ([key, value]) => Object.hasOwn(DEFAULTS, key) && value !== null,
  );
  return { ...DEFAULTS, ...Object.fromEntries(known) };
}

async function readOwnSettings(repository: Repository): Promise<object | undefined> {
  const name = ["proofmark.yaml", "proofmark.yml"].find((file) =>
    fs.existsSync(path.join(repository.root, file)),
  );
  const text = name && readText({ repository }, path.join(repository.root, name));
  // Most projects have no such key, and are spared the parser.
  if (!name || !text?.includes("features")) return undefined;
  const { readProjectFile } = await import("../config/load.ts");
  const { settings } = await readProjectFile({ name, text }, openCache(repository));
  return settings.features;
}
