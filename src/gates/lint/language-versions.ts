// Which version of a language the code is written for is a fact about the project, and no standard that it could lower.

const KEYS = [
  "python_version",
  "pythonVersion",
  "py-version",
  "requires-python",
  "target-version",
  "ecmaVersion",
  "TargetRubyVersion",
  "msrv",
  "rust-version",
  "phpVersion",
];
const SETTING = new RegExp(
  String.raw`\b(${KEYS.join("|")})(["']?\s*[:=]\s*)("[^"\n]*"|'[^'\n]*'|[\w.]+)`,
  "g",
);

/** The old text of a settings file, with each version of a language that the new text gives. */
export function withLanguageVersionsOf(now: string, old: string): string {
  const versions = new Map([...now.matchAll(SETTING)].map(([, key, , value]) => [key, value]));
  return old.replace(SETTING, (_, key, sign, value) => key + sign + (versions.get(key) ?? value));
}
