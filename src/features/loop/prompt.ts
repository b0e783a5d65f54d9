import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { repoPath } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";

const RULES = `Implement one item of a feature's backlog, by editing the files in this repository.

- Read the item's specs and the neighbouring code first, and follow the project's conventions.
- Meet every acceptance criterion, with a test that would fail without your change wherever one can.
- Do this item and no other. If part of it is already in the working tree, finish that work.
- Do not delete, skip or weaken a test, or silence a check.
- Do not touch the backlog, the feature's state, Proofmark's configuration or anything under .proofmark/.
- Do not commit, stage, stash, reset or switch branches. Proofmark judges the files when you exit.
- Nobody can answer a question. If the item cannot be done, change nothing and say why.`;

export function buildPrompt(feature: Feature, item: BacklogItem, setback: string | undefined): string {
  const specs = item.specReferences ?? [];
  const prompt = paragraphs(
    RULES,
    section(`Item ${item.id} (${item.type})`, intentOf(item)),
    section("Notes", item.notes),
    section(
      "Specs",
      `The feature's documents are in ${repoPath(feature.project, feature.dir)}/.`,
      specs.length > 0 && `Start with:\n${bullets(specs)}`,
    ),
    section("The project's checks", bullets(checkCommandsOf(feature))),
    section("Why the last attempt was not enough", setback),
  );
  return maskSecrets(`${prompt}\n`);
}

export function checkCommandsOf({ project }: Feature): string[] {
  const { testCommand, typeCheckCommand, smokeCommand } = project.settings;
  return [typeCheckCommand, testCommand, smokeCommand].filter((command) => command !== null);
}

export function intentOf(item: BacklogItem): string {
  const said = new Set([item.title, item.description].filter(Boolean));
  return [...said, `Acceptance criteria:\n${bullets(criteriaOf(item))}`].join("\n\n");
}

/** An item without criteria is held to its title. */
export function criteriaOf({ acceptanceCriteria, title }: BacklogItem): string[] {
  return acceptanceCriteria.length > 0 ? acceptanceCriteria : [title];
}
