import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Where to keep what belongs to no repository, best first: the user's cache, then the temporary folder. */
export function cacheHomes(): string[] {
  const configured = process.env.XDG_CACHE_HOME ?? "";
  const cache = path.isAbsolute(configured) ? configured : path.join(os.homedir(), ".cache");
  return [path.join(cache, "proofmark"), path.join(os.tmpdir(), `proofmark-${process.getuid?.()}`)];
}

/** Makes a folder to run code from, and returns its real path. Throws if anyone else could have put code there. */
export function makePrivateFolder(folder: string): string {
  // CI often keeps its cache in the checkout, where a commit could supply any file.
  const worktree = worktreeAround(path.resolve(folder));
  if (worktree) throw new Error(`it is inside a git repository, since ${path.join(worktree, ".git")} exists`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const real = fs.realpathSync(folder);
  const { uid, mode } = fs.statSync(real);
  if (process.getuid && (uid !== process.getuid() || mode & 0o022)) {
    throw new Error("other users can write to it");
  }
  return real;
}

function worktreeAround(folder: string): string | undefined {
  const real = fs.existsSync(folder) ? fs.realpathSync(folder) : folder;
  const parent = path.dirname(real);
  if (hasRepository(real)) return real;
  return parent === real ? undefined : worktreeAround(parent);
}

/** Codex's sandbox puts an empty .git in each folder that it lets a command write to, /tmp among them. */
function hasRepository(folder: string): boolean {
  const marker = path.join(folder, ".git");
  return fs.existsSync(marker) && (fs.statSync(marker).isFile() || fs.existsSync(path.join(marker, "HEAD")));
}
