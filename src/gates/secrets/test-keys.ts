import type { FileVersion } from "../../core/change.ts";
import { anyOf } from "../../core/patterns.ts";
import { type FileRole, isTestData } from "../../languages/roles.ts";

/** Below `com` or `org`, "example" spells a package's name. */
const FOLDER_OF_TEST_KEYS = anyOf(
  /(^|\/)_*(tests?|testing|specs?|e2e|fixtures?|test[-_]?(data|fixtures|certs|keys))_*\//i,
  /(^|(?<!(^|\/)(com|org|net|io))\/)_*examples?_*\//i,
);

/** A cloud hands out a service account's key in a file with this field. Nobody makes one for a test server. */
const ISSUED = /["']private_key_id["']/;

/**
 * Whether the private keys in a file were made for tests or examples, and so open nothing. Settings do not count,
 * since a folder called "test" may hold those of a real test environment.
 */
export function holdsTestKeys({ path, text }: FileVersion, role: FileRole): boolean {
  if (ISSUED.test(text) || (role === "config" && !isTestData(path))) return false;
  return role === "test" || role === "fixture" || FOLDER_OF_TEST_KEYS.test(path);
}

/** A doctest is an example and a test at once. */
export function isInDoctest(text: string, offset: number): boolean {
  return !ISSUED.test(text) && /^\s*>>> /.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset));
}
