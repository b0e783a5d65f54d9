import fs from "node:fs/promises";
import { messageOf, UsageError } from "../../core/errors.ts";
import type { Verdict } from "../../core/verdict.ts";
import { decodeText } from "../../platform/encoding.ts";
import { VERDICT } from "./schema.ts";

const REMEDY = 'Write one with "proofmark run --format json --output FILE".';

/** Reads what `--format json` wrote. Fields that this release does not know are kept. */
export async function readVerdictFile(file: string, remedy = REMEDY): Promise<Verdict> {
  const bytes = await fs.readFile(file).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`, remedy);
  });
  const document = parse(decodeText(bytes) ?? "", file, remedy);
  const { version, error } = Object(document);
  if (version > 1) {
    throw new UsageError(`${file} is of version ${version}, from a newer Proofmark.`, "Upgrade Proofmark.");
  }
  if (typeof error?.cause === "string") {
    throw new UsageError(
      `${file} holds no verdict, because that run failed: ${error.cause}`,
      "Fix that, and run it again.",
    );
  }
  const [issue] = VERDICT.safeParse(document).error?.issues ?? [];
  if (!issue) return document as Verdict;
  const where = issue.path.length > 0 ? `${issue.path.join(".")}: ` : "";
  throw new UsageError(`${file} is not a verdict (${where}${issue.message}).`, remedy);
}

function parse(text: string, file: string, remedy: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may be anything.
    throw new UsageError(
      `${file} is ${text.trim() === "" ? "empty, or not text" : "not whole JSON"}.`,
      remedy,
    );
  }
}
