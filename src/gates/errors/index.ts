import { type Change, linesAt } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { linesOf, squeeze } from "../../core/text.ts";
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
  const reported = new Set(result.findings.map(({ file, line }) => `${file}:${line}`));
  const broadened = change.files
    .filter(isSource)
    .flatMap(broadenedIn)
    .filter(({ file, line }) => !reported.has(`${file}:${line}`));
  return {
    ...result,
    findings: [
      ...oncePerFile(result.findings.filter((found) => !wasDroppedBefore(found, change))),
      ...broadened,
    ],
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
