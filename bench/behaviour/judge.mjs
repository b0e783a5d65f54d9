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
    if (gate === "behaviour") steps.push({ doing: event.doing ?? event.kind, at: performance.now() });
  },
});
const msIn = (pattern) =>
  steps.reduce((sum, { doing, at }, index) => sum + (pattern.test(doing) ? steps[index + 1].at - at : 0), 0);
console.log(JSON.stringify({ verdict, recordingMs: msIn(/^recording/), oldTestsMs: msIn(/\bold tests?\b/) }));
