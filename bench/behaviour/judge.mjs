// Judges one commit of the repository in the current folder, and prints the verdict with the time of each step.
import { judge } from "../../dist/index.js";

const [commit, only, settings] = process.argv.slice(2);
const steps = [];
const verdict = await judge({
  change: { kind: "range", from: `${commit}^`, to: commit },
  only: only.split(","),
  settings: JSON.parse(settings),
  cache: false,
  onProgress(event) {
    const gate = event.gate ?? event.row?.gate;
    if (gate === "tests") steps.push({ doing: event.doing ?? event.kind, at: performance.now() });
  },
});
const first = steps.findIndex(({ doing }) => doing.startsWith("running"));
console.log(JSON.stringify({ verdict, testRunMs: first < 0 ? 0 : steps[first + 1].at - steps[first].at }));
