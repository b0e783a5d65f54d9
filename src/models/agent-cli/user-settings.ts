import fs from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { messageOf } from "../../core/errors.ts";
import { ModelError } from "../model.ts";

export type Settings = Record<string, unknown>;

const TABLE = z.record(z.string(), z.unknown());

/**
 * A client's own settings file, which is empty if there is none. Going on without it could change the
 * provider.
 */
export function readUserSettings(file: string, parseText: (text: string) => unknown = parseJson): Settings {
  try {
    return TABLE.parse(parseText(fs.readFileSync(file, "utf8")));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return {};
    // A parser's later lines quote the file, which may hold a key.
    const [why] = messageOf(error).split("\n");
    throw unknownProvider(`${file} cannot be read (${why})`, "Fix that file.");
  }
}

export function unknownProvider(cause: string, remedy: string): ModelError {
  return new ModelError(
    "unavailable",
    `${cause}, so your provider is not known and nothing was sent. ${remedy}`,
  );
}

/** Empty unless the value is a table. */
export function tableOf(value: unknown): Settings {
  return TABLE.safeParse(value).data ?? {};
}

export function pick(settings: unknown, isWanted: (key: string) => boolean): Settings {
  return Object.fromEntries(Object.entries(tableOf(settings)).filter(([key]) => isWanted(key)));
}

function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text.trim() || "{}", errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
  return value;
}
