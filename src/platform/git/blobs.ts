import type { Repository } from "./repository.ts";

/** The contents of blobs named by id or as `tree:path`, in one call; undefined for a name that is no blob. */
export async function readBlobs(
  repository: Repository,
  names: readonly string[],
): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const output = await repository.git(["cat-file", "--batch"], { input: `${names.join("\n")}\n` });
  let offset = 0;
  return names.map(() => {
    const headerEnd = output.indexOf("\n", offset);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString("utf8", offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (size === undefined) return undefined;
    const content = output.subarray(offset, offset + Number(size));
    offset += content.length + 1;
    return type === "blob" ? content : undefined;
  });
}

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
