import type { Repository } from "./repository.ts";

/** The sizes of blobs in bytes, in one call. */
export async function readBlobSizes(repository: Repository, ids: readonly string[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const output = await repository.gitText(["cat-file", "--batch-check=%(objectsize)"], {
    input: `${ids.join("\n")}\n`,
  });
  return output.split("\n").map((line, index) => {
    if (!/^\d+$/.test(line)) throw new Error(`The repository lacks object ${ids[index]}. Run "git fsck".`);
    return Number(line);
  });
}

/** The start of a blob, without reading the rest. */
export async function readBlobStart(repository: Repository, id: string, bytes: number): Promise<Buffer> {
  const { stdout } = await repository.tryGit(["cat-file", "blob", id], { enough: bytes });
  return stdout.subarray(0, bytes);
}
