import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import { UsageError } from "../core/errors.ts";

/** As far as git looks for a NUL byte before it calls a file text. */
export const SNIFFED_BYTES = 8000;

/** Reads a file's bytes as text, with `\n` line ends and no byte-order mark; undefined if it is binary. */
export function decodeText(bytes: Buffer): string | undefined {
  if (isBinary(decode(bytes.subarray(0, SNIFFED_BYTES)))) return undefined;
  const text = decode(bytes).replaceAll("\r\n", "\n");
  return endsLinesWithCr(text) ? text.replaceAll("\r", "\n") : text;
}

/** Whether most lines end in a lone CR, where git sees no line end. Among other line ends, a stray one is data. */
export function endsLinesWithCr(text: string): boolean {
  const returns = text.match(/\r(?!\n)/g)?.length ?? 0;
  return returns > 0 && returns > (text.match(/\n/g)?.length ?? 0);
}

/** The error for a file of settings that is binary, most likely because it is UTF-16 with no byte-order mark. */
export function notTextError(name: string): UsageError {
  return new UsageError(`${name} is not text: it holds NUL bytes.`, "Save it as UTF-8.");
}

/** Writes an edited text as `original` was written: in its encoding, with its byte-order mark and its line ends. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const old = decode(original);
  const content = text.replaceAll("\n", endsLinesWithCr(old) ? "\r" : old.includes("\r\n") ? "\r\n" : "\n");
  const marked = getBOMEncoding(original);
  if (marked === "utf-8") return Buffer.from(`\uFEFF${content}`);
  if (marked === "utf-16le") return Buffer.from(`\uFEFF${content}`, "utf16le");
  if (marked === "utf-16be") return Buffer.from(`\uFEFF${content}`, "utf16le").swap16();
  return isUtf8(original) ? Buffer.from(content) : Buffer.from(windows1252fromString(content));
}

/** The Encoding Standard's "decode": a byte-order mark decides, and otherwise the encoding that is given. */
function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}

/**
 * As in git, a NUL near the start makes a file binary. A stray one among ordinary text does not, or a comment could
 * hide a source file and its secrets from every scan, as it hides them from `git diff`.
 */
function isBinary(opening: string): boolean {
  if (!opening.includes("\0")) return false;
  const controls = [...opening].filter((unit) => unit < "\t" || (unit > "\r" && unit < "\x1b")).length;
  return controls > Math.max(2, opening.length / 100) || controls * 4 > opening.length;
}
