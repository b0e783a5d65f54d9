import fs from "node:fs";
import path from "node:path";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { nameOf } from "../../../../../languages/nodes.ts";
import { parseText } from "../../../../../languages/parse.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { CompileError } from "./cargo.ts";
import { type InstrumentedFile, instrument, type Region } from "./instrument.ts";
import { constKeywordOf, type Site, siteOf, widened } from "./sites.ts";

/** Errors of names, types and operators, and lints. In a mutant's arm, they would be there without the switch too. */
const LOCAL_ERROR = /^(E0(061|277|308|368|369|425|599|600)|[a-z_]+)$/;
const CALL_IN_CONSTANT = "E0015";
const TEMPORARY_DROPPED = "E0716";

/** Whom an error is laid on. */
interface Blame {
  /** They do not compile. */
  invalid?: readonly Site[];
  /** Their switch may be at fault, so they get a wider one if there is one. */
  suspect?: readonly Site[];
  /** No switch will do for them. */
  unswitchable?: readonly Site[];
}

/** The mutated files of a workspace, which give up mutants until they compile. */
export class SwitchedSources {
  /** The mutants that do not compile. */
  readonly invalid = new Set<Mutant>();
  readonly #batch: MutantBatch;
  readonly #strayTrail: string;
  /** By absolute path. */
  readonly #written = new Map<string, InstrumentedFile>();
  #sites: Site[];

  constructor(batch: MutantBatch, strayTrail: string) {
    this.#batch = batch;
    this.#strayTrail = strayTrail;
    this.#sites = [...batch.texts].flatMap(([file, text]) => {
      const root = parseText(file, text)?.root;
      const mutants = batch.lines.flat().filter((mutant) => mutant.file === file);
      return mutants.flatMap((mutant) => (root && siteOf(root, mutant)) ?? []);
    });
  }

  get mutants(): Mutant[] {
    return this.#sites.map(({ mutant }) => mutant);
  }

  /** The id of each mutant's switch, by its own, as last written. */
  get switches(): Map<number, number> {
    return new Map([...this.#written.values()].flatMap(({ switches }) => [...switches]));
  }

  /** Writes only the files that differ from last time, so that Cargo keeps the crates that did compile. */
  write(): void {
    for (const [name, original] of this.#batch.texts) {
      const file = path.join(this.#batch.workspace.root, name);
      const sites = this.#sites.filter(({ mutant }) => mutant.file === name);
      const instrumented = instrument(original, sites, this.#strayTrail);
      const previous = this.#written.get(file)?.text ?? original;
      if (instrumented.text !== previous) fs.writeFileSync(file, instrumented.text);
      this.#written.set(file, instrumented);
    }
  }

  /** Takes out or moves the mutants that the errors point to. False if they point to none. */
  mend(errors: readonly CompileError[]): boolean {
    const blames = errors.map((error) => this.#blame(error));
    const all = (kind: keyof Blame): Set<Site> => new Set(blames.flatMap((blame) => blame[kind] ?? []));
    const [invalid, suspect, unswitchable] = [all("invalid"), all("suspect"), all("unswitchable")];
    this.#sites = this.#sites.flatMap((site) => {
      if (unswitchable.has(site)) return [];
      if (suspect.has(site)) return widened(site) ?? [];
      if (invalid.has(site)) this.invalid.add(site.mutant);
      return invalid.has(site) ? [] : site;
    });
    return invalid.size + suspect.size + unswitchable.size > 0;
  }

  #blame(error: CompileError): Blame {
    const { code, message, file, offset } = error;
    const names: string[] = message.match(/(?<=`[^ ]*)\w+(?=(::<[^`]*>)?`)/g) ?? [];
    if (code === CALL_IN_CONSTANT) {
      const called = this.#sites.filter(({ item }) => constKeywordOf(item) && names.includes(nameOf(item)));
      if (called.length > 0) return { unswitchable: called };
    }
    const regions = this.#written.get(file)?.regions ?? [];
    const innermost = (kind: Region["kind"]): readonly Site[] =>
      regions
        .filter((region) => region.kind === kind && region.start <= offset && offset < region.end)
        .sort((a, b) => b.start - a.start)[0]?.sites ?? [];
    const [arm, inItem] = [innermost("arm"), innermost("item")];
    const isLocal = LOCAL_ERROR.test(code) && !message.includes("arms have incompatible types");
    if (arm[0] && (isLocal || arm[0].isWholeBody)) return { invalid: arm };
    if (inItem.length === 0) return { unswitchable: regions.flatMap(({ sites }) => sites) };

    // An arm ends the life of its temporaries, and a dropped statement may leave a variable moved or unset.
    const narrow = inItem.filter(({ isWholeBody }) => !isWholeBody);
    const here = innermost("switch").filter((site) => narrow.includes(site));
    const dropped = narrow.filter(({ mutant }) => mutant.site === "statement" && code !== TEMPORARY_DROPPED);
    const named = dropped.filter(({ mutant }) =>
      mutant.original.split(/\W+/).some((word) => names.includes(word)),
    );
    return { suspect: [named, here, dropped, narrow].find(({ length }) => length > 0) ?? inItem };
  }
}
