import fs from "node:fs/promises";
import picomatch from "picomatch";
import { parse } from "yaml";
import { z } from "zod";
import type { Config } from "../../config/config.ts";
import type { ChangedFile } from "../../core/change.ts";
import { messageOf } from "../../core/errors.ts";
import { listingsOf, withoutContext } from "../../models/listing.ts";
import { decodeText } from "../../platform/encoding.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { shippedPath } from "../../platform/package.ts";
import type { GateContext } from "../gate.ts";
import type { ReviewBatch } from "./rules/batches.ts";

const THREE_PASSES = ["structure", "design", "adversarial"] as const;
const DEEP_PASSES = ["complexity", "data-structures", "paradigm", "efficiency", "flow"] as const;

const OWN_LENS = /^\.proofmark\/lenses\/(?!readme\.md$)[^/]+\.md$/i;
const SKILL = /^\.forge\/skills\/review\/[^/]+\/SKILL\.md$/;
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)([\s\S]*)$/;
const JUDGING = /^## Judging[ \t]*$/m;

const phrases = z.preprocess((value) => [value ?? []].flat(), z.array(z.string().min(1)));
const trigger = z
  .strictObject({ paths: phrases.default([]), text: phrases.default([]) })
  .refine(({ paths, text }) => paths.length + text.length > 0, "An empty trigger would never fire");

const settings = z.object({
  name: z.string().trim().min(1),
  pass: z.enum([...THREE_PASSES, ...DEEP_PASSES]).default("adversarial"),
  trigger: trigger.optional(),
  lane: z.enum(["code", "prose"]).default("code"),
  shadow: z.boolean().default(false),
});
const lensSettings = z.strictObject({ ...settings.shape, description: z.string().optional() });
/** A skill is written for other tools too. Their keys are ignored, and so is a trigger that is a sentence. */
const skillSettings = settings.extend({
  trigger: z.preprocess((value) => (typeof value === "string" ? undefined : value), trigger.optional()),
});

/** One way of looking at a change, and when it applies. */
export interface Lens extends z.infer<typeof settings> {
  /** What to look for. */
  checklist: string;
  /** How to confirm a finding, what not to report, and what each severity takes. May be empty. */
  judging: string;
  /** For a project's own lens, its file. */
  path?: string;
}

/** The built-in lenses and the base's own, which replace those of the same name. A change cannot write its lenses. */
export async function loadLenses(base: Tree): Promise<Lens[]> {
  const own = await loadProjectLenses(base);
  return [
    ...(await loadBuiltInLenses()).filter(({ name }) => !own.some((lens) => lens.name === name)),
    ...own,
  ];
}

export async function loadBuiltInLenses(): Promise<Lens[]> {
  const names = (await fs.readdir(shippedPath("lenses"))).filter((name) => name.endsWith(".md")).sort();
  return Promise.all(
    names.map(async (name) =>
      parseLens(name, decodeText(await fs.readFile(shippedPath("lenses", name))) ?? ""),
    ),
  );
}

async function loadProjectLenses(base: Tree): Promise<Lens[]> {
  const paths = [...(await base.paths())].filter((path) => OWN_LENS.test(path) || SKILL.test(path));
  const texts = await base.readAll(paths);
  const homes = new Map<string, string>();
  return paths.map((path) => {
    const lens = parseLens(path, texts.get(path) ?? "");
    const duplicate = homes.get(lens.name);
    if (duplicate)
      throw new Error(`The lenses ${duplicate} and ${path} are both named "${lens.name}". Rename one.`);
    homes.set(lens.name, path);
    return { ...lens, path };
  });
}

export function parseLens(file: string, text: string): Lens {
  const [, head = "", body = ""] = FRONT_MATTER.exec(text.replace(/\r\n?/g, "\n")) ?? [];
  const found = settingsIn(file, head);
  const [checklist = "", ...judging] = body.split(JUDGING).map((part) => part.trim());
  if (!checklist)
    throw new Error(`The lens ${file} has no checklist. Say what to look for, below the front matter.`);
  return { ...found, checklist, judging: judging.join("\n") };
}

function settingsIn(file: string, head: string): z.infer<typeof settings> {
  try {
    return (SKILL.test(file) ? skillSettings : lensSettings).parse(parse(head) ?? {});
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(
      `The lens ${file} needs front matter with a \`name\`, and optionally \`pass\`, \`trigger\`, \`lane\` and \`shadow\`. ` +
        `Lenses are read from the base, so a repair counts once it is committed there.\n${cause}`,
    );
  }
}

/** A lens with no trigger always applies. Phrases are sought in the added and removed lines. */
export function isTriggered({ trigger }: Lens, batch: ReviewBatch): boolean {
  if (!trigger) return true;
  const matchesPath = picomatch(trigger.paths, { dot: true, nocase: true });
  return batch.some(({ path, text }) => {
    const code = withoutContext(text).toLowerCase();
    return matchesPath(path) || trigger.text.some((phrase) => code.includes(phrase.toLowerCase()));
  });
}

/** One reviewer, and the lenses that it holds. */
export interface PlannedPass {
  name: string;
  lenses: Lens[];
  /** It looks for defects of every kind, and its lenses only add to that. */
  isGeneral?: boolean;
}

/**
 * The passes that review `files`, in the order that `strict` runs them. A shadow lens joins the prompt of its pass,
 * and so costs no call.
 */
export async function planPasses(
  files: readonly ChangedFile[],
  { config, base }: Pick<GateContext, "config" | "base">,
): Promise<PlannedPass[]> {
  const listings = files.flatMap(listingsOf);
  const code = (await loadLenses(base)).filter((lens) => lens.lane === "code" && isTriggered(lens, listings));
  const passesOf = (names: readonly string[]): PlannedPass[] =>
    names
      .map((name) => ({ name, lenses: code.filter(({ pass }) => pass === name) }))
      .filter(({ lenses }) => lenses.some(({ shadow }) => !shadow));
  const general = { name: config.profile, lenses: code.filter(joinsGeneralPass), isGeneral: true };
  return [
    ...(takesThreePasses(config) ? passesOf(THREE_PASSES) : [general]),
    ...(config.review.deep ? passesOf(DEEP_PASSES) : []),
  ];
}

/** A capable model needs no list of the usual defects, but it cannot know what one project cares about. */
export function joinsGeneralPass({ path, lane, pass }: Lens): boolean {
  return path !== undefined && lane === "code" && THREE_PASSES.some((name) => name === pass);
}

function takesThreePasses({ profile, review }: Config): boolean {
  if (profile !== "standard") return profile === "strict";
  return review.deep === true || THREE_PASSES.some((name) => Object.hasOwn(review.passes, name));
}
