// What the project asks of its code. It is read from the base, so that a change is not judged by rules that it wrote.
import { distinctBy } from "../../core/lists.ts";
import { LEARNED_FILE } from "../../core/review/learned.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { count, listSome, squeeze } from "../../core/text.ts";
import { headingOf } from "../../models/listing.ts";
import { fenced } from "../../models/task-prompt.ts";
import { fencedRows } from "./prompts.ts";
import { bearingOf, ruleFilesAmong } from "./rules/rule-files.ts";
import type { ReviewSession } from "./session.ts";

const LONGEST_DOCUMENT = 16_000;
const LONGEST_OPTIONAL = 2000;
const ROOM = 48_000;

interface Standard {
  path: string;
  text: string;
  /** It is long and mostly about other things, so it is enough to name it. */
  isAside: boolean;
}

/** The standards that govern `files`, once each, however many agents have a copy. */
export async function readStandards(files: readonly string[], session: ReviewSession): Promise<Standard[]> {
  const { base, config } = session.context;
  const texts = await base.readAll(ruleFilesAmong(await base.paths(), files));
  // Tools see the head, so a file that the change edits cannot be left for them to read.
  const edited = new Set(session.change.files.map(({ before }) => before?.path));
  const standards = [...texts].flatMap(([path, text]) => {
    const bearing = bearingOf(path, text, files);
    const mayBeNamed = bearing === "optional" && config.profile !== "strict" && !edited.has(path);
    return bearing === "none" ? [] : { path, text, isAside: mayBeNamed && text.length > LONGEST_OPTIONAL };
  });
  return distinctBy(standards, ({ text }) => squeeze(text));
}

/** Quotes as many as there is room for, and names the rest. */
export function fencedStandards(standards: readonly Standard[], session: ReviewSession): string[] {
  let room = ROOM;
  const quoted = standards.filter(({ text, isAside }) => {
    const size = Math.min(text.length, LONGEST_DOCUMENT);
    if (isAside || size > room) return false;
    room -= size;
    return true;
  });
  const named = standards.filter((standard) => !quoted.includes(standard));
  const crowdedOut = named.filter(({ isAside }) => !isAside).map(({ path }) => path);
  if (crowdedOut.length > 0)
    session.warnings.add(
      `The standards are too long, so the reviewer got only the name of ${listSome(crowdedOut)}.`,
    );
  return [
    ...quoted.map(({ path, text }) =>
      fenced("The project's rules", `${headingOf(path)}\n${abridged(path, maskSecrets(text), session)}`),
    ),
    ...fencedRows(
      "More of the project's rules, to read if need be",
      named.map(({ path }) => JSON.stringify(path)),
    ),
  ];
}

/** What people decided on earlier findings, and what earlier reviews learned. */
export async function fencedLessons(session: ReviewSession): Promise<string[]> {
  const { waivers, base } = session.context;
  const rules = waivers
    .filter(({ constraint }) => constraint)
    .map(({ why, file }) => `- ${squeeze(why)}${file ? ` (decided on a finding in ${file})` : ""}`);
  const section = (title: string, name: string, text = ""): string[] =>
    text.trim() ? [fenced(title, abridged(name, maskSecrets(text.trim()), session))] : [];
  return [
    ...section("The project's standing rules", "the standing rules", rules.join("\n")),
    ...section("What earlier reviews learned", LEARNED_FILE, await base.read(LEARNED_FILE)),
  ];
}

export function abridged(name: string, text: string, session: ReviewSession): string {
  if (text.length <= LONGEST_DOCUMENT) return text;
  session.warnings.add(
    `The reviewer was given the first ${count(LONGEST_DOCUMENT, "character")} of ${name}.`,
  );
  return `${text.slice(0, LONGEST_DOCUMENT)}\n(the rest is not shown)`;
}
