import fs from "node:fs";
import path from "node:path";

const SCHEMA = "node_modules/proofmark/schema.json";

/** It sets nothing, so it loosens nothing. It is committed, so it holds no path of this machine's. */
export function starterConfig(root: string): string {
  const pointer = fs.existsSync(path.join(root, SCHEMA))
    ? `# yaml-language-server: $schema=./${SCHEMA}`
    : "# The schema, with every key, is $(npm root --global)/proofmark/schema.json";
  return `${pointer}
# Linters and tests are detected. An edit to this file applies once it is committed.
version: 1

# profile: standard  # or quick, or strict
# test:
#   command: make test  # only if the detected command is wrong

# Code is sent only to a model that is named. "proofmark doctor" suggests some.
# models:
#   default:
#     provider: agent
`;
}

export const AGENT_SECTION = `# Proofmark

Run \`proofmark\` before you commit, and fix what it says is blocking.

- If it is waiting for a review, run \`proofmark task next\` and follow the task.
- If it is halted, stop and tell the user.
- Never skip the git hooks, loosen a check or waive a finding. Those are the user's decisions.
- Report what it could not check as not checked.
`;
