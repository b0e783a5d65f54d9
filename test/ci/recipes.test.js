import path from "node:path";
import { expect, test } from "vitest";
import { checkoutRoot, Project, project, tempDir } from "../support/project.js";
import { bash, checkOut, readYaml } from "./runner.js";

const STUB = 'export function applyCoupon() {\n  throw new Error("Not implemented");\n}\n';
const BLOCKED = { code: 1, log: expect.stringContaining("applyCoupon") };

/** A package whose command is this checkout's build, since installing the real one takes a minute. */
function launcher() {
  return new Project(tempDir()).write({
    "package.json": JSON.stringify({ name: "proofmark", version: "0.0.0", bin: "proofmark" }),
    proofmark: `#!/bin/sh\nexec node '${path.join(checkoutRoot, "dist/proofmark.js")}' "$@"\n`,
  });
}

test("the GitLab job fails on a merge request's stub, and leaves the artifacts that it names", async () => {
  const { proofmark: job } = readYaml("examples/ci/gitlab.yml");
  const origin = project({
    "package.json": "{}",
    "package-lock.json": '{"lockfileVersion": 3, "packages": {}}',
  });
  const clone = checkOut(origin.write({ "cart.js": STUB }).commit(), "HEAD", []);
  const prefix = tempDir();
  const env = {
    ...process.env,
    PATH: `${prefix}/bin:${process.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_offline: "true",
    PROOFMARK_SOURCE: launcher().root,
    CI: "true",
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: origin.git("rev-parse", "HEAD~1"),
  };
  const run = (lines) => bash(lines.join("\n"), { cwd: clone.root, env });

  expect(await run([...job.before_script, ...job.script])).toMatchObject(BLOCKED);
  await run(job.after_script);
  expect(clone.read(`${job.artifacts.paths[0]}report.html`)).toContain("applyCoupon");
  expect(JSON.parse(clone.read(job.artifacts.reports.codequality))).toEqual([
    {
      description: expect.stringContaining("applyCoupon"),
      check_name: "stubs/not-implemented",
      fingerprint: expect.stringMatching(/^\w{8}$/),
      severity: "blocker",
      location: { path: "cart.js", lines: { begin: 2 } },
    },
  ]);
});

test("pre-commit's hooks block a stub, though it passes on neither git's arguments nor its input", async () => {
  const [onCommit, onPush] = readYaml(".pre-commit-hooks.yaml");
  const repository = project({ "README.md": "Shop\n" }).write({ "cart.js": STUB });
  const PATH = `${launcher().root}:${process.env.PATH}`;
  const run = ({ entry }, env) =>
    bash(entry, { cwd: repository.root, env: { ...process.env, PATH, PRE_COMMIT: "1", ...env } });

  repository.git("add", ".");
  expect(await run(onCommit)).toMatchObject(BLOCKED);

  const [from, to] = repository.commit().git("rev-parse", "HEAD~1", "HEAD").split("\n");
  const branches = {
    PRE_COMMIT_LOCAL_BRANCH: "refs/heads/main",
    PRE_COMMIT_REMOTE_BRANCH: "refs/heads/main",
  };
  expect(await run(onPush, { ...branches, PRE_COMMIT_FROM_REF: from, PRE_COMMIT_TO_REF: to })).toMatchObject(
    BLOCKED,
  );
  expect(await run(onPush, branches)).toMatchObject(BLOCKED);
});
