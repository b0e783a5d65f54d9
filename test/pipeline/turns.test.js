import { once } from "node:events";
import readline from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { installHooks } from "../../src/hooks/git/install.ts";
import { status } from "../../src/operations/status/status.ts";
import { attempt } from "../hooks/git/support.js";
import { fee, projectWithHeldSuite } from "../support/held-suite.js";
import { eventually, isRunning } from "../support/processes.js";

function startWatching(repo) {
  const child = repo.start(["watch", "--json"]);
  onTestFinished(() => child.kill());
  const verdicts = [];
  readline.createInterface(child.stdout).on("line", (line) => verdicts.push(JSON.parse(line)));
  return { child, verdicts };
}

test("a run joins one in progress and takes its failure, and a later run tries again", async () => {
  const { repo, runsOn, hold, release } = projectWithHeldSuite();
  hold();
  const first = repo.write(fee(6)).judge();
  await eventually(() => runsOn(6).length > 0);
  const onProgress = ({ doing }) => doing?.startsWith("waiting for a run") && release();
  const second = await repo.judge({ onProgress });
  expect([(await first).row("tests").cached, second.row("tests").cached]).toEqual([false, true]);
  expect(second.status).toBe("fail");
  expect((await repo.judge()).row("tests")).toMatchObject({ result: "FAIL", cached: false });
});

test("a run does not wait for one that was killed", async () => {
  const { repo, runsOn, hold, release } = projectWithHeldSuite();
  hold();
  const child = repo.write(fee("2 + 3")).start([]);
  await eventually(() => runsOn("2 + 3").length > 0);
  child.kill("SIGKILL");
  await once(child, "exit");
  release();
  const steps = [];
  expect((await repo.judge({ onProgress: ({ doing }) => steps.push(doing) })).status).toBe("pass");
  expect(steps.join()).not.toContain("waiting");
});

test("a background run gives way to a run on another change, and then finishes", async () => {
  const { repo, runsOn, hold, release } = projectWithHeldSuite();
  hold();
  const background = repo.write(fee("1 + 4")).judge({ isBackground: () => true });
  await eventually(() => runsOn("1 + 4").length > 0);
  const foreground = repo.write(fee("2 + 3")).judge();
  await eventually(() => runsOn("2 + 3").length > 0);
  expect(runsOn("1 + 4").filter(isRunning)).toEqual([]);
  release();
  expect([(await foreground).status, (await background).status]).toEqual(["pass", "pass"]);
});

test("watch drops an outdated run, hands its result to the commit hook, and leaves nothing running", async () => {
  const { repo, runsOn, hold, release } = projectWithHeldSuite();
  await installHooks({ cwd: repo.root });
  hold();
  const { child, verdicts } = startWatching(repo.write(fee(6)));
  await eventually(() => runsOn(6).length > 0);
  repo.write(fee(7));
  await eventually(() => runsOn(7).length > 0);
  expect(runsOn(6).filter(isRunning)).toEqual([]);
  release();
  await eventually(() => verdicts.length > 0);
  expect(verdicts.map((verdict) => verdict.status)).toEqual(["fail"]);

  const runs = runsOn(7).length;
  expect(attempt(repo, ["commit", "-am", "Seven"])).toMatchObject({
    code: 1,
    said: expect.stringContaining("the fee is five"),
  });
  expect(runsOn(7)).toHaveLength(runs);

  hold();
  repo.write(fee(8));
  await eventually(() => runsOn(8).length > 0);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(runsOn(8).filter(isRunning)).toEqual([]);
});

test.each([
  ["2 + 3", "pass", true],
  [6, "fail", false],
])(
  "tests that outlast the commit of a fee of %s go on, and status says %s",
  async (amount, state, covered) => {
    const { repo, runsOn, hold, release } = projectWithHeldSuite({ hooks: { budget: 1 } });
    await installHooks({ cwd: repo.root });
    repo.git("switch", "--quiet", "--create", "topic");
    hold();
    const { code, said } = attempt(repo.write(fee(amount)), ["commit", "-am", "Fee"]);
    expect([code, said]).toEqual([0, expect.stringContaining("goes on in the background")]);
    const standing = () => status({ cwd: repo.root });
    await eventually(() => runsOn(amount).length > 0);
    expect((await standing()).background).toMatchObject([{ state: "running" }]);
    expect(runsOn(amount).filter(isRunning)).toEqual(runsOn(amount));

    release();
    await eventually(async () => (await standing()).background[0].state !== "running");
    expect(await standing()).toMatchObject({ background: [{ state }], commits: { covered } });
    expect(repo.cli(["status"]).stdout).toMatch(
      covered ? /passed every gate/ : /is blocked\n.*the fee is five/,
    );
  },
);

test("a commit that is interrupted leaves no test running", async () => {
  const { repo, runsOn, hold } = projectWithHeldSuite({ hooks: { budget: 600 } });
  hold();
  repo.write(fee(6)).git("add", "--all");
  const hook = repo.start(["hooks", "run", "pre-commit"]);
  await eventually(() => runsOn(6).length > 0);
  expect(runsOn(6).filter(isRunning)).toHaveLength(1);
  hook.kill("SIGKILL");
  await eventually(() => !runsOn(6).some(isRunning));
});
