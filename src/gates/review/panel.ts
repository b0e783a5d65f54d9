import type { Config } from "../../config/config.ts";
import type { ChangedFile } from "../../core/change.ts";
import { listingsOf } from "../../models/listing.ts";
import type { GateContext } from "../gate.ts";
import { DEEP_PASSES, isTriggered, type Lens, loadLenses, STANDARD_PASSES } from "./lenses.ts";

/** Who looks at a change, and through what. */
export interface LensSelection {
  /** In the order that `strict` runs them. A pass with no triggered lens is left out. */
  passes: { name: string; lenses: Lens[] }[];
  /** Their triggers are left for the prose lane to apply, to its own files. */
  prose: Lens[];
  shadow: Lens[];
}

/** `files` are the code under review. */
export async function selectLenses(
  files: readonly ChangedFile[],
  { profile, deep }: { profile: Config["profile"]; deep: boolean },
  { base }: Pick<GateContext, "base">,
): Promise<LensSelection> {
  const all = await loadLenses(base);
  const listings = files.flatMap(listingsOf);
  const code = all.filter((lens) => lens.lane === "code" && files.length > 0 && isTriggered(lens, listings));
  const passOf = (name: string): LensSelection["passes"][number] => ({
    name,
    lenses: code.filter((lens) => lens.pass === name && !lens.shadow),
  });
  const three = STANDARD_PASSES.map(passOf);
  const main =
    profile === "quick" ? [{ name: "quick", lenses: three.flatMap(({ lenses }) => lenses) }] : three;
  return {
    passes: [...main, ...(deep ? DEEP_PASSES.map(passOf) : [])].filter(({ lenses }) => lenses.length > 0),
    prose: all.filter((lens) => lens.lane === "prose" && !lens.shadow),
    shadow: code.filter((lens) => lens.shadow),
  };
}
