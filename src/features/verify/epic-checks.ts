import path from "node:path";
import { MANIFEST, manifestProblem } from "../epic/validate.ts";
import { readJson } from "../files.ts";
import type { EpicManifest } from "../formats.ts";
import type { FeatureProject } from "../project.ts";
import type { StageDocument } from "./documents.ts";
import { checkFinding, type StageFinding } from "./finding.ts";

export function checkEpic(project: FeatureProject, documents: readonly StageDocument[]): StageFinding[] {
  const [at, narrative] = ["manifest", "epic"].map((role) => documents.find((one) => one.role === role));
  const manifest = at && readJson<EpicManifest>(project, path.join(project.root, at.file), MANIFEST);
  if (!at || !manifest) return [];
  const fix = 'Correct it with "proofmark feature epic".';
  const members = manifest.features;
  if (members.length === 0) return [checkFinding("gap", at, "The epic has no members.", fix)];
  const fault = manifestProblem(manifest);
  if (fault) return [checkFinding("error", at, `The members cannot be put in order: ${fault}.`, fix)];

  return members.flatMap(({ name, charter, dependsOn, consumes }) => {
    const findings: StageFinding[] = [];
    if (charter.trim() === "") findings.push(checkFinding("gap", at, `${name} has no charter.`, fix));
    for (const { from, name: contract } of consumes) {
      const use = `${name} consumes ${contract} from ${from}`;
      const exposed = members.find((member) => member.name === from)?.exposes ?? [];
      if (!exposed.some((offer) => offer.name === contract)) {
        findings.push(checkFinding("error", at, `${use}, which does not expose it.`, fix));
      }
      if (!dependsOn.includes(from)) {
        findings.push(checkFinding("inconsistency", at, `${use}, but does not depend on it directly.`, fix));
      }
    }
    if (narrative?.text !== undefined && !wordsOf(narrative.text).includes(wordsOf(name))) {
      findings.push(
        checkFinding("inconsistency", narrative, `The member ${name} is not mentioned.`, "Describe it."),
      );
    }
    return findings;
  });
}

function wordsOf(text: string): string {
  return text.toLowerCase().replaceAll("-", " ");
}
