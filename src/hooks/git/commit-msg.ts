import fs from "node:fs/promises";
import path from "node:path";
import type { Config } from "../../config/config.ts";
import { loadConfigForChange } from "../../config/of-change.ts";
import { UsageError } from "../../core/errors.ts";
import { type CharacterRule, explainCharacter, findNonAscii } from "../../core/unicode/find.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import { compare } from "../../platform/git/comparison.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import type { Receipt } from "../../state/receipts/receipt.ts";
import type { GitHook } from "./hook-context.ts";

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

export const commitMsg: GitHook = async ({ repository, say }, [name]) => {
  if (!name)
    throw new UsageError("commit-msg needs the file that holds the message.", "Pass on git's arguments.");
  const file = path.resolve(name);
  const staged = await compare(repository, { kind: "staged" });
  const config = await loadConfigForChange(repository, staged);
  // As latin1, every byte is written back as it came, whatever the encoding.
  const typed = await fs.readFile(file, "latin1");
  const text = withoutVerdicts(typed);
  if (text !== typed) await fs.writeFile(file, text, "latin1");

  const message = cleanedMessage(Buffer.from(text, "latin1").toString(), await readCommentPrefix(repository));
  // An empty message is how a person calls the commit off, and a trailer would fill it.
  if (message.replace(/^Signed-off-by:.*/gm, "").trim() === "") return EXIT_CODES.pass;

  const problems = messageProblems(message, config);
  if (problems.length > 0) {
    say(`${problems.join("\n")}\nYour message is in ${file}.`);
    return EXIT_CODES.fail;
  }
  const chain = config.commit.trailer ? await findReceipts(repository, staged) : [];
  if (chain.length > 0) {
    // A merge's message has no line end, and git would then make the trailer part of its subject.
    if (!text.endsWith("\n")) await fs.appendFile(file, "\n");
    const placing = ["--in-place", "--no-divider", "--where=end", "--if-missing=add"];
    await repository.git(["interpret-trailers", ...placing, "--trailer", trailerOf(chain), file]);
  } else if (text !== typed && config.commit.trailer) {
    say("The QC-Verdict line was removed, since no receipt covers this commit.");
  }
  return EXIT_CODES.pass;
};

/** Git drops comments only from a message that went through an editor, and tells hooks when none did. */
async function readCommentPrefix(repository: Repository): Promise<string | undefined> {
  if (process.env.GIT_EDITOR === ":") return undefined;
  const chosen = await repository.gitText(["config", "--default=#", "core.commentChar"]);
  return chosen === "auto" ? "#" : chosen;
}

/** An amended commit holds all that changed since HEAD's parent, so the receipts must reach back there. */
async function findReceipts(
  repository: Repository,
  { base, tree }: { base: string; tree: string },
): Promise<Receipt[]> {
  const parent = (await isAmend(repository)) ? await findCommit(repository, "HEAD^") : undefined;
  const coverage = await checkCoverage(repository, { base: parent?.tree ?? base, tree });
  return coverage.covered ? coverage.chain : [];
}

/** Git does not tell a hook of an amend, but it does give the author's date, which an amend keeps. */
async function isAmend(repository: Repository): Promise<boolean> {
  const { stdout } = await repository.tryGit([
    "log",
    "-1",
    "--no-show-signature",
    "--format=@%ad",
    "--date=raw",
  ]);
  return stdout.toString().trim() === process.env.GIT_AUTHOR_DATE;
}

function trailerOf(chain: readonly Receipt[]): string {
  const models = new Set(chain.flatMap(({ predicate }) => predicate.models));
  const date = chain
    .map(({ predicate }) => predicate.issuedAt.slice(0, 10))
    .sort()
    .at(-1);
  return `QC-Verdict: PASS (reviewer ${[...models].join("+").replace(/\s+/g, " ") || "none"}, ${date})`;
}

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
  const problems = [...findNonAscii(message)].flatMap((odd) => {
    const isHidden = HIDDEN.includes(odd.rule) && !HARMLESS.includes(odd.character);
    if (!isHidden && profile !== "strict") return [];
    const { issue } = explainCharacter(isHidden ? odd : { ...odd, rule: "non-ascii" });
    return [`Line ${odd.line}: ${issue} ${isHidden ? "Remove it." : "Use ASCII."}`];
  });
  return [...new Set(problems)].slice(0, 5);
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
