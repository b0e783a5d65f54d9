// The settings of test runners, which can leave tests out, swap modules or load a set-up file.
import { posix } from "node:path";
import type { ChangedFile } from "../../../core/change.ts";
import { anyOf } from "../../../core/patterns.ts";
import type { Reversion } from "../../../platform/git/compose.ts";
import { table } from "../../../projects/sections.ts";

const RUNNER_FILE = anyOf(
  /^((jest|vitest|ava)\.(config|workspace)|\.mocharc)\.\w+$/,
  /^(\.?pytest\.(ini|toml)|phpunit\.xml(\.dist)?|\.rspec)$/,
);
const RUNNER_KEYS = ["jest", "mocha", "ava"];
const RUNNER_TABLES: Record<string, string> = {
  "pyproject.toml": "tool.pytest",
  "setup.cfg": "tool:pytest",
  "tox.ini": "pytest",
};
/** An option that loads one of the project's own files ahead of the tests. */
const PRELOAD = / (--import|--require|-r)[ =]["']?\.\.?\/[^\s"']+["']?/g;

/**
 * Takes back what a changed file tells a test runner, and nothing else in it. Undefined if that is
 * unchanged.
 */
export function withOldSettings({ path, status, before, after }: ChangedFile): Reversion | undefined {
  const name = posix.basename(path);
  if (RUNNER_FILE.test(name)) return { path };
  if (status !== "modified" || !before || !after) return undefined;
  const section = Object.hasOwn(RUNNER_TABLES, name) && RUNNER_TABLES[name];
  const text = section
    ? withOldTable(table(section), before.text, after.text)
    : name === "package.json" && withOldKeys(before.text, after.text);
  return text ? { path, text } : undefined;
}

function withOldTable(read: ReturnType<typeof table>, old: string, now: string): string | undefined {
  if (read(old) === read(now)) return undefined;
  const others = now.split(/^(?=\[)/m).filter((part) => read(part) === undefined);
  return `${others.join("")}\n${read(old) ?? ""}\n`;
}

function withOldKeys(old: string, now: string): string | undefined {
  try {
    const [was, is] = [JSON.parse(old), JSON.parse(now)];
    const restored = { ...is, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, was[key]])) };
    if (onlyAddsPreloads(was.scripts?.test, is.scripts?.test)) {
      restored.scripts = { ...is.scripts, test: was.scripts.test };
    }
    return JSON.stringify(restored) === JSON.stringify(is) ? undefined : JSON.stringify(restored, null, 2);
  } catch {
    // A broken manifest is for the syntax gate to report.
    return undefined;
  }
}

/** After any other edit, the old script may name a runner or a file that is gone. */
function onlyAddsPreloads(old: unknown, now: unknown): boolean {
  if (typeof old !== "string" || typeof now !== "string" || old === now) return false;
  return now.replace(PRELOAD, (option) => (old.includes(option) ? option : "")) === old;
}
