import type { FileVersion } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import {
  type CharacterRule,
  explainCharacter,
  findNonAscii,
  NON_ASCII,
  type NonAsciiCharacter,
} from "../../core/unicode/find.ts";
import { findKinds } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import { type FileRole, isTestData } from "../../languages/roles.ts";
import type { Gate } from "../gate.ts";
import { EVERY_ROLE, runScan } from "../scan.ts";

type Weight = Pick<Observation, "severity" | "blocks">;
const DECEPTIVE: Weight = { severity: "P1", blocks: "always" };
const SUSPECT: Weight = { severity: "P2", blocks: "strict" };
const UNTIDY: Weight = { severity: "P3", blocks: "strict" };

const CODE: readonly FileRole[] = ["source", "test", "config"];
/** A soft hyphen, and the selector that an editor leaves behind when an emoji is deleted. */
const HARMLESS_IN_PROSE = ["\u00ad", "\ufe0f"];

interface CharacterContext {
  role: FileRole;
  /** A function, so that a file is parsed only when a rule needs to know. */
  place(): TokenKind | undefined;
}

/** How much a character matters where it stands. Undefined where it is innocent. */
const WEIGHTS: Record<CharacterRule, (around: CharacterContext, character: string) => Weight | undefined> = {
  direction: () => DECEPTIVE,
  tag: () => DECEPTIVE,
  invisible({ role }, character) {
    if (CODE.includes(role)) return DECEPTIVE;
    if (HARMLESS_IN_PROSE.includes(character)) return undefined;
    if (role !== "docs") return SUSPECT;
    // Translation tools leave zero-width spaces behind in prose.
    return character === "\u200b" ? UNTIDY : DECEPTIVE;
  },
  "look-alike"({ role, place }) {
    if (!CODE.includes(role) || place() === "comment") return undefined;
    return place() === "string" ? SUSPECT : DECEPTIVE;
  },
  typographic: ({ role, place }) =>
    CODE.includes(role) && (place() ?? "string") !== "string" ? UNTIDY : undefined,
  "non-ascii": () => undefined,
};

export const unicode: Gate = (change, { config }) => {
  const { asciiOnly } = config.unicode;
  const isStrict = asciiOnly || config.profile === "strict";
  const detect = (version: FileVersion, role: FileRole): Observation[] =>
    [...inName(version), ...inText(version, role, isStrict)].map((found) =>
      asciiOnly ? { ...found, blocks: "always" } : found,
    );
  return runScan(change, { roles: EVERY_ROLE, codeOnly: false, detect });
};

function inName({ path }: FileVersion): Observation[] {
  const odd = [...findNonAscii(path)].find(({ rule }) => rule !== "typographic" && rule !== "non-ascii");
  if (!odd) return [];
  const issue = `In the file's name, ${explainCharacter(odd).issue}`;
  const { rule, character: subject } = odd;
  return [{ rule, file: path, line: 0, ...DECEPTIVE, issue, suggestion: "Rename the file.", subject }];
}

/** One finding for each rule that a line breaks, about all the characters that break it. */
function inText(version: FileVersion, role: FileRole, isStrict: boolean): Observation[] {
  if (!NON_ASCII.test(version.text)) return [];
  let places: { at: ReturnType<typeof tokenKindsIn> } | undefined;
  const placeOf = ({ offset }: NonAsciiCharacter): TokenKind | undefined => {
    places ??= { at: tokenKindsIn(version) };
    return places.at?.(offset);
  };
  const isInput = isTestData(version.path);
  const findings = new Map<string, Observation>();
  for (const found of findNonAscii(version.text)) {
    const usual = WEIGHTS[found.rule]({ role, place: () => placeOf(found) }, found.character);
    // Odd characters are what a parser's test cases are for. Tags can still carry orders to a model.
    const weight = usual && isInput && found.rule !== "tag" ? UNTIDY : usual;
    if (!weight && !isStrict) continue;
    const odd: NonAsciiCharacter = weight ? found : { ...found, rule: "non-ascii" };
    const { rule, line, character } = odd;
    const key = `${line} ${rule} ${weight?.severity}`;
    const finding = findings.get(key) ?? {
      rule,
      file: version.path,
      line,
      ...(weight ?? UNTIDY),
      ...explainCharacter(odd),
      subject: weight === DECEPTIVE ? wordAround(version.text, odd) : "",
    };
    // As a number, since some of these characters are white space, which a subject ignores.
    finding.subject += ` ${character.codePointAt(0)}`;
    findings.set(key, finding);
  }
  return [...findings.values()];
}

/** Removing a hidden character in one place must not excuse adding it in another. */
function wordAround(text: string, { offset }: NonAsciiCharacter): string {
  const before = /\w*$/.exec(text.slice(Math.max(0, offset - 20), offset))?.[0] ?? "";
  return before + (/^.?\w*/u.exec(text.slice(offset, offset + 20))?.[0] ?? "");
}

const TOKEN_KINDS = ["code", "comment", "string"] as const;
type TokenKind = (typeof TOKEN_KINDS)[number];

/** What stands at each offset of a file. Undefined if the file is not code that can be parsed. */
function tokenKindsIn(version: FileVersion): ((offset: number) => TokenKind) | undefined {
  const parsed = parse(version);
  if (!parsed) return undefined;
  const { strings, comments, identifiers } = parsed.language.kinds;
  const places = new Uint8Array(version.text.length);
  const paint = (kinds: readonly string[], place: TokenKind): void => {
    for (const node of findKinds(parsed.root, kinds)) {
      const { start, end } = node.range();
      places.fill(TOKEN_KINDS.indexOf(place), start.index, end.index);
    }
  };
  paint(strings, "string");
  paint(comments, "comment");
  // Last, for the names that are interpolated into a string.
  paint(identifiers, "code");
  return (offset) => TOKEN_KINDS[places[offset] ?? 0] ?? "code";
}
