import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { decodeText, endsLinesWithCr, SNIFFED_BYTES } from "../encoding.ts";
import { readBlobSizes, readBlobStart } from "./blobs.ts";
import type { TreeEntry, TreeEntryPair } from "./entries.ts";
import type { Repository } from "./repository.ts";

const MB = 1024 * 1024;
const MAX_FILES = 50_000;
const MAX_TEXT_FILE_MB = 32;
const MAX_TOTAL_MB = 256;
/** Past this size it pays to look at a blob's opening before reading all of it. */
const SNIFF_FIRST_MB = 1;

const LEAVE_SOME_OUT =
  'Name the paths to judge, or list what is not code under "ignore" in proofmark.yaml and commit that first.';

export interface TextContent {
  text: string;
  /** Whether git would draw the same line ends and first line from the raw bytes as we do from `text`. */
  form: "plain" | "converted" | "other-lines";
}

function isRegularFile(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry?.mode.startsWith("100") ?? false;
}

/** The text of every blob in `pairs` that has any, by id. Refuses a change past the limits before reading it. */
export async function readContents(
  repository: Repository,
  pairs: readonly TreeEntryPair[],
): Promise<Map<string, TextContent>> {
  if (pairs.length > MAX_FILES) {
    const cause = `The change has ${count(pairs.length, "file")}; the limit is ${count(MAX_FILES, "file")}.`;
    throw new UsageError(cause, LEAVE_SOME_OUT);
  }
  const wanted = await blobsWorthReading(repository, pairs);
  const contents = new Map<string, TextContent>();
  for (const [index, bytes] of (await repository.readBlobs(wanted)).entries()) {
    const text = bytes && decodeText(bytes);
    if (!bytes || text === undefined) continue;
    contents.set(wanted[index] ?? "", { text, form: formOf(bytes, text) });
  }
  return contents;
}

function formOf(bytes: Buffer, text: string): TextContent["form"] {
  if (bytes.includes("\r") && endsLinesWithCr(bytes.toString("latin1"))) return "other-lines";
  return Buffer.byteLength(text) === bytes.length ? "plain" : "converted";
}

async function blobsWorthReading(repository: Repository, pairs: readonly TreeEntryPair[]): Promise<string[]> {
  const files = pairs.flatMap((pair) => [pair.before, pair.after]).filter(isRegularFile);
  const blobs = [...new Set(files.map((entry) => entry.blob))];
  const sizes = await readBlobSizes(repository, blobs);
  const wanted: string[] = [];
  let totalMb = 0;
  for (const [index, blob] of blobs.entries()) {
    const mb = (sizes[index] ?? 0) / MB;
    if (mb > SNIFF_FIRST_MB && decodeText(await readBlobStart(repository, blob, SNIFFED_BYTES)) === undefined)
      continue;
    if (mb > MAX_TEXT_FILE_MB) {
      // A huge file that the change removes or only renames brings no new text to judge.
      const written = pairs.find((pair) => pair.after?.blob === blob && pair.before?.blob !== blob);
      if (!written) continue;
      const cause = `${written.path} holds ${Math.ceil(mb)} MB of text; the limit is ${MAX_TEXT_FILE_MB} MB.`;
      throw new UsageError(cause, LEAVE_SOME_OUT);
    }
    totalMb += mb;
    if (totalMb > MAX_TOTAL_MB) {
      throw new UsageError(
        `The changed files hold more than the limit of ${MAX_TOTAL_MB} MB.`,
        LEAVE_SOME_OUT,
      );
    }
    wanted.push(blob);
  }
  return wanted;
}
