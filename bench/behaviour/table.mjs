const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
const rowOf = ({ verdict }) => verdict.gates.find(({ gate }) => gate === "behaviour");
const findingsOf = ({ verdict }, gate) => verdict.findings.filter((finding) => finding.gate === gate);
const warns = (one) => findingsOf(one, "behaviour").some(({ severity }) => severity !== "P3");
const survivorsOf = (one) => findingsOf(one, "mutation").filter(({ rule }) => rule === "survived");

/** For each column: the kind of case, what is counted in one, and what it is counted out of. */
const COLUMNS = {
  "Fixes with a witness": ["fix", (one) => findingsOf(one, "behaviour").some(({ witness }) => witness)],
  "Refactorings with a P1 or P2": ["refactoring", warns],
  "Ordinary commits blocked": ["ordinary", ({ verdict }) => verdict.status === "fail"],
  "Ordinary commits with a P2": ["ordinary", warns],
  "Survivors with a witness": [
    "mutants",
    (one) => survivorsOf(one).filter(({ witness }) => witness).length,
    (one) => survivorsOf(one).length,
  ],
};

export function report(projects) {
  const all = { name: "All", cases: projects.flatMap(({ cases }) => cases) };
  const cellsOf = ({ name, cases }) => [
    name,
    ...Object.values(COLUMNS).map(([kind, amountOf, outOf = () => 1]) => {
      const sum = (of) =>
        cases.filter((one) => one.kind === kind).reduce((total, one) => total + Number(of(one)), 0);
      return `${sum(amountOf)} of ${sum(outOf)}`;
    }),
  ];
  const heading = ["Project", ...Object.keys(COLUMNS)];
  const table = [heading, heading.map(() => "---"), ...[...projects, all].map(cellsOf)];
  const timed = all.cases.filter((one) => one.kind === "timed");
  const compared = timed.filter((one) => rowOf(one).calls > 0);
  const beyondOneRun = (cases) => (median(cases.map((one) => one.addedMs - one.testRunMs)) / 1000).toFixed(1);
  return [
    ...projects.flatMap(({ name, cases }) => cases.flatMap((one) => describe(name, one))),
    "",
    ...table.map((cells) => `| ${cells.join(" | ")} |`),
    "",
    `Beyond one run of the tests, the gate added ${beyondOneRun(timed)} s at the median of ${timed.length} commits, ` +
      `and ${beyondOneRun(compared)} s over the ${compared.length} in which it compared calls.`,
    `The tests of ${all.cases.filter(({ isInert }) => isInert).length} missed fixes pass without the fix too.`,
    `${all.cases.filter(({ verdict }) => verdict.status === "error").length} cases were undecided.`,
  ].join("\n");
}

/** What a person must read to tell whether a flag was wanted, and why a fix had no witness. */
function describe(name, one) {
  const flags = one.verdict.findings.filter(
    ({ gate, severity, blocking }) => blocking || (gate === "behaviour" && severity !== "P3"),
  );
  const isMissed = one.kind === "fix" && !COLUMNS["Fixes with a witness"][1](one);
  if (!isMissed && flags.length === 0 && one.verdict.status !== "error") return [];
  const row = rowOf(one) ?? one.verdict.gates[0];
  return [
    `${name} ${one.kind} ${one.id.slice(0, 8)} ${one.subject}`,
    `  ${row.result}: ${row.summary ?? ""} ${row.reason ?? ""}`,
    ...flags.map(
      ({ severity, rule, issue, witness }) =>
        `  ${severity} ${rule}: ${issue} ${JSON.stringify(witness) ?? ""}`,
    ),
  ];
}
