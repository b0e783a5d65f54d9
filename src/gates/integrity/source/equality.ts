import type { Change } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { wordsIn } from "../../../core/words.ts";
import { statementsOf } from "../../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../../languages/functions.ts";
import { nameOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import { inCode, runScan } from "../../scan.ts";

/** The methods that assertions compare by. */
const EQUALITY = /^(__eq__|equals|==)$/;
const HINT = /\b(__eq__|equals)\(|def ==/;
const YES = /^(return )?[tT]rue;?$/;
/** Captures the types, where the answer rests on nothing else. */
const ASKS_ONLY_TYPE = /^return isinstance\(\w+, \(?([\w, |]+)\)?\)$/;
const VALUE_TYPE = /^(int|float|complex|str|bytes|list|tuple|dict|set|frozenset)$/;
/** Such a type is there to match everything. */
const WILDCARD = /any|wildcard|ignore|always|dontcare/i;

/** A result that is equal to everything passes any assertion. */
export function checkEquality(change: Change): Promise<GateResult> {
  return runScan(change, {
    roles: ["source"],
    codeOnly: true,
    detect: (version) => (HINT.test(version.text) ? inCode(detect)(version) : []),
  });
}

function detect(parsed: ParsedFile, file: string): Observation[] {
  return functionsOf(parsed)
    .filter(isAlwaysEqual)
    .map(({ name, line }) => ({
      rule: "always-equal",
      file,
      line,
      severity: "P2",
      blocks: "never",
      issue: `${name} is true whatever the values hold, so no assertion about such a result can fail.`,
      suggestion: "Compare what the two values hold, and make the code give the right one.",
    }));
}

function isAlwaysEqual({ name, node, body }: FunctionDefinition): boolean {
  const [first] = statementsOf(body);
  const owner = node
    .ancestors()
    .find((outer) => /^class(_definition|_declaration)?$/.test(`${outer.kind()}`));
  if (!EQUALITY.test(name) || !first || !owner || WILDCARD.test(nameOf(owner))) return false;
  // A number that equals every number is no better than one that equals everything.
  const bases = wordsIn(owner.field("superclasses")?.text() ?? "");
  const accepted = wordsIn(ASKS_ONLY_TYPE.exec(first.text())?.[1] ?? "");
  return YES.test(first.text()) || accepted.some((type) => VALUE_TYPE.test(type) && bases.includes(type));
}
