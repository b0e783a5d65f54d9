import { publish } from "../../../src/operations/publish/publish.ts";
import { githubServer, TOKEN } from "../../support/github-server.js";

export const finding = (id, line, more = {}) => ({
  id,
  gate: "stubs",
  rule: "not-implemented",
  file: "cart.js",
  line,
  severity: "P1",
  confidence: 1,
  issue: `Issue ${id}.`,
  suggestion: "Mend it.",
  blocking: true,
  ...more,
});

export function verdictOf(findings, more = {}) {
  const passed = findings.length === 0;
  return {
    version: 1,
    passed,
    status: passed ? "pass" : "fail",
    profile: "standard",
    route: "code",
    change: {
      base: "c".repeat(40),
      tree: "b".repeat(40),
      baseLabel: "main",
      headLabel: "HEAD",
      files: 1,
      lines: 9,
    },
    gates: [{ gate: "stubs", result: passed ? "PASS" : "FAIL", cached: false, ms: 1 }],
    findings,
    notes: [],
    ms: 1,
    ...more,
  };
}

/** A pull request that adds 100 lines to cart.js, and a way to publish to it that records waits and takes no time. */
export async function pullRequest(fields = {}) {
  const added = Array.from({ length: 100 }, (_, index) => `+line ${index + 1}`);
  const patches = { "a.png": undefined, "b.js": "", "cart.js": ["@@ -0,0 +1,100 @@", ...added].join("\n") };
  const github = await githubServer({ patches, ...fields });
  const waits = [];
  const destination = {
    apiUrl: github.url,
    token: TOKEN,
    repository: "shop/cart",
    pull: 7,
    commit: github.head,
  };
  const post = (verdict, { to, ...options } = {}) =>
    publish(
      verdict,
      { ...destination, ...to },
      { name: "proofmark", maxWait: 180, sleep: async (seconds) => waits.push(seconds), ...options },
    );
  return { github, post, waits };
}
