import type { ChangedFile, TreeId } from "../../../core/change.ts";
import { type Reversion, revertIn } from "../../../platform/git/compose.ts";
import type { GateInput } from "../../gate.ts";
import { splitChange, withInlineTestsOf } from "../../split-change.ts";
import type { TestEdit } from "./edits.ts";
import { findRenames, followRenames, type Renames } from "./renames.ts";
import { withOldSettings } from "./settings.ts";

/** The tree that has the head's source, and the base's tests with all that they rely on. */
export function withOldTests(edits: readonly TestEdit[], { change, context }: GateInput): Promise<TreeId> {
  const { source, tests } = splitChange(change);
  const renames = findRenames(source);
  const ofTests = tests
    .filter((file) => !isNewRustModule(file))
    .map((file) => ({ path: file.path, text: followRenames(file, renames) }));
  const others = edits.flatMap(({ kind, file }): Reversion | [] => {
    if (kind === "inline") return withOldInlineTests(file, renames);
    if (kind === "page") return { path: file.path };
    return (kind === "settings" && withOldSettings(file)) || [];
  });
  return revertIn(context.repository, change, [...ofTests, ...others]);
}

/** New source may declare it, and would not compile without it. */
function isNewRustModule({ path, before }: ChangedFile): boolean {
  return !before && path.endsWith(".rs") && !/(^|\/)tests\/[^/]+$/.test(path);
}

function withOldInlineTests(file: ChangedFile, renames: Renames): Reversion | [] {
  const { path, before, after } = file;
  const old = { path, text: followRenames(file, renames) ?? before?.text ?? "" };
  const text = after && withInlineTestsOf(after, old);
  return text ? { path, text } : [];
}
