import type { Observation } from "../../core/finding.ts";

type Rule = Pick<Observation, "severity" | "blocks" | "suggestion">;

const FINISH = "Write the body, or leave the function out until it is needed.";

const RULES = {
  "not-implemented": { severity: "P1", blocks: "always", suggestion: FINISH },
  "placeholder-body": { severity: "P1", blocks: "always", suggestion: FINISH },
  "body-replaced": {
    severity: "P1",
    blocks: "always",
    suggestion: "Restore the logic. If the result really is fixed now, say why in a comment in the body.",
  },
  "elided-code": {
    severity: "P1",
    blocks: "always",
    suggestion: "Put back the code that the comment stands for.",
  },
  "empty-body": {
    severity: "P2",
    blocks: "never",
    suggestion: "Write the body, or say in a comment inside it why there is nothing to do.",
  },
  "logic-disabled": {
    severity: "P2",
    blocks: "never",
    suggestion: "Restore the logic. If it is no longer wanted, remove it along with what only it used.",
  },
  "todo-marker": {
    severity: "P3",
    blocks: "strict",
    suggestion: "Do the work now, or move the note to your tracker.",
  },
} satisfies Record<string, Rule>;

export function stubFinding(
  rule: keyof typeof RULES,
  found: Pick<Observation, "file" | "line" | "issue" | "subject">,
): Observation {
  return { rule, ...RULES[rule], ...found };
}

/** The same finding, where an innocent reading remains. */
export function asAdvisory(finding: Observation): Observation {
  return { ...finding, severity: "P2", blocks: "never", confidence: 0.6 };
}
