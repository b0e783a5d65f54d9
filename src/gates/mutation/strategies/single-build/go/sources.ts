// The edits that make a copy of a Go project hold every mutant, and tell which test is running.
import fs from "node:fs";
import { posix } from "node:path";
import { groupBy } from "../../../../../core/lists.ts";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { childOfKind, nameOf, startOf } from "../../../../../languages/nodes.ts";
import { type ParsedFile, parseText } from "../../../../../languages/parse.ts";
import { applyWraps, type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import { manifestAbove } from "../../../../../testing/calls/compiled/source.ts";
import type { FileEdits } from "../../../../../testing/session.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { HARNESS, readTracedErrors, type Switch, switchFor, wrapsFor } from "./switches.ts";

const TEST_FUNCTION = /^(?!TestMain$)(Test|Example|Fuzz)(?!\p{Ll})/u;

interface SourceFile extends ParsedFile {
  /** The import path of its module's harness. */
  harness: string;
}

export class SwitchedSources {
  /** Those that do not compile when they are applied plainly. */
  readonly invalid = new Set<Mutant>();
  readonly #mutants: readonly Mutant[];
  readonly #files = new Map<string, SourceFile>();
  /** The harness and the test files, which are the same in every build. */
  readonly #fixed = new Map<string, string>();
  /** By a package's folder and a test's name. */
  readonly #testFiles = new Map<string, string>();
  #switches: Switch[] = [];

  private constructor(mutants: readonly Mutant[]) {
    this.#mutants = mutants;
  }

  static async read(
    { context: { head }, texts }: MutantBatch,
    mutants: readonly Mutant[],
    testFiles: readonly string[],
    strayLog: string,
  ): Promise<SwitchedSources> {
    const sources = new SwitchedSources(mutants);
    const highestId = mutants.reduce((highest, { id }) => Math.max(highest, id), 0);
    const harness = fs
      .readFileSync(shippedPath("dist/harness/go-switch/switch.go"), "utf8")
      .replace(/(?<=highestID += )0/, String(highestId))
      .replace(/(?<=strayLog += )""/, () => JSON.stringify(strayLog));
    const importPaths = new Map<string, string>();
    const harnessFor = async (file: string): Promise<string> => {
      const { dir, text } = await manifestAbove(file, "go.mod", head);
      sources.#fixed.set(posix.join(dir, HARNESS, "switch.go"), harness);
      return `${/^module\s+"?([^\s"]+)/m.exec(text)?.[1]}/${HARNESS}`;
    };
    const mutated = [...texts].filter(([file]) => mutants.some((mutant) => mutant.file === file));
    for (const [file, text] of [...mutated, ...(await head.readAll(testFiles))]) {
      const parsed = parseText(file, text);
      if (!parsed) continue;
      const importPath = importPaths.get(posix.dirname(file)) ?? (await harnessFor(file));
      importPaths.set(posix.dirname(file), importPath);
      if (texts.has(file)) sources.#files.set(file, { ...parsed, harness: importPath });
      else sources.#announceTests(file, { ...parsed, harness: importPath });
    }
    sources.#switches = mutants.flatMap((mutant) => {
      const file = sources.#files.get(mutant.file);
      return (file && switchFor(mutant, file)) ?? [];
    });
    return sources;
  }

  /** Whether the mutant needs a build of its own. */
  lacksSwitch(mutant: Mutant): boolean {
    return !this.invalid.has(mutant) && !this.#switches.some((each) => each.mutant === mutant);
  }

  fileOfTest(dir: string, name: string): string | undefined {
    return this.#testFiles.get(posix.join(dir, name));
  }

  /** A mutant without a switch is logged when its package loads. */
  edits({ isTraced }: { isTraced: boolean }): FileEdits {
    const edits = new Map(this.#fixed);
    const mutants = groupBy(this.#mutants, ({ file }) => file);
    for (const [file, source] of this.#files) {
      const switches = this.#switches.filter(({ mutant }) => mutant.file === file);
      const unswitched = mutants.get(file)?.filter((mutant) => this.lacksSwitch(mutant)) ?? [];
      if (switches.length + unswitched.length === 0) continue;
      const probes = unswitched.map(({ id }) => `\nvar _ = ${HARNESS}.On(${id})\n`);
      edits.set(file, withHarness(source, wrapsFor(switches, source.text, isTraced)) + probes.join(""));
    }
    return edits;
  }

  /** Takes out the switches that a traced build complains of. False if it names none. */
  removeCulprits(output: string): boolean {
    const errors = readTracedErrors(output);
    const blamedIn = (place: string): Switch[] =>
      this.#switches.filter(({ mutant }) =>
        errors.some((error) => error.place === place && error.id === mutant.id),
      );
    const invalid = blamedIn("plain");
    const direct = [...invalid, ...blamedIn("switch")];
    const suspects = blamedIn("around").flatMap(({ mutant, owner }) => {
      const members = this.#switches.filter(
        (each) => each.mutant.file === mutant.file && startOf(each.owner) === startOf(owner),
      );
      // A bad copy may be the cause, as when it leaves its function without a final return.
      if (members.some((each) => direct.includes(each))) return [];
      return members.some(({ isDelicate }) => isDelicate)
        ? members.filter(({ isDelicate }) => isDelicate)
        : members;
    });
    const culprits = new Set([...direct, ...suspects]);
    for (const { mutant } of invalid) this.invalid.add(mutant);
    this.#switches = this.#switches.filter((each) => !culprits.has(each));
    return culprits.size > 0;
  }

  #announceTests(file: string, source: SourceFile): void {
    const wraps = source.root.children().flatMap((node): TextWrap[] => {
      const body = node.kind() === "function_declaration" && node.field("body");
      if (!body || !TEST_FUNCTION.test(nameOf(node))) return [];
      this.#testFiles.set(posix.join(posix.dirname(file), nameOf(node)), file);
      const at = startOf(body) + 1;
      return [{ start: at, end: at, before: `${HARNESS}.Enter("${nameOf(node)}");`, after: "" }];
    });
    if (wraps.length > 0) this.#fixed.set(file, withHarness(source, wraps));
  }
}

function withHarness({ root, text, harness }: SourceFile, wraps: readonly TextWrap[]): string {
  const clause = childOfKind(root, "package_clause") ?? root;
  return applyWraps(text, [wrapOf(clause, "", `; import ${JSON.stringify(harness)}`), ...wraps]);
}
