// A test that runs once for each file of a folder loses a case when one of those files is deleted.
import { posix } from "node:path";
import type { Observation } from "../../../core/finding.ts";
import { groupBy } from "../../../core/lists.ts";
import { listSome } from "../../../core/text.ts";
import { roleOf } from "../../../languages/roles.ts";
import { isSource, roleOfChanged } from "../../scan.ts";
import type { IntegrityCheck } from "../check.ts";

const LISTS_FOLDER = /glob|read_?dir|listdir|iterdir|scandir|listFiles|walk/i;

export const checkDeletedCaseFiles: IntegrityCheck = async ({ files }, { head }) => {
  const fixtures = files.filter((file) => roleOfChanged(file) === "fixture");
  const editsSource = files.some((file) => isSource(file) && file.before && file.after);
  const findings: Observation[] = [];
  for (const [folder, changed] of editsSource ? groupBy(fixtures, ({ path }) => posix.dirname(path)) : []) {
    const deleted = changed.filter(({ after }) => !after).map(({ path }) => path);
    // A file that is added beside them may be their replacement.
    if (!deleted[0] || changed.filter(({ before }) => !before).length >= deleted.length) continue;
    const mentions = await head.grep([posix.basename(folder)]);
    const reader = mentions.find(({ file, text }) => roleOf(file) === "test" && LISTS_FOLDER.test(text));
    if (!reader) continue;
    findings.push({
      rule: "cases-dropped",
      file: deleted[0],
      line: 0,
      severity: "P2",
      blocks: "never",
      issue: `${reader.file} takes its cases from the files in ${folder}, and loses ${listSome(deleted.map((file) => posix.basename(file)))}.`,
      suggestion: "Restore the cases, and fix the code if they fail.",
      subject: deleted.join(" "),
    });
  }
  return { findings };
};
