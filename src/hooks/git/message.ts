import type { Config } from "../../config/config.ts";
import { type CharacterRule, explainCharacter, findNonAscii } from "../../core/unicode/find.ts";

/** Indented too, as "git merge --squash" quotes earlier messages. */
const VERDICT_LINE = /^[ \t]*QC-Verdict[ \t]*:.*(\r?\n|$)/gim;
const SCISSORS = /^\S+ -{24} >8 -{24}$/m;
/** In quotes, a marker is only being talked about. */
const MARKER = /(?<![\w`"'/-])post-review-c\d+\b/i;

const CREDIT = /^(?:(?:co-authored|assisted|generated)-by:|\W*generated (?:with|by) ).*/gim;
/** People are called Claude and Devin, and work at these companies, so a name or a domain is not enough. */
const AGENTS = [
  /\b(noreply@(anthropic|openai)\.com|cursoragent@|@aider\.chat)/i,
  /\b(claude (code|opus|sonnet|haiku)|copilot|codex|chatgpt|gpt-\d|gemini[- ](cli|code|\d)|devin-ai)/i,
  /^assisted-by: *(claude|gemini|cursor|\S+:\S+)/i,
];

/** Git writes these messages itself, or will drop them. */
const WRITTEN_BY_GIT = /^\s*(Merge |Revert "|(fixup|squash|amend)! )/;

const HIDDEN: readonly CharacterRule[] = ["direction", "tag", "invisible"];
/** An editor leaves the emoji selector behind, and a soft hyphen hides nothing. */
const HARMLESS = ["\u00ad", "\ufe0f"];

/** Splits off the diff that "git commit --verbose" appends. */
function atScissors(text: string): [string, string] {
  const at = SCISSORS.exec(text)?.index ?? text.length;
  return [text.slice(0, at), text.slice(at)];
}

export function withoutVerdicts(text: string): string {
  const [message, diff] = atScissors(text);
  return message.replace(VERDICT_LINE, "") + diff;
}

/** What git will keep of a message. Lines that start with `comment` are blanked. */
export function cleanedMessage(text: string, comment: string | undefined): string {
  const lines = atScissors(text)[0].split("\n");
  return lines.map((line) => (comment && line.startsWith(comment) ? "" : line)).join("\n");
}

/** Why a message cannot be committed, each with its remedy. */
export function messageProblems(message: string, config: Config): string[] {
  const marker = MARKER.exec(message)?.[0];
  return [
    ...(marker ? [`"${marker}" is a gate marker, and proves nothing. Remove it.`] : []),
    ...characterProblems(message, config),
    ...attributionProblems(message, config),
  ];
}

function characterProblems(message: string, { profile, gates }: Config): string[] {
  if ((gates.unicode ?? "block") !== "block") return [];
  const objections = [...findNonAscii(message)].flatMap((odd) => {
    const isHidden = HIDDEN.includes(odd.rule) && !HARMLESS.includes(odd.character);
    if (!isHidden && profile !== "strict") return [];
    const { issue } = explainCharacter(isHidden ? odd : { ...odd, rule: "non-ascii" });
    return [`Line ${odd.line}: ${issue} ${isHidden ? "Remove it." : "Use ASCII."}`];
  });
  return [...new Set(objections)].slice(0, 5);
}

function attributionProblems(message: string, { commit }: Config): string[] {
  const credits = (message.match(CREDIT) ?? []).filter((line) => AGENTS.some((agent) => agent.test(line)));
  if (commit.attribution === "forbid") {
    return credits.map((line) => `This repository forbids AI attribution. Remove "${line.trim()}".`);
  }
  if (commit.attribution !== "require" || WRITTEN_BY_GIT.test(message)) return [];
  if (credits.length > 0 || /^assisted-by: *\S/im.test(message)) return [];
  return [
    'This repository requires AI attribution. Add the agent\'s "Co-authored-by:" line, or "Assisted-by: NAME" ("none" if so).',
  ];
}
