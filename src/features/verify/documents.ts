import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { squeeze } from "../../core/text.ts";
import { specNamesOf } from "../artifacts.ts";
import { backlogFileOf } from "../backlog.ts";
import { isInside, readText, repoPath } from "../files.ts";
import { MANIFEST_FILE } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { withoutComments } from "../requirements.ts";
import type { VerifyToken } from "../stages.ts";
import { readTemplate } from "../templates.ts";
import { checkFinding, type StageFinding } from "./finding.ts";

/** What a document is for, which is also the name of its template. A manifest has none. */
type DocumentRole = "epic" | "manifest" | "prd" | "tech" | "specs" | "traceability" | "backlog" | "docs";

export interface StageDocument {
  role: DocumentRole;
  /** From the repository's root. */
  file: string;
  /** Undefined if the file is missing. */
  text: string | undefined;
}

/** A stage's own documents, after those that it is built on. */
const ROLES: Record<VerifyToken, readonly (keyof typeof FILES)[]> = {
  epic: ["manifest", "epic"],
  prd: ["prd"],
  tech: ["prd", "tech"],
  specs: ["prd", "tech", "specs", "traceability"],
  backlog: ["prd", "tech", "specs", "traceability", "backlog"],
  impl: ["prd", "tech", "specs", "traceability", "backlog"],
};

const FILES: Record<Exclude<DocumentRole, "docs">, (feature: Feature) => string[]> = {
  epic: () => ["EPIC.md"],
  manifest: () => [MANIFEST_FILE],
  prd: () => ["PRD.md"],
  tech: () => ["tech-spec.md"],
  specs: (feature) => {
    const names = specNamesOf(feature);
    return names.length > 0 ? names : ["NN-name.md"];
  },
  traceability: () => ["TRACEABILITY.md"],
  backlog: (feature) => [backlogFileOf(feature)],
};

/** In a script without spaces, such as Chinese, each character counts as one. */
const WORD = /\p{Lo}|[\p{L}\d]+/gu;
const FEWEST_WORDS = 3;
/** A blank of one word, such as <name>, is too like a usage line or a tag. */
const BLANK = /<[^<>\s]+ [^<>\n]+>/g;

export function readDocuments(feature: Feature, token: VerifyToken): StageDocument[] {
  const { project, dir } = feature;
  return ROLES[token].flatMap((role) =>
    FILES[role](feature).map((name) => {
      const file = path.resolve(dir, name);
      if (role === "backlog" || isInside(dir, file)) {
        return { role, file: repoPath(project, file), text: readText(project, file) };
      }
      throw new UsageError(`${repoPath(project, file)} leads outside its folder.`, "Make it a real file.");
    }),
  );
}

/** A document must be there, say something of its own, and have none of its template's blanks left. */
export function checkWritten({ role, file, text }: StageDocument): StageFinding[] {
  if (text === undefined) return [checkFinding("gap", { file }, "This file is missing.", "Write it.")];
  const template = role === "manifest" ? "" : withoutComments(readTemplate(role));
  const lines = withoutComments(text).split(/\r|\n/).map(squeeze);
  const given = new Set(template.split("\n").map(squeeze));
  const own = lines.filter((line) => !given.has(line) && !/^# /.test(line)).join(" ");
  if ((own.match(WORD) ?? []).length < FEWEST_WORDS) {
    return [checkFinding("gap", { file }, "This file is empty, or still only the template.", "Write it.")];
  }
  const blanks = [...new Set(template.match(BLANK))];
  return lines.flatMap((source, index) => {
    const blank = blanks.find((candidate) => source.includes(candidate));
    const issue = `The template's blank ${blank} is not filled in.`;
    return blank ? [checkFinding("gap", { file, line: index + 1 }, issue, "Fill it in, or remove it.")] : [];
  });
}
