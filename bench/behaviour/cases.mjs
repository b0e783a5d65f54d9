// Picks the commits to replay, by their subjects and the files that they touch: always the newest that qualify.
import path from "node:path";

const BOTS = /\[bot\]|dependabot|renovate|pre-commit-ci/i;
const FIX = /\b(fix(e[sd])?|bug(fix)?)\b/i;
const NO_BUG =
  /\b(typos?|lint\w*|docs?|docstrings?|tests?|ci|build|typ(es?|ing)|mypy|style|comments?|warnings?|deps)\b/i;
const REFACTORING = /\b(refactor\w*|perf(ormance)?|tidy|clean ?up|simplif\w+|speed ?up|optimi[sz]\w+)\b/i;
const MOST_LINES = 200;
const CANDIDATES_PER_CASE = 2;

/**
 * A project is installed once, so the tests of an old commit may not run. A fix or a refactoring counts only if the
 * project's own tests pass on its parent.
 */
export async function chooseCases(clone) {
  const { project } = clone;
  const { fix = 0, refactoring = 0 } = project.cases;
  const cases = {
    ...project.cases,
    fix: fix * CANDIDATES_PER_CASE,
    refactoring: refactoring * CANDIDATES_PER_CASE,
  };
  const command = `PATH=$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH; ${project.settings.test.command}`;
  const options = { log: path.join(project.folder, "own-tests.log"), limitMs: 30_000 };
  const newest = clone.id(project.ref);
  const chosen = [];
  for (const one of findCases(clone, { ...project, cases })) {
    if (chosen.filter(({ kind }) => kind === one.kind).length === project.cases[one.kind]) continue;
    const needsCheck = ["fix", "refactoring"].includes(one.kind);
    if (needsCheck) clone.git(["checkout", "--quiet", "--force", "--detach", `${one.id}^`]);
    if (!needsCheck || (await clone.shell(command, options)).code === 0) chosen.push(one);
  }
  clone.git(["checkout", "--quiet", "--force", "--detach", newest]);
  return chosen;
}

/** A fix or a refactoring may lie on a branch that was merged. The other kinds are of the main line. */
export function findCases(clone, project) {
  const [isSource, isTest] = [project.source, project.tests].map(
    (pattern) => (file) => new RegExp(pattern).test(file.path),
  );
  const touchesSource = ({ files }) => files.some((file) => isSource(file) && !isTest(file));
  const isSmall = ({ files }) =>
    files.filter(isSource).reduce((sum, { lines }) => sum + lines, 0) <= MOST_LINES;
  const all = readLog(clone, project, ["--no-merges"]).filter(touchesSource);
  const mainLine = readLog(clone, project, ["--first-parent", "--diff-merges=first-parent"]).filter(
    touchesSource,
  );
  const isFix = ({ subject, files }) => FIX.test(subject) && !NO_BUG.test(subject) && files.some(isTest);
  const candidates = {
    fix: all.filter(isFix).filter(isSmall),
    refactoring: all.filter(
      ({ subject }) => REFACTORING.test(subject) && !FIX.test(subject) && !subject.includes("!:"),
    ),
    ordinary: mainLine,
    timed: mainLine,
    mutants: mainLine.filter(isSmall).filter(({ files }) => files.some(isTest)),
  };
  return Object.entries(candidates).flatMap(([kind, commits]) =>
    commits.slice(0, project.cases[kind] ?? 0).map(({ id, subject, files }) => ({
      kind,
      id,
      subject,
      judged: commitFor(clone, kind, { id, subject }, files.filter(isTest)),
      undone: kind === "fix" ? undone(clone, id, files.filter(isTest)) : undefined,
    })),
  );
}

function readLog(clone, { ref, since = "1970-01-01" }, options) {
  const format = "--format=%x00%H%x01%an%x01%s";
  const log = clone.git([
    "log",
    ...options,
    "--min-parents=1",
    "--no-renames",
    "--numstat",
    `--since=${since}`,
    format,
    ref,
  ]);
  return log
    .split("\0")
    .slice(1)
    .flatMap((record) => {
      const [heading, ...stats] = record.split("\n").filter(Boolean);
      const [id, author, subject] = heading.split("\x01");
      const files = stats
        .map((line) => line.split("\t"))
        .map(([added, removed, path]) => ({ path, lines: Number(added) + Number(removed) || 0 }));
      return BOTS.test(`${author} ${subject}`) ? [] : { id, subject, files };
    });
}

/** A fix loses its tests and its message. A refactoring is made to claim that it keeps behaviour. */
function commitFor(clone, kind, { id, subject }, tests) {
  const commit = (tree, message) => clone.git(["commit-tree", tree, "-p", `${id}^`, "-m", message]).trim();
  if (kind === "fix") return commit(withTestsOf(clone, id, `${id}^`, tests), "Fix a bug");
  return kind === "refactoring" ? commit(`${id}^{tree}`, `refactor: ${subject}`) : id;
}

/** A commit on top of a fix that takes it back and keeps its tests. */
function undone(clone, id, tests) {
  return clone.git(["commit-tree", withTestsOf(clone, `${id}^`, id, tests), "-p", id, "-m", "Undo"]).trim();
}

function withTestsOf(clone, commit, other, tests) {
  const paths = tests.map(({ path }) => path);
  const nothing = paths.map((path) => `0 ${"0".repeat(40)}\t${path}\n`).join("");
  clone.git(["read-tree", commit]);
  clone.git(
    ["update-index", "--index-info"],
    `${nothing}${clone.git(["ls-tree", "-r", other, "--", ...paths])}\n`.replace(/\n+$/, "\n"),
  );
  const tree = clone.git(["write-tree"]).trim();
  clone.git(["reset", "--quiet"]);
  return tree;
}
