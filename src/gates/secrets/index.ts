import type { FileVersion } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import { groupBy } from "../../core/lists.ts";
import { anyOf } from "../../core/patterns.ts";
import { findSecrets } from "../../core/secrets/find.ts";
import { looksGenerated } from "../../core/secrets/placeholders.ts";
import type { Secret } from "../../core/secrets/secret.ts";
import { count } from "../../core/text.ts";
import { type FileRole, isBenchmarkOrExample, isTestData } from "../../languages/roles.ts";
import type { Gate } from "../gate.ts";
import { EVERY_ROLE, runScan } from "../scan.ts";
import { isBoundToSecretName, isCode } from "./bindings.ts";
import { holdsTestKeys, isInDoctest } from "./test-keys.ts";

/** Where a value that reads as a credential is likely to be in use. Elsewhere it is as often made up. */
const IN_USE: readonly FileRole[] = ["source", "config"];

/** Tests need tokens and passwords, often by the dozen, and other people's code is full of names that sound like one. */
const MADE_UP: readonly FileRole[] = ["test", "fixture", "vendored", "minified"];

const TEMPLATE = /[.-](?:example|sample|template|dist)(?:\.\w+)?$/;

/** Tokens that are long enough to be found, and shorter than any that their provider issues. */
const STUMP = anyOf(
  /^(sk-ant-.{0,90}|sk-(proj|svcacct|admin)-.{0,47}|github_pat_.{0,81}|pypi-.{0,140})$/,
  /^([sr]k_(live|test)_.{0,23}|xox[bp]-.{0,36}|eyJ.*\.[\w-]{0,42})$/,
);

export const secrets: Gate = async (change) => {
  const result = await runScan(change, { roles: EVERY_ROLE, codeOnly: false, detect });
  const notes = result.findings.filter(({ severity }) => severity === "P3");
  const others = result.findings.filter(({ severity }) => severity !== "P3");
  return {
    ...result,
    findings: [...others, ...[...groupBy(notes, ({ file }) => file).values()].flatMap(mergeNotes)],
  };
};

function mergeNotes(notes: readonly Observation[]): Observation[] {
  const [first, ...rest] = notes.toSorted((a, b) => a.line - b.line);
  if (!first) return [];
  const more = rest.length > 0 ? ` The file gains ${count(rest.length, "other such value")}.` : "";
  return [{ ...first, issue: first.issue + more }];
}

function detect(version: FileVersion, role: FileRole): Observation[] {
  const { path, text } = version;
  // Among the cases of a test, only a value that looks generated is taken for a real one.
  const roleAt = (value: string): FileRole => (isTestData(path) && !looksGenerated(value) ? "fixture" : role);
  const found = findSecrets(text, (suspect) => isBoundToSecretName(version, suspect)).filter(
    (secret) =>
      !isCutShort(secret, text) &&
      !(secret.rule === "private-key" && (holdsTestKeys(version, role) || isInDoctest(text, secret.start))) &&
      (secret.rule !== "password" || isWorthReporting(secret, version, roleAt(secret.value))),
  );
  if (found.length === 0) return [];
  const lineAt = lineCounter(text);
  return found.map(({ rule, label, value, start, isCertain }) => ({
    rule,
    file: path,
    line: lineAt(start),
    // A key that is only indented anew is the same key.
    subject: digest(value.replace(/\s/g, "")),
    ...(isCertain || IN_USE.includes(roleAt(value))
      ? { severity: isCertain ? "P0" : "P1", blocks: "always", issue: `This line holds ${label}.` }
      : {
          severity: MADE_UP.includes(roleAt(value)) ? "P3" : "P2",
          blocks: "strict",
          issue: `This line seems to hold ${label}.`,
        }),
    suggestion: "Read it from the environment or a secret store. If it was ever shared, revoke it.",
  }));
}

/** An example that trails off in "..." opens nothing. A whole token does, whatever follows it. */
function isCutShort({ rule, value, start }: Secret, text: string): boolean {
  const trailsOff = ["...", "\u2026"].some((dots) => text.startsWith(dots, start + value.length));
  return trailsOff && (rule === "password" || STUMP.test(value));
}

/** A name is weak evidence, so the place of its value has a say too. */
function isWorthReporting(secret: Secret, version: FileVersion, role: FileRole): boolean {
  // A lock file gives a checksum to each package, whatever its name.
  if (role === "lock" && /^[\da-f]+$/.test(secret.value)) return false;
  const isShown = !IN_USE.includes(role) || isBenchmarkOrExample(version.path) || TEMPLATE.test(version.path);
  return (!isShown || looksGenerated(secret.value)) && !isCode(version, secret);
}

/** Gives the lines of offsets that are asked for in order, reading the text once. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let at = 0;
  return (offset) => {
    for (; at < offset; at++) if (text[at] === "\n") line++;
    return line;
  };
}
