import { posix } from "node:path";
import type { Change, ChangedFile } from "../../../core/change.ts";
import type { GateResult } from "../../../core/gates.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { GateContext } from "../../gate.ts";
import { settingsFileAt } from "./files.ts";
import { checkOwnSettings } from "./own-settings.ts";

/** Settings that ask for less than they did: Proofmark's own, and those of runners, linters and CI. */
export async function checkSettings(
  change: Change,
  context: Pick<GateContext, "base" | "head" | "isAudit">,
): Promise<GateResult> {
  const own = context.isAudit ? [] : await checkOwnSettings(change, context);
  const files = change.files.filter((file) => holdsSettings(file) && !goesWithItsCode(file, change));
  if (files.length === 0) return { findings: own };
  const { compareSettings } = await import("./compare.ts");
  const { findings, gaps } = await compareSettings(files, change, context.base);
  return { findings: [...own, ...findings], gaps };
}

function holdsSettings({ path, before }: ChangedFile): boolean {
  if (!settingsFileAt(path) && !settingsFileAt(before?.path ?? path)) return false;
  return !["fixture", "vendored"].includes(roleOf(path)) && !/(^|\/)(examples?|templates?)\//.test(path);
}

/** A package that is removed takes its settings with it. */
function goesWithItsCode({ path, after }: ChangedFile, { files }: Change): boolean {
  if (after) return false;
  const folder = `${posix.dirname(path)}/`;
  return files.some(
    (other) =>
      !other.after &&
      other.path.startsWith(folder) &&
      !settingsFileAt(other.path) &&
      roleOf(other.path) === "source",
  );
}
