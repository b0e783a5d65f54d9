import { type Change, linesAt, linesIn } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { linesOf, squeeze } from "../../core/text.ts";
import { catchClausesIn } from "../../languages/catch-clauses.ts";
import { endLineOf, lineOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import type { Gate } from "../gate.ts";
import { inCode, isSource, runScan } from "../scan.ts";
import { broadenedIn } from "./broadened.ts";
import { swallowedIn } from "./swallowed.ts";
import { errorPathsIn, oncePerFile, testedBy } from "./untested.ts";

/** A file with none of these words is not worth parsing. */
const MENTIONS_ERRORS = /catch|except|rescue|throw|raise|suppress|[eE]rr|_ :?=|\.ok\(|return -E/;

/** Errors that are dropped, caught too widely or never tested. */
export const errors: Gate = async (change) => {
  const isTested = testedBy(change);
  const examine = inCode((parsed, path) => [
    ...swallowedIn(parsed, path),
    ...(isTested(parsed.language) ? [] : errorPathsIn(parsed, path)),
  ]);
  const result = await runScan(change, {
    roles: ["source"],
    codeOnly: true,
    detect: (version) => (MENTIONS_ERRORS.test(version.text) ? examine(version) : []),
  });
  const fresh = result.findings.filter(
    (found) => !wasDroppedBefore(found, change) && !wasSwallowedBefore(found, change),
  );
  const reported = new Set(fresh.map(({ file, line }) => `${file}:${line}`));
  const broadened = change.files
    .filter(isSource)
    .flatMap(broadenedIn)
    .filter(({ file, line }) => !reported.has(`${file}:${line}`));
  return {
    ...result,
    findings: [...oncePerFile(fresh), ...broadened],
  };
};

/** Writing `_ = save()` in place of a bare `save()` only says aloud what the base did in silence. */
function wasDroppedBefore({ file, subject = "" }: Observation, { files }: Change): boolean {
  const call = /^(?:let )?(?:_, )*_ = (.*)/.exec(subject)?.[1];
  const changed = call && files.find(({ path }) => path === file);
  if (!changed) return false;
  const lines = linesOf(changed.before?.text ?? "");
  return changed.hunks
    .flatMap(({ removed }) => linesAt(lines, removed))
    .some((line) => squeeze(line).replace(/;$/, "") === call);
}

/** A handler that was as empty in the base is no news because its list of errors is edited. */
function wasSwallowedBefore({ rule, file, line }: Observation, { files }: Change): boolean {
  const changed = files.find(({ path }) => path === file);
  const hunk = changed?.hunks.find(({ added }) => linesIn(added).includes(line));
  const old =
    rule === "swallowed-error" && hunk?.added.count === 1 && changed?.before && parse(changed.before);
  if (!old || hunk.removed.count !== 1) return false;
  const isHandler = catchClausesIn(old).some(
    ({ node }) => lineOf(node) === hunk.removed.start && endLineOf(node) > lineOf(node),
  );
  return isHandler && swallowedIn(old, file).some((found) => found.line === hunk.removed.start);
}
