import fs from "node:fs/promises";
import path from "node:path";
import { loadConfigForChange } from "../../config/of-change.ts";
import { UsageError } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import { compare } from "../../platform/git/comparison.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import type { Receipt } from "../../state/receipts/receipt.ts";
import type { GitHook } from "./hook-context.ts";
import { cleanedMessage, messageProblems, withoutVerdicts } from "./message.ts";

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

  const objections = messageProblems(message, config);
  if (objections.length > 0) {
    say(`${objections.join("\n")}\nYour message is in ${file}.`);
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
