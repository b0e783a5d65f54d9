import path from "node:path";
import { distinctBy } from "../../core/lists.ts";
import { linesOf } from "../../core/text.ts";
import { specNamesOf } from "../artifacts.ts";
import { readText } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import { type Feature, listFeatures } from "../locate.ts";
import { citationsIn, keyOf, type PrdRequirement, requirementsIn, withoutComments } from "../requirements.ts";
import { traceFeature } from "../trace.ts";
import type { StageDocument } from "./documents.ts";
import { checkFinding, type StageFinding } from "./finding.ts";

/** Follows each requirement as far as the documents go, and each citation back to the PRD. */
export function checkRequirements(
  feature: Feature,
  documents: readonly StageDocument[],
  items: readonly BacklogItem[] | undefined,
): StageFinding[] {
  const prd = documents.find(({ role }) => role === "prd");
  if (prd?.text === undefined) return [];
  const { file } = prd;
  const requirements = requirementsIn(prd.text);
  if (requirements.every(({ isDropped }) => isDropped)) {
    const fix = 'Start each with an id, as in "- REQ-AREA-01: When ..., ...".';
    return [
      checkFinding("gap", { file }, "There are no numbered requirements, so nothing can be traced.", fix),
    ];
  }
  const matrix = documents.find(({ role }) => role === "traceability");
  return [
    ...requirements.flatMap(({ id, line: first, repeats }) =>
      repeats.map((line) =>
        checkFinding(
          "error",
          { file, line },
          `${id} is already taken, on line ${first}.`,
          "Give this one a new id.",
        ),
      ),
    ),
    ...documents.flatMap((document) => unknownCitations(feature, document, requirements)),
    ...(matrix ? [...untraced(feature, prd, matrix, items), ...unknownSpecs(feature, matrix)] : []),
  ];
}

function untraced(
  feature: Feature,
  { file }: StageDocument,
  matrix: StageDocument,
  backlog: readonly BacklogItem[] | undefined,
): StageFinding[] {
  const listed = new Set(citationsIn(matrix.text ?? "").map(({ id }) => keyOf(id)));
  return traceFeature(feature, backlog ?? []).flatMap(({ id, line, specs, items }) => {
    const findings: StageFinding[] = [];
    if (specs.length === 0) {
      findings.push(
        checkFinding("gap", { file, line }, `No spec covers ${id}.`, "Specify it, and cite its id there."),
      );
    } else if (matrix.text !== undefined && !listed.has(keyOf(id))) {
      findings.push(
        checkFinding("inconsistency", matrix, `${id} has no row.`, `Add one that names ${specs[0]}.`),
      );
    }
    if (backlog && items.length === 0) {
      const fix = "Add an item for it, or cite its id in the criterion that shows it.";
      findings.push(checkFinding("gap", { file, line }, `No backlog item carries ${id}.`, fix));
    }
    return findings;
  });
}

function unknownCitations(
  feature: Feature,
  { file, text = "" }: StageDocument,
  requirements: readonly PrdRequirement[],
): StageFinding[] {
  const known = new Set(requirements.map(({ id }) => keyOf(id)));
  // Under a PRD that says REQ-1, "R2" is a product's name.
  const styles = new Set(requirements.map(({ id }) => styleOf(id))).add("REQ");
  const lines = linesOf(text);
  const unknown = citationsIn(text)
    .filter(({ id }) => styles.has(styleOf(id)) && !known.has(keyOf(id)))
    .filter(({ id, line }) => !belongsToAnother(feature, id, lines[line - 1] ?? ""));
  return distinctBy(unknown, ({ id }) => id).map(({ id, line }) =>
    checkFinding(
      "error",
      { file, line },
      `${id} is not a requirement in PRD.md.`,
      "Correct the id, or add it there.",
    ),
  );
}

function styleOf(id: string): string {
  return id.replace(/[^A-Z].*/, "");
}

/** A line may cite the requirement of another feature that it names. */
function belongsToAnother({ project }: Feature, id: string, line: string): boolean {
  return listFeatures(project)
    .features.filter(({ name }) => line.includes(name))
    .flatMap(({ dir }) => requirementsIn(readText(project, path.join(dir, "PRD.md")) ?? ""))
    .some((requirement) => keyOf(requirement.id) === keyOf(id));
}

function unknownSpecs(feature: Feature, { file, text = "" }: StageDocument): StageFinding[] {
  const names = specNamesOf(feature);
  return linesOf(withoutComments(text)).flatMap((source, index) =>
    [...new Set(source.match(/(?<![\w/.-])\d\d-[\w.-]+\.md/g))]
      .filter((name) => !names.includes(name))
      .map((name) =>
        checkFinding(
          "error",
          { file, line: index + 1 },
          `There is no spec ${name}.`,
          "Correct the name, or write it.",
        ),
      ),
  );
}
