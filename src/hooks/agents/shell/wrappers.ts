import path from "node:path";
import { isWrapper, wrapperNamed } from "../../../projects/wrappers.ts";

/** A wrapper's own words: `npm exec`, `uv run`, and the seconds of `timeout`. */
const FILLER = /^(-.*|exec|dlx|x|run|[\d.]+[smhd]?)$/s;
/** Any other word after a package manager is taken for one of its own subcommands, as in `npm install`. */
const RUN_BY_MANAGERS = /^(git|proofmark|husky|lefthook|pre-commit|(ba)?sh)(@.*)?$/;

interface Unwrapped {
  words: string[];
  assigned: Record<string, string>;
  /** Where `env -C` has it run. */
  folder: string;
}

/** Finds the command behind leading assignments, and behind the wrappers whose options are known. */
export function unwrap(written: string[]): Unwrapped {
  const found: Unwrapped = { words: [], assigned: {}, folder: "." };
  let wrapper = "";
  for (let at = 0; at < written.length; at++) {
    const word = written[at] ?? "";
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name) {
      found.assigned[name] = value;
    } else if (wrapperNamed(path.basename(word))?.valueOptions) {
      wrapper = path.basename(word);
    } else if (wrapperNamed(wrapper)?.valueOptions?.includes(word)) {
      at++;
      if (word === "-C" || word === "--chdir") found.folder = written[at] ?? ".";
    } else if (!wrapper || !FILLER.test(word)) {
      const isSubcommand = isWrapper(wrapper, ["package-manager"]) && !RUN_BY_MANAGERS.test(word);
      return { ...found, words: [...(isSubcommand ? [wrapper] : []), ...written.slice(at)] };
    }
  }
  return found;
}
