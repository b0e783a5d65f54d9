import fs from "node:fs";
import path from "node:path";
import type { core, ZodMiniType } from "zod/mini";
import { messageOf, UsageError } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { realPath } from "../platform/disk.ts";
import { decodeText } from "../platform/encoding.ts";
import type { Repository } from "../platform/git/repository.ts";
import { withLock } from "../platform/lock.ts";

const TYPE_NAMES: Record<string, string> = { string: "text", boolean: "true or false", array: "a list" };

interface InRepository {
  repository: Repository;
}

/** A path as messages and git have it: from the repository's root. */
export function repoPath({ repository }: InRepository, file: string): string {
  return path.relative(repository.root, file);
}

/** Whether `file` is in `folder` once links are followed. Neither need exist. */
export function isInside(folder: string, file: string): boolean {
  return path.relative(realPath(folder), realPath(file)).split(path.sep)[0] !== "..";
}

/** Undefined if there is no such file. */
export function readText(place: InRepository, file: string): string | undefined {
  try {
    const bytes = fs.readFileSync(file);
    return decodeText(bytes) ?? bytes.toString();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new UsageError(
      `Cannot read ${repoPath(place, file)}: ${messageOf(error)}.`,
      "Make it a readable file.",
    );
  }
}

/** Undefined if there is no such file. One that is torn or misshapen is a UsageError that names the fault. */
export function readJson<T>(place: InRepository, file: string, schema: ZodMiniType): T | undefined {
  const text = readText(place, file);
  if (text === undefined) return undefined;
  const refuse = (fault: string): UsageError =>
    new UsageError(
      `${repoPath(place, file)}: ${fault}.`,
      "It was left as it is. Correct it, or restore it from git.",
    );
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw refuse(`not valid JSON. ${messageOf(error)}`);
  }
  const fault = findProblem(content, schema);
  if (fault) throw refuse(fault);
  return content as T;
}

/** The first thing that is wrong with a file's content, as a sentence without its full stop. */
export function findProblem(content: unknown, schema: ZodMiniType): string | undefined {
  const [issue] = schema.safeParse(content, { error: expectationOf, reportInput: true }).error?.issues ?? [];
  if (!issue) return undefined;
  const key = issue.path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("");
  const subject = key ? `"${key.replace(/^\./, "")}"` : "the file";
  return `${subject} ${issue.input === undefined ? "is missing" : `must be ${issue.message}`}`;
}

/** Completes "It must be ...", for a schema that gives no words of its own. */
function expectationOf(issue: core.$ZodRawIssue): string {
  if (issue.code === "invalid_value") return `one of ${issue.values.join(", ")}`;
  return (issue.code === "invalid_type" && TYPE_NAMES[issue.expected]) || "a mapping of keys to values";
}

/**
 * One locked, atomic write of what `change` returns. If it throws, or the file is faulty, nothing is written.
 * Edit what is given, or spread it, so that keys of other tools survive.
 */
export function updateJson<T>(
  place: InRepository,
  file: string,
  schema: ZodMiniType,
  change: (current: T | undefined) => T,
): Promise<T> {
  return withLock(path.join(place.repository.gitDir, "proofmark", "locks", digest(file)), async () => {
    const next = change(readJson<T>(place, file, schema));
    await writeAtomically(file, `${JSON.stringify(next, null, 2)}\n`, { flush: true });
    return next;
  });
}
