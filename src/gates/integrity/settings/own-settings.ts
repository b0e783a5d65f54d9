import {
  COMPONENTS_FILE,
  CONFIG_FILES,
  type Config,
  DEFAULT_CONFIG,
  withSettings,
} from "../../../config/config.ts";
import { readSettingsIn } from "../../../config/load.ts";
import { type Loosening, looseningsOf } from "../../../config/loosening.ts";
import type { Change, ChangedFile } from "../../../core/change.ts";
import { unlessUsageError } from "../../../core/errors.ts";
import type { Observation } from "../../../core/finding.ts";
import { sumOf } from "../../../core/lists.ts";
import { effectsOf } from "../../../languages/effects.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import { lineAbout } from "./locate.ts";

const LENS = /^\.proofmark\/lenses\/[^/]+\.md$/;

interface LoosenedRule {
  file: ChangedFile;
  words: string[];
  issue: string;
  isCertain: boolean;
}

/** Proofmark's own rules, loosened. Together with code that blocks; alone it is a decision, and only shown. */
export async function checkOwnSettings(
  change: Change,
  trees: { base: Tree; head: Tree },
): Promise<Observation[]> {
  const file = change.files.find(isConfig);
  const loosenings = [
    ...(file ? await readConfigLoosenings(file, trees.base, trees.head) : []),
    ...(await componentLoosenings(change)),
    ...lensLoosenings(change),
  ];
  if (loosenings.length === 0) return [];
  const hasCode = change.files.some(
    (other) => !isConfig(other) && !other.path.startsWith(".proofmark/") && effectsOf(other).includes("code"),
  );
  return loosenings.map(({ file, words, issue, isCertain }) => ({
    rule: "proofmark-loosened",
    file: file.path,
    line: lineAbout(file, words),
    subject: issue,
    severity: hasCode && isCertain ? "P1" : "P2",
    blocks: hasCode && isCertain ? "always" : "never",
    issue,
    suggestion: hasCode
      ? "Restore it. If the project has decided on this, make it a change of its own, with no code."
      : "Check that the project has decided on this: it applies to every later change.",
  }));
}

function isConfig({ path, before }: ChangedFile): boolean {
  return CONFIG_FILES.includes(path) || CONFIG_FILES.includes(before?.path ?? "");
}

async function readConfigLoosenings(file: ChangedFile, base: Tree, head: Tree): Promise<LoosenedRule[]> {
  const [before, after] = await Promise.all([readSettingsIn(base), readSettingsIn(head)]);
  return looseningsOf(withSettings(DEFAULT_CONFIG, before ?? {}), withSettings(DEFAULT_CONFIG, after ?? {}))
    .filter(({ isHarmlessAtFirst }) => before || !isHarmlessAtFirst)
    .map((loosening) => ({
      file,
      words: loosening.key.toReversed(),
      issue: issueOf(loosening),
      // A project's first file has to say what to ignore, and may well come with code.
      isCertain: !loosening.isDoubtful && (before !== undefined || loosening.key[0] === "gates"),
    }));
}

function issueOf({ key, how }: Loosening): string {
  return `Proofmark's setting "${key.join(".")}" ${how}.`;
}

async function componentLoosenings({ files }: Change): Promise<LoosenedRule[]> {
  const file = files.find(({ before }) => before?.path === COMPONENTS_FILE);
  if (!file) return [];
  const { readComponentsFile } = await import("../../../config/components-file.ts");
  const configOf = (version: ChangedFile["after"]): Config => {
    if (version?.path !== COMPONENTS_FILE) return DEFAULT_CONFIG;
    const { components, ...e2e } = readComponentsFile(COMPONENTS_FILE, version.text, {
      ...DEFAULT_CONFIG.e2e,
      components: {},
    });
    return { ...DEFAULT_CONFIG, components, e2e };
  };
  try {
    const loosenings = looseningsOf(configOf(file.before), configOf(file.after));
    return loosenings.map((loosening) => ({ file, words: [], issue: issueOf(loosening), isCertain: false }));
  } catch (error) {
    // The e2e gate reports a file that it cannot read.
    return unlessUsageError(error) ?? [];
  }
}

function lensLoosenings({ files }: Change): LoosenedRule[] {
  return files.flatMap((file): LoosenedRule[] => {
    const { before, after, hunks } = file;
    if (!before || !LENS.test(before.path)) return [];
    if (!after || !LENS.test(after.path) || after.text.trim() === "") {
      return [{ file, words: [], issue: `The project's lens ${before.path} is removed.`, isCertain: true }];
    }
    const isShorter = sumOf(hunks, ({ added, removed }) => added.count - removed.count) < 0;
    const issue = `The project's lens ${before.path} is cut down.`;
    return isShorter ? [{ file, words: [], issue, isCertain: false }] : [];
  });
}
