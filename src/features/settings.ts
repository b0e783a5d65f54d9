import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Repository } from "../platform/git/repository.ts";
import { readJson, readText } from "./files.ts";
import { fields, flag, is, isMapping, optional, recordOf, type Shape, text } from "./shape.ts";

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

const folder = is(
  "a folder inside the repository",
  (value) => typeof value === "string" && /^[^\0]+$/.test(value) && !/^\/|(^|\/)\.\.(\/|$)/.test(value),
);
const SHAPES: Record<keyof FeatureSettings, Shape> = {
  specsDir: folder,
  docsDir: folder,
  backlogDir: folder,
  gitCommitAfterStage: flag,
  commitPrefix: text,
  branchPerFeature: flag,
  branchPrefix: text,
  autoVerify: flag,
  autoVerifyStages: recordOf(flag),
  loopIterationMultiplier: is("a number above 0", (value) => Number.isFinite(value) && Number(value) > 0),
  testCommand: text,
  typeCheckCommand: text,
  smokeCommand: text,
};
const SHAPE = fields(
  Object.fromEntries(Object.entries(SHAPES).map(([key, shape]) => [key, optional(shape)])),
);

/** `features:` in proofmark.yaml, else forge.config.json, over the defaults. */
export async function readSettings(repository: Repository): Promise<FeatureSettings> {
  const given =
    (await ownSettings(repository)) ??
    readJson<object>({ repository }, path.join(repository.root, "forge.config.json"), SHAPE);
  const known = Object.entries(given ?? {}).filter(
    ([key, value]) => Object.hasOwn(SHAPES, key) && value !== null,
  );
  return { ...DEFAULTS, ...Object.fromEntries(known) };
}

async function ownSettings(repository: Repository): Promise<object | undefined> {
  const name = ["proofmark.yaml", "proofmark.yml"].find((file) =>
    fs.existsSync(path.join(repository.root, file)),
  );
  if (!name) return undefined;
  const source = readText({ repository }, path.join(repository.root, name));
  // Most projects have no such key, and are spared the parser.
  if (!source?.includes("features")) return undefined;
  const { parseYaml } = await import("../config/plain-yaml.ts");
  const content = parseYaml(source);
  const given = isMapping(content) ? content.features : undefined;
  if (isMapping(content) && (given === undefined || given === null)) return undefined;
  const fault = SHAPE(given, "features");
  if (isMapping(given) && !fault && Object.keys(given).every((key) => Object.hasOwn(SHAPES, key)))
    return given;

  // The full reader is slow to load, but gives the line of the fault and the key that was meant.
  const { readProjectFile } = await import("../config/load.ts");
  await readProjectFile({ name, text: source });
  if (given === undefined) return undefined;
  throw new UsageError(`${name}: ${fault ?? '"features" has an unknown key'}.`, "Correct it and run again.");
}
