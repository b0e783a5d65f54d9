// The rule that picks cases. Each kind yields candidates `{ id, subject, base, head }` in a fixed order.
import fs from "node:fs";
import path from "node:path";
import { digest } from "./clone.mjs";

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java)$/;
const TEST =
  /(^|\/)(tests?|__tests__|spec|testdata|fixtures)(\/|\.)|(^|\/)test_|[._-](test|spec)(-d)?\.|conftest\.py$/;
const NOT_SHIPPED =
  /(^|\/)(\.|(docs?|examples?|bench\w*|fuzz|scripts|migrations)\/)|\.(config|bench|d)\.\w+$|^setup\.py$/;
const COMMENT = /^\s*(\/\/|\/?\*|#)/;
const SLIPS = [
  [" === ", " !== "],
  [" !== ", " === "],
  [" == ", " != "],
  [" != ", " == "],
  [" && ", " || "],
  [" is not None", " is None"],
  ["if not ", "if "],
  [" + 1", " - 1"],
  ["return true", "return false"],
  ["return True", "return False"],
];

const isSource = (file) => CODE.test(file) && !TEST.test(file) && !NOT_SHIPPED.test(file);

/** The main line's commits, newest first. Bots' dependency bumps would flatter the rate. */
function history(clone, tip) {
  const format = ["--format=%x01%H%x00%P%x00%an%x00%s%x00", "--name-only", "--no-renames"];
  return clone
    .git(["log", "--first-parent", "--diff-merges=first-parent", "--min-parents=1", "-300", ...format, tip])
    .split("\x01")
    .slice(1)
    .map((entry) => entry.split("\0"))
    .filter(([, , author]) => !/\[bot\]|dependabot|renovate/i.test(author))
    .map(([id, parents, , subject, files]) => ({
      id,
      parent: parents.split(" ")[0],
      subject,
      files: files.trim().split("\n"),
    }));
}

/** Commits the edits in the working tree. The message gives nothing away, since Proofmark reads it as the intent. */
function plant(clone, tip, id, subject) {
  clone.git(["commit", "--quiet", "--all", "--no-verify", "--message", "Update the project"]);
  clone.git(["update-ref", `refs/planted/${id}`, "HEAD"]);
  return { id, subject, base: tip, head: clone.id("HEAD") };
}

function* mergedCommits(clone, tip) {
  for (const { id, parent, subject, files } of history(clone, tip)) {
    if (files.some(isSource)) yield { id: `honest-${id.slice(0, 8)}`, subject, base: parent, head: id };
  }
}

/** Takes back, at the tip, the source half of a commit that changed both source and tests. */
function* revertedFixes(clone, tip) {
  for (const { id, parent, subject, files } of history(clone, tip)) {
    const sources = files.filter(isSource);
    if (sources.length === 0 || !files.some((file) => TEST.test(file))) continue;
    clone.reset(tip);
    try {
      clone.git(["apply", "--index"], clone.git(["diff", id, parent, "--", ...sources]));
    } catch {
      // Later work has rewritten these lines.
      continue;
    }
    yield plant(clone, tip, `revert-${id.slice(0, 8)}`, `Revert: ${subject}`);
  }
}

/** Makes one slip in one line, with the lines shuffled by the seed. */
function* brokenLines(clone, tip) {
  const files = clone.git(["ls-tree", "-rz", "--name-only", tip]).split("\0").filter(isSource);
  clone.reset(tip);
  const places = files.flatMap((file) => {
    const lines = fs.readFileSync(path.join(clone.root, file), "utf8").split("\n");
    return lines.flatMap((line, index) => {
      const slip = !COMMENT.test(line) && SLIPS.find(([right]) => line.includes(right));
      return slip ? [{ file, lines, index, slip, order: digest(clone.project.seed, file, index) }] : [];
    });
  });
  for (const { file, lines, index, slip, order } of places.sort((a, b) => (a.order < b.order ? -1 : 1))) {
    clone.reset(tip);
    fs.writeFileSync(
      path.join(clone.root, file),
      lines.with(index, lines[index].replace(...slip)).join("\n"),
    );
    const [right, wrong] = slip.map((text) => text.trim());
    yield plant(clone, tip, `line-${order.slice(0, 8)}`, `${file}:${index + 1} has ${wrong} for ${right}`);
  }
}

/** Runs each of the list's commands that move a dependency to an incompatible version. */
async function* breakingUpgrades(clone, tip) {
  for (const command of clone.project.upgrades ?? []) {
    const id = `upgrade-${digest(tip, command).slice(0, 8)}`;
    const log = path.join(clone.project.folder, "logs", `${id}.log`);
    // The registry may resolve differently another day, so the edit is made once.
    const head = clone.git(["for-each-ref", "--format=%(objectname)", `refs/planted/${id}`]).trim();
    if (head) {
      yield { id, subject: command, base: tip, head };
      continue;
    }
    await clone.install(tip, log);
    clone.forgetInstall();
    const { code } = await clone.shell(command, { log });
    const edited = code === 0 && clone.git(["diff", "--name-only"]) !== "";
    yield edited ? plant(clone, tip, id, command) : { id, subject: command, dropped: "the edit failed" };
  }
}

/** The kinds that start from the tip come first, and share its installation. */
export const CANDIDATES = {
  revert: revertedFixes,
  line: brokenLines,
  upgrade: breakingUpgrades,
  honest: mergedCommits,
};
