import { posix } from "node:path";
import type { ComponentLayout } from "../../config/config.ts";
import type { Change, ChangedFile, FileVersion } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { count, listSome } from "../../core/text.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { startOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import { foldersAbove } from "../../platform/folders.ts";
import { endToEndMatcher } from "./layout.ts";

const MANIFESTS = [
  "package.json",
  "pyproject.toml",
  "go.mod",
  "Cargo.toml",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
];

/** With no declared components: advice, where a public signature changes and so does another package or top folder. */
export function checkGuessed(
  change: Change,
  sources: readonly ChangedFile[],
  layout: ComponentLayout,
  paths: ReadonlySet<string>,
): GateResult {
  const groups = [...new Set(sources.map(({ path }) => groupOf(path, paths)))];
  if (groups.length < 2) return skipped("the change stays within one component");
  const altered = sources.flatMap((file) =>
    changedSignatures(file).map((found) => ({ file: file.path, found })),
  );
  const [first] = altered;
  if (!first) return skipped("no public signature changed");

  const summary = count(groups.length, "component");
  const isEndToEnd = endToEndMatcher(layout);
  if (change.files.some(({ path, after }) => after && isEndToEnd(path))) return { findings: [], summary };
  const names = altered.map(({ found }) => found.name);
  const advice: Observation = {
    rule: "cross-component-change",
    file: first.file,
    line: first.found.line,
    severity: "P3",
    blocks: "never",
    issue: `The signature of ${listSome(names)} changes across ${listSome(groups)}, and no end-to-end test does.`,
    suggestion: "Test the components together, through their real interface.",
  };
  return { findings: [advice], summary };
}

/** The nearest package below the root, or else the top folder. */
function groupOf(path: string, paths: ReadonlySet<string>): string {
  const folders = foldersAbove(path).filter((folder) => folder !== ".");
  const isPackage = (folder: string): boolean =>
    MANIFESTS.some((name) => paths.has(posix.join(folder, name)));
  return folders.find(isPackage) ?? folders.at(-1) ?? "the root";
}

/** The head's public functions whose name stood in the base, but with another signature. */
function changedSignatures({ before, after }: ChangedFile): FunctionDefinition[] {
  const [was, is] = [publicFunctions(before), publicFunctions(after)];
  const [old, kept] = [new Set(was.map(signatureOf)), new Set(is.map(signatureOf))];
  // An overload that is only added replaces nothing.
  const replaced = new Set(was.filter((found) => !kept.has(signatureOf(found))).map(({ name }) => name));
  return is.filter((found) => replaced.has(found.name) && !old.has(signatureOf(found)));
}

function publicFunctions(version: FileVersion | undefined): FunctionDefinition[] {
  const parsed = version && parse(version);
  return parsed ? functionsOf(parsed).filter((found) => found.isPublic) : [];
}

function signatureOf({ name, node, body }: FunctionDefinition): string {
  const length = body ? startOf(body) - startOf(node) : undefined;
  const heading = node.text().slice(0, length);
  return `${name} ${heading.replace(/\s+|,(?=\s*\))/g, "")}`;
}
