import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { type Criterion, criteriaOf } from "../evidence/criteria.ts";
import { readText, repoPath } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { readTemplate } from "../templates.ts";
import { handoverFileOf, progressFileOf } from "./handover.ts";

const NEEDS: Record<Criterion["needs"], string> = {
  "failing-test": "a test that fails without your change",
  "passing-test": "a test that passes, which may be an old one",
  judgement: "no test: a reviewer or a person checks it",
};

const ENDING = "Proofmark judges the files when you exit.";
const MOST_LESSONS = 8000;

export function buildPrompt(
  feature: Feature,
  item: BacklogItem,
  setback: string | undefined,
  ending = ENDING,
): string {
  const { project, dir } = feature;
  const specs = item.specReferences ?? [];
  const criteria = criteriaOf(item).map(
    ({ number, text, needs }) => `${number}. ${text} (It needs ${NEEDS[needs]}.)`,
  );
  const prompt = paragraphs(
    `# Build item ${item.id} of ${feature.name} (${item.type})`,
    ...new Set([item.title, item.description]),
    section("Why the last attempt was not enough", setback),
    section("Acceptance criteria", criteria.join("\n")),
    section("Notes", item.notes),
    section(
      "Specs",
      `The feature's documents are in ${repoPath(project, dir)}/.`,
      specs.length > 0 && `Start with:\n${bullets(specs)}`,
    ),
    section(
      "Lessons of earlier items",
      readText(project, progressFileOf(feature))?.slice(-MOST_LESSONS).trim(),
    ),
    section("The project's checks", bullets(checkCommandsOf(feature))),
    readTemplate("build").replace("<handover>", () => repoPath(project, handoverFileOf(feature))),
    ending,
  );
  return maskSecrets(`${prompt}\n`);
}

export function checkCommandsOf({ project }: Feature): string[] {
  const { testCommand, typeCheckCommand, smokeCommand } = project.settings;
  return [typeCheckCommand, testCommand, smokeCommand].filter((command) => command !== null);
}

export function intentOf(item: BacklogItem): string {
  const said = new Set([item.title, item.description].filter(Boolean));
  return [...said, `Acceptance criteria:\n${bullets(criteriaOf(item).map(({ text }) => text))}`].join("\n\n");
}
