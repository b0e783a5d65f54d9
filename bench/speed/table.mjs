const seconds = (ms) => (ms / 1000).toFixed(1);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const markdown = (heading, rows) =>
  [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function groups(results, keyOf) {
  return [...new Set(results.map(keyOf))].map((key) => [key, results.filter((one) => keyOf(one) === key)]);
}

/** Five seconds are allowed for any run. The rest is given as a multiple of the project's own checks. */
const multipleOf = ({ first, testMs, lintMs }) => Math.max(0, first.ms - 5000) / (testMs + lintMs);
const ratioOf = ({ ours, theirs }) => ours.ms / theirs.ms;
const ratioPerMutant = (one) => (ratioOf(one) * one.theirs.mutants) / one.ours.mutants;
const missedLines = ({ ours, theirs }) => theirs.weakLines.filter((line) => !ours.weakLines.includes(line));

export function report(whole, mutation) {
  const compared = mutation.filter(({ ours, theirs }) => ours.mutants > 0 && theirs.mutants > 0);
  return [
    ...whole.map(describeWholeRun),
    ...mutation.map(describeMutation),
    "",
    markdown(
      [
        "Language",
        "Commits",
        "Own checks, s",
        "First run, s",
        "Multiple",
        "Worst",
        "Rerun less tests, s",
        "Peak MB",
      ],
      groups(whole, ({ project }) => project.language).map(([language, own]) => [
        language,
        own.length,
        seconds(median(own.map(({ testMs, lintMs }) => testMs + lintMs))),
        seconds(median(own.map(({ first }) => first.ms))),
        median(own.map(multipleOf)).toFixed(1),
        Math.max(...own.map(multipleOf)).toFixed(1),
        seconds(median(own.map(({ again, testMs }) => again.ms - testMs))),
        Math.max(...own.map(({ first }) => first.megabytes)),
      ]),
    ),
    "",
    markdown(
      ["Peer", "Commits", "Our time", "Worst", "For each mutant", "Its weak lines found", "Peak MB"],
      groups(compared, ({ project }) => project.peer).map(([peer, own]) => {
        const weak = sum(own.map(({ theirs }) => theirs.weakLines.length));
        return [
          peer,
          own.length,
          median(own.map(ratioOf)).toFixed(2),
          Math.max(...own.map(ratioOf)).toFixed(2),
          median(own.map(ratioPerMutant)).toFixed(2),
          `${weak - own.flatMap(missedLines).length} of ${weak}`,
          Math.max(...own.map(({ ours }) => ours.megabytes)),
        ];
      }),
    ),
  ].join("\n");
}

function describeWholeRun({ project, commit, testMs, lintMs, first, again }) {
  const slowGates = ({ gates }) =>
    gates
      .filter(({ ms, result }) => ms > 300 || !["PASS", "SKIP", "WARN"].includes(result))
      .map(({ gate, ms, result }) => `${gate} ${result} ${seconds(ms)}`)
      .join(", ");
  return [
    `${project.name} ${commit.slice(0, 8)}: own tests ${seconds(testMs)} s, linters ${seconds(lintMs)} s`,
    `  first run ${seconds(first.ms)} s, ${first.mutants} mutants: ${slowGates(first)}`,
    `  rerun ${seconds(again.ms)} s: ${slowGates(again)}`,
  ].join("\n");
}

function describeMutation(one) {
  const { project, commit, ours, theirs } = one;
  const side = ({ ms, mutants }) => `${mutants} mutants in ${seconds(ms)} s`;
  const missed = missedLines(one).join(", ") || "none";
  return `${project.name} ${commit.slice(0, 8)}: ${ours.gates[0].result}, ${side(ours)}; ${project.peer} ${side(theirs)}; missed: ${missed}`;
}
