import { type ChangedFile, type FileVersion, headLineOf } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { languageOf } from "../../languages/index.ts";
import { parse } from "../../languages/parse.ts";
import { isBenchmarkOrExample, roleOf } from "../../languages/roles.ts";
import type { Gate } from "../gate.ts";
import { isSource, runScan } from "../scan.ts";
import { elisionsIn, todoMarkersIn } from "./comments.ts";
import { disabledLogic } from "./disabled-logic.ts";
import { mayBeOverridden, type StubFunction, stubsIn } from "./functions.ts";
import { findOverridden, mayBeExtensionPoint } from "./inheritance.ts";
import { replacedBodies } from "./replaced-bodies.ts";
import { asAdvisory } from "./rules.ts";

const DOCS = /(^|\/)docs?\//;

/** Code that is unfinished, or only pretends to be there. */
export const stubs: Gate = async (change, { head }) => {
  const functions = new Map<Observation, StubFunction>();
  const detect = (version: FileVersion): Observation[] => {
    const { stubbed, notes } = examine(version);
    for (const stub of stubbed) functions.set(stub.finding, stub);
    return [...stubbed.map(({ finding }) => finding), ...notes];
  };
  const result = await runScan(change, { roles: ["source", "test"], codeOnly: true, detect });

  const flagged = new Set(result.findings.map(({ file }) => file));
  const edited = new Set(change.files.filter(({ path }) => flagged.has(path)).flatMap(placesOfOldStubs));
  const fresh = result.findings.filter((finding) => !edited.has(`${finding.rule} ${placeOf(finding)}`));
  const methods = fresh.flatMap((finding) => functions.get(finding) ?? []).filter(mayBeOverridden);
  const inherited = new Set((await findOverridden(methods, head)).map(({ finding }) => finding));
  const baseTexts = new Map(change.files.map(({ path, before }) => [path, before?.text]));
  const hooks = new Set(
    methods
      .filter((stub) => mayBeExtensionPoint(stub, baseTexts.get(stub.finding.file) ?? ""))
      .map(({ finding }) => finding),
  );
  const findings = fresh
    .filter((finding) => !inherited.has(finding))
    .map((finding) => (hooks.has(finding) ? asAdvisory(finding) : finding));

  const reported = new Set(findings.map(placeOf));
  const replaced = change.files
    .filter(({ path, after }) => languageOf(path, after?.text))
    .filter(isSource)
    .flatMap((file) => {
      const gutted = replacedBodies(file);
      return gutted.length > 0 ? gutted : disabledLogic(file);
    })
    .filter((finding) => !reported.has(placeOf(finding)));
  return { ...result, findings: [...findings, ...replaced].map(softenedOutsideProduct) };
};

/** An example, a benchmark or a build script's probe need only show a shape. Elided code is lost wherever it was. */
function softenedOutsideProduct(finding: Observation): Observation {
  const isOutside = isBenchmarkOrExample(finding.file) || finding.file.startsWith("build/");
  if (!isOutside || finding.severity === "P3" || finding.rule === "elided-code") return finding;
  return { ...finding, severity: "P3", blocks: "strict" };
}

const placeOf = ({ file, line }: Observation): string => `${file}:${line}`;

function examine(version: FileVersion): { stubbed: StubFunction[]; notes: Observation[] } {
  const { path, text } = version;
  const parsed = DOCS.test(path) ? undefined : parse(version);
  if (!parsed) return { stubbed: [], notes: [] };
  const stubbed = roleOf(path, text) === "test" ? [] : stubsIn(parsed, path);
  const covered = new Set<number>();
  for (const { finding, candidate } of stubbed) {
    if (finding.blocks !== "always") continue;
    for (let { line } = candidate.definition; line <= candidate.definition.endLine; line++) covered.add(line);
  }
  const markers = /todo|to-do|fixme|xxx|hack|tbd|wip/i.test(text) ? todoMarkersIn(parsed, path) : [];
  const notes = [...elisionsIn(parsed, path), ...markers].filter(({ line }) => !covered.has(line));
  return { stubbed, notes };
}

/** Where the base's stubs stand at head. One that was only renamed, or whose class was, is not new. */
function placesOfOldStubs(file: ChangedFile): string[] {
  if (!file.before) return [];
  return examine(file.before).stubbed.map(
    ({ finding }) => `${finding.rule} ${file.path}:${headLineOf(file, finding.line)}`,
  );
}
