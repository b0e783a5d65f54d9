// Gives a copy a repository of its own, with the user's history, branches and tags. It only reads the user's objects.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { linesOf } from "../core/text.ts";
import { remove, tryRead } from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";

interface HistoryRequest {
  /** Of the user's repository or submodule. */
  gitDir: string;
  copy: string;
  /** An index that describes the copy. */
  index: string;
  tree: string;
}

interface History {
  commonDir: string;
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  /** In the format of git's packed-refs file. */
  refs: string;
  /** The newest first. */
  commits: { id: string; tree: string; time: string }[];
  remotes: string;
}

const RECENT_COMMITS = 200;
const SHA256_DIGITS = 64;

const histories = new WeakMap<Repository, Map<string, Promise<History>>>();

/** HEAD is the commit that has the tree. Work that is not committed yet becomes a commit on top of the user's HEAD. */
export async function copyHistory(
  repository: Repository,
  { gitDir, copy, index, tree }: HistoryRequest,
): Promise<void> {
  const known = histories.get(repository) ?? new Map<string, Promise<History>>();
  const reading = known.get(gitDir) ?? readHistory(repository, gitDir);
  histories.set(repository, known.set(gitDir, reading));
  const { commonDir, branch, refs, commits, remotes } = await reading;

  const own = path.join(copy, ".git");
  const write = (name: string, content: string | Buffer): void => {
    fs.mkdirSync(path.dirname(path.join(own, name)), { recursive: true });
    fs.writeFileSync(path.join(own, name), content);
  };
  const objects =
    gitDir === repository.gitDir ? repository.objectDirectories : [path.join(commonDir, "objects")];
  remove(own);
  fs.mkdirSync(path.join(own, "refs"), { recursive: true });
  write("config", formatOf(tree) + remotes);
  write("packed-refs", refs);
  write("objects/info/alternates", objects.map((folder) => `${folder}\n`).join(""));
  for (const name of ["info/exclude", "shallow"]) {
    const content = tryRead(() => fs.readFileSync(path.join(commonDir, name)));
    if (content) write(name, content);
  }
  // Git trusts file times only up to the index's own.
  fs.cpSync(index, path.join(own, "index"), { preserveTimestamps: true });

  const [parent] = commits;
  // With the parent's date, the same tree gets the same commit in every copy.
  const signature = `Proofmark <proofmark@localhost> ${parent?.time ?? 946684800} +0000`;
  const header = [
    `tree ${tree}`,
    ...(parent ? [`parent ${parent.id}`] : []),
    `author ${signature}`,
    `committer ${signature}`,
  ];
  // This is the form of a loose object, which spares each copy a call of git.
  const writeCommit = (text: string): string => {
    const object = `commit ${text.length}\0${text}`;
    const id = createHash(tree.length === SHA256_DIGITS ? "sha256" : "sha1")
      .update(object)
      .digest("hex");
    write(`objects/${id.slice(0, 2)}/${id.slice(2)}`, deflateSync(object));
    return id;
  };
  const head =
    commits.find((commit) => commit.tree === tree)?.id ??
    writeCommit(`${header.join("\n")}\n\nThe tree under test\n`);
  write(branch ?? "HEAD", `${head}\n`);
  if (branch) write("HEAD", `ref: ${branch}\n`);
}

async function readHistory(repository: Repository, gitDir: string): Promise<History> {
  // Each fails harmlessly where there is no commit, no branch or no remote.
  const ask = async (...args: string[]): Promise<string> =>
    (await repository.tryGit(args, { env: { GIT_DIR: gitDir } })).stdout.toString();
  const [commonDir, branch, refs, log, urls] = await Promise.all([
    ask("rev-parse", "--path-format=absolute", "--git-common-dir"),
    ask("symbolic-ref", "--quiet", "HEAD"),
    ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"),
    ask(
      "rev-list",
      `--max-count=${RECENT_COMMITS}`,
      "--no-commit-header",
      "--format=%H %T %ct",
      "HEAD",
      "--",
    ),
    ask("config", "--get-regexp", "^remote\\..*\\.url$"),
  ]);
  return {
    commonDir: commonDir.replace(/\n$/, ""),
    branch: branch.trim() || undefined,
    refs,
    commits: linesOf(log).map((line) => {
      const [id = "", tree = "", time = ""] = line.split(" ");
      return { id, tree, time };
    }),
    remotes: linesOf(urls).map(remoteSection).join(""),
  };
}

/** A remote can be named and read, without its password, and never pushed to. */
function remoteSection(setting: string): string {
  const [, name = "", url = ""] = /^remote\.(\S+)\.url (.*)/.exec(setting) ?? [];
  const [quotedName, quotedUrl] = [name, url.replace(/^(https?:\/\/)[^/]*@/, "$1")].map((text) =>
    JSON.stringify(text),
  );
  return `[remote ${quotedName}]\n\turl = ${quotedUrl}\n\tpushurl = /dev/null\n`;
}

function formatOf(tree: string): string {
  const usesSha256 = tree.length === SHA256_DIGITS;
  const core = `[core]\n\trepositoryformatversion = ${usesSha256 ? 1 : 0}\n\tbare = false\n`;
  return usesSha256 ? `${core}[extensions]\n\tobjectformat = sha256\n` : core;
}
