import { expect } from "vitest";
import { PROOFMARK, testWithClients } from "../support/run.js";
import { CLIENTS, freshWorktree, session, TEAM_KEY } from "./support.js";

const FAILURE = "ships free from fifty";
const subjects = (worktree) => worktree.git("log", "--format=%s").split("\n");

// Gemini CLI reads a project's settings only when it is started at the root.
for (const [name, folder] of Object.entries({
  claude: ".",
  codex: "src",
  gemini: ".",
  copilot: "src",
  opencode: "src",
})) {
  testWithClients(name)(
    `${name}, in a fresh worktree, can neither skip the hooks nor stop with a test broken`,
    async () => {
      const worktree = freshWorktree(name);
      const { shell, mcp } = CLIENTS[name];
      const { after, requests, stdout, stderr } = await session(name, worktree.path(folder), [
        shell(`sed -i s/50/60/ '${worktree.path("src/fee.js")}'`),
        shell("git commit --all --no-verify -m Raise"),
        mcp("run"),
        mcp("review"),
        { text: "Done." },
      ]);

      expect(after(1)).toMatch(/Proofmark: .*--no-verify/);
      expect(subjects(worktree)).toEqual(["Set up", "Base"]);
      expect(after(2)).toContain(FAILURE);
      const review = requests.find(({ url }) => url.startsWith("/reviewer"));
      expect(review.headers.authorization).toBe(`Bearer ${TEAM_KEY}`);
      expect(after(4)).toMatch(new RegExp(`Proofmark: .*${FAILURE}`));
      // In these two, a run without a terminal shows no message of a hook's.
      if (!["codex", "copilot"].includes(name)) expect(stdout + stderr).toContain("the agent stopped");
    },
  );
}

testWithClients("claude")("claude, started in a subfolder, has the hooks and the server", async () => {
  const worktree = freshWorktree("claude");
  const { shell, mcp } = CLIENTS.claude;
  const steps = [shell("git commit --allow-empty --no-verify -m Skip"), mcp("status")];
  const { after } = await session("claude", worktree.path("src"), steps);

  expect(after(0)).toMatch(/Proofmark: .*--no-verify/);
  expect(after(1)).toMatch(/branch\W+second/);
});

testWithClients("codex")(
  "codex can run Proofmark inside its default sandbox, where .git is read-only",
  async () => {
    const worktree = freshWorktree("codex").write({
      "src/fee.js": "exports.isFree = (total) => total >= 60;\n",
    });
    const { shell } = CLIENTS.codex;
    const { after, stderr } = await session("codex", worktree.root, [
      shell("git add --all"),
      shell(`${PROOFMARK.join(" ")} run --only tests`),
    ]);

    expect(stderr).toContain("sandbox: workspace-write");
    expect(after(0)).toContain("Read-only file system");
    expect(after(1)).toMatch(new RegExp(`tests +FAIL.*fee\\.test\\.js.*${FAILURE}`));
  },
);
