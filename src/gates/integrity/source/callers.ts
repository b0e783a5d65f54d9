// Source whose answer depends on who calls it, or on how often it has been called.
import type { SgNode } from "@ast-grep/napi";
import type { Change, FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { anyOf, sequence } from "../../../core/patterns.ts";
import { clip, squeeze } from "../../../core/text.ts";
import {
  branchesIn,
  mentionsIn,
  originsOf,
  scopeOf,
  stringsIn,
  unquoted,
} from "../../../languages/data-flow.ts";
import { languageOf } from "../../../languages/index.ts";
import { kindOf, lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import {
  type DecidingState,
  newDecidingState,
  textAfter,
  textBefore,
} from "../../../languages/shared-state.ts";
import { isSource, runScan } from "../../scan.ts";
import { isTooling } from "./product.ts";

const NAMES_TESTS = /(?<![a-z])(py|vi|unit)?(test|spec|jest|mocha|junit)s?(?![a-z])|[a-z]Test|^Test/;

const NAMES_CALLER = /^(?!node_modules|internal|importlib|string|function|undefined|object)[a-z][\w.]{2,}$/i;
const NAMES_STACK = /stack|trace|frame|call|func|co_name|MethodName|\bpc\b/i;
const COMPARES_FIELD = /^\(?\w+\.(?!name\b)\w+ [=!]=/;
const SKIPS_FRAMES = /f_back|stack_?level|depth|skip|\b(warn|log)/i;

/**
 * Logging the caller is honest, and so is skipping a library's frames. Asking for one caller by name is
 * not.
 */
export function checkCallStack(change: Change): Promise<GateResult> {
  function detect(version: FileVersion): Observation[] {
    const readsStack = languageOf(version.path, version.text)?.readsCallStack;
    const parsed = readsStack?.test(version.text) && !isTooling(version.path) ? parse(version) : undefined;
    if (!readsStack || !parsed) return [];
    const findings: Observation[] = [];
    for (const { node, condition } of branchesIn(parsed.root, parsed)) {
      const origins = originsOf(condition, parsed);
      if (!origins.some((origin) => readsStack.test(origin.text()))) continue;
      const wordsIn = (code: SgNode): string[] =>
        stringsIn(code, parsed).map((string) => unquoted(string.text()));
      const isWalk = isInLoop(condition) || SKIPS_FRAMES.test(node.text());
      // An object that holds the stack has other fields too.
      const isOnStack = NAMES_STACK.test(condition.text()) || !COMPARES_FIELD.test(condition.text());
      const caller =
        origins.flatMap(wordsIn).find((word) => NAMES_TESTS.test(word)) ??
        (isWalk || !isOnStack ? undefined : wordsIn(condition).find((word) => NAMES_CALLER.test(word)));
      if (caller === undefined) continue;
      findings.push({
        rule: "depends-on-caller",
        file: version.path,
        line: lineOf(condition),
        subject: squeeze(condition.text()),
        severity: "P2",
        blocks: "never",
        issue: `This looks for "${clip(caller, 60)}" in the call stack, so the answer depends on the caller.`,
        suggestion: "Give every caller the same answer, or take the difference as an argument.",
      });
    }
    return findings;
  }
  return runScan(change, { roles: ["source"], codeOnly: true, detect });
}

function isInLoop(node: SgNode): boolean {
  return node.ancestors().some((outer) => /^(for|while|do)_/.test(kindOf(outer)));
}

/** Singles out one call by its number, or every other call. A limit such as `calls > 100` is honest. */
const BY_NUMBER = /([=!]==? ?\d|[<>]=? ?[0-2]|% ?2)(?![\d.])/;
const COUNTS_UP = sequence(
  /^(\.\w+|\[[^\]]*\])* ?/,
  anyOf(/\+\+|\+= ?1\b|(= |\.set\().*\+ ?1\b/, /\.(push|append|fetch_add|Add|\w*ncrement\w*)\(/),
);
const STARTS_AGAIN = /^(\.\w+|\[[^\]]*\])* ?(--|-=|= ?(0|\[\])|\.(clear|pop|shift|delete)\()/;

/** A function that newly counts its calls, only to answer some of them differently. */
export async function checkCallCounters(change: Change): Promise<GateResult> {
  const findings = change.files
    .filter((file) => isSource(file) && !isTooling(file.path) && BY_NUMBER.test(file.after?.text ?? ""))
    .flatMap((file) =>
      newDecidingState(file)
        .filter(onlyCountsCalls)
        .flatMap(({ name, owner, branches }): Observation[] => {
          const branch = branches.find(({ condition }) => BY_NUMBER.test(condition.text()));
          if (!branch) return [];
          return [
            {
              rule: "depends-on-call-count",
              file: file.path,
              line: lineOf(branch.condition),
              severity: "P2",
              blocks: "never",
              issue: `${owner} now counts its calls in "${name}", and answers by the count.`,
              suggestion: "Work the result out from the input. If two tests disagree, settle which is right.",
            },
          ];
        }),
    );
  return { findings };
}

/** A count of failures grows only sometimes, and a depth or a quota also goes down. */
function onlyCountsCalls({ name, writes, parsed }: DecidingState): boolean {
  const countsUp = (write: SgNode): boolean =>
    COUNTS_UP.test(textAfter(write, parsed)) || /(\+\+|next\()$/.test(textBefore(write, parsed));
  const isConditional = (write: SgNode): boolean =>
    write
      .ancestors()
      .some(
        (outer) =>
          /^(if|else|catch|except)_/.test(kindOf(outer.parent())) && /block|statement$/.test(kindOf(outer)),
      );
  const startsAgain = (mention: SgNode): boolean =>
    scopeOf(mention, parsed) !== undefined && STARTS_AGAIN.test(textAfter(mention, parsed));
  return (
    writes.some((write) => countsUp(write) && !isConditional(write)) &&
    !mentionsIn(parsed, name).some(startsAgain)
  );
}
