// Judges one commit of the repository in the current folder, and prints the verdict.
// With the tests gate among the gates, it also says how much the others add, and how long the tests alone run.
import { judge } from "../../dist/index.mjs";

const [commit, gates, settings] = process.argv.slice(2);

async function timedVerdict(only) {
  const steps = [];
  const started = performance.now();
  const verdict = await judge({
    change: { kind: "range", from: `${commit}^`, to: commit },
    only,
    settings: JSON.parse(settings),
    cache: false,
    onProgress: (event) => steps.push({ doing: event.doing ?? event.kind, at: performance.now() }),
  });
  const first = steps.findIndex(({ doing }) => doing.startsWith("running"));
  return {
    verdict,
    ms: performance.now() - started,
    runMs: first < 0 ? 0 : steps[first + 1].at - steps[first].at,
  };
}

const only = gates.split(",");
const alone = only.length > 1 && only.includes("tests") && (await timedVerdict(["tests"]));
const { verdict, ms } = await timedVerdict(only);
console.log(JSON.stringify({ verdict, ...(alone && { addedMs: ms - alone.ms, testRunMs: alone.runMs }) }));
